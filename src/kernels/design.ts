import { indices, zeros } from "../base/arrays.ts";
import { kernels, type Pointer } from "./load.ts";
import { allocate, allocateCleared, allocateCopy, allocateRaw, evenLength, viewF64, withScratch } from "./memory.ts";

/** Kernels work on tiles of four columns, so their outputs have room for a multiple of four. */
export const tiledLength = (columns: number): number => 4 * Math.ceil(columns / 4);

/** The lower triangle that `crossProduct` leaves at `at`, as a whole symmetric matrix. */
export function readSymmetric(at: Pointer, size: number): number[][] {
  const side = tiledLength(size);
  const tiles = viewF64(at, side * side);
  const matrix: number[][] = [];
  for (let j = 0; j < size; j++) {
    const row = zeros(size);
    for (let k = 0; k < size; k++) row[k] = k <= j ? tiles[j * side + k] : tiles[k * side + j];
    matrix.push(row);
  }
  return matrix;
}

/** The rows of L⁻¹, where L·Lᵀ is a symmetric matrix among its `chosen` columns. The others' rows are empty. */
export function inverseFactorOf(matrix: readonly (readonly number[])[], chosen: readonly number[]): Float64Array[] {
  return withScratch(() => {
    const [size, side] = [matrix.length, tiledLength(matrix.length)];
    const [squareAt, diagonalAt] = [allocateCleared(8 * side * side), allocate(8 * side)];
    const out = allocate(8 * side * (side + 1));
    const [square, diagonal] = [viewF64(squareAt, side * side), viewF64(diagonalAt, side).fill(1)];
    for (const j of chosen) {
      diagonal[j] = 0;
      for (let k = 0; k < chosen.length; k++) square[j * side + chosen[k]] = matrix[j][chosen[k]];
    }
    kernels.inverseFactor(squareAt, diagonalAt, size, side, out);
    const rows = viewF64(out, size * side).slice();
    return matrix.map((_, j) => rows.subarray(j * side, j * side + (diagonal[j] === 0 ? j + 1 : 0)));
  });
}

/** A design matrix in kernel memory, whose first column is all ones. Make it inside `withScratch`. */
export class Design {
  /** With one more row, of no weight, if need be to make them even. */
  readonly paddedRows: number;
  /** Bytes from one column to the next. */
  readonly stride: number;
  readonly at: Pointer;

  constructor(
    readonly rows: number,
    readonly columns: number,
  ) {
    this.paddedRows = evenLength(rows);
    // An odd number of cache lines keeps the columns from evicting each other.
    this.stride = 64 * (Math.ceil(rows / 8) | 1);
    this.at = allocate(this.stride * columns);
    viewF64(this.at, this.paddedRows).fill(1);
  }

  columnAt(index: number): Pointer {
    return this.at + index * this.stride;
  }

  /** A view to fill or read. It lasts only until the next allocation. */
  column(index: number): Float64Array {
    const padded = viewF64(this.columnAt(index), this.paddedRows);
    if (this.paddedRows > this.rows) padded[this.rows] = 0;
    return padded.subarray(0, this.rows);
  }

  /** For a caller who has written the columns through `columnAt`. */
  clearPadding(): void {
    for (let j = 0; j < this.columns; j++) this.column(j);
  }

  /** Some of its columns, by default all, at some of its rows. */
  gathered(positions: Uint32Array, columns: ArrayLike<number> = indices(this.columns)): Design {
    const [part, at] = [new Design(positions.length, columns.length), allocateRaw(positions)];
    for (let k = 0; k < columns.length; k++)
      kernels.gather(this.columnAt(columns[k]), 0, at, positions.length, part.columnAt(k));
    return part;
  }

  /** Centres and scales a column in place. `weights` is from `allocateCopy`. A constant column has a deviation of 0. */
  standardise(index: number, weights: Pointer, totalWeight: number): { mean: number; deviation: number } {
    return withScratch(() => {
      const out = allocate(16);
      kernels.standardise(this.columnAt(index), this.paddedRows, weights, totalWeight, out);
      const moments = viewF64(out, 2);
      return { mean: moments[0], deviation: moments[1] };
    });
  }

  /** Each row times the coefficients. */
  combine(coefficients: readonly number[]): Float64Array {
    return withScratch(() => viewF64(this.combined(coefficients), this.rows).slice());
  }

  /** Writes the same, through the logistic function or another kernel, into `risks` from position `start`. */
  writeRisks(coefficients: readonly number[], risks: Float64Array, start: number, toRisks = kernels.sigmoid): void {
    withScratch(() => {
      const out = this.combined(coefficients);
      toRisks(out, this.paddedRows);
      risks.set(viewF64(out, this.rows), start);
    });
  }

  /** Each row's squared length after it is multiplied by a lower triangle. A row of that may stop short, at zeros. */
  squaredLengths(triangle: readonly ArrayLike<number>[]): Float64Array {
    return withScratch(() => {
      const side = tiledLength(this.columns);
      const [triangleAt, out] = [allocateCleared(8 * side * side), allocate(8 * (this.paddedRows + 2))];
      const square = viewF64(triangleAt, side * side);
      for (const [j, row] of triangle.entries())
        for (let k = 0, first = (j & ~3) * side + (j & 3); k < row.length; k++) square[first + 4 * k] = row[k];
      kernels.squaredLengths(this.at, this.stride, this.paddedRows, this.columns, triangleAt, out);
      return viewF64(out, this.rows).slice();
    });
  }

  /** Xᵀw, for weights in kernel memory. */
  columnSums(weights: Pointer): number[] {
    return withScratch(() => {
      const out = allocateCleared(8 * tiledLength(this.columns));
      kernels.addColumnSums(this.at, this.stride, this.paddedRows, this.columns, weights, out);
      return Array.from(viewF64(out, this.columns));
    });
  }

  /** XᵀWX */
  crossProduct(weights: ArrayLike<number>): number[][] {
    return withScratch(() => this.crossProductAt(allocateCopy(weights)));
  }

  crossProductAt(weights: Pointer): number[][] {
    return withScratch(() => {
      const out = allocateCleared(8 * tiledLength(this.columns) ** 2);
      kernels.crossProduct(this.at, this.stride, this.paddedRows, this.columns, weights, out);
      return readSymmetric(out, this.columns);
    });
  }

  /** Each row times the coefficients, left in kernel memory until the enclosing `withScratch` ends. */
  combined(coefficients: readonly number[]): Pointer {
    const out = allocate(8 * this.paddedRows);
    kernels.combine(this.at, this.stride, this.paddedRows, this.columns, allocateCopy(coefficients), out);
    return out;
  }
}
