import { zeros } from "../base/arrays.ts";

// Small dense matrices, as plain arrays. Anything with a row for each patient is a kernel's `Design` instead.

export type Vector = readonly number[];
export type Matrix = readonly Vector[];

/** Four sums at once, so that no addition waits for the last. */
export function dot(a: Vector, b: Vector, length = a.length): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let i = 0;
  for (; i + 4 <= length; i += 4) {
    first += a[i] * b[i];
    second += a[i + 1] * b[i + 1];
    third += a[i + 2] * b[i + 2];
    fourth += a[i + 3] * b[i + 3];
  }
  for (; i < length; i++) first += a[i] * b[i];
  return first + second + (third + fourth);
}

/** xᵀAx, passing over the zeros of x. */
export function quadraticForm(matrix: Matrix, x: Vector): number {
  let total = 0;
  for (let i = 0; i < x.length; i++) if (x[i] !== 0) total += x[i] * dot(x, matrix[i]);
  return total;
}

/** Of a weighted sum of estimates, from the lower triangle of their covariance, row by row. */
export function standardError(triangle: Vector, weights: Vector): number {
  let [variance, cell] = [0, 0];
  for (let j = 0; j < weights.length; j++) {
    for (let k = 0; k <= j; k++) variance += (k < j ? 2 : 1) * triangle[cell++] * weights[j] * weights[k];
  }
  return Math.sqrt(Math.max(0, variance));
}

export function times(matrix: Matrix, vector: Vector): number[] {
  const product = zeros(matrix.length);
  for (let i = 0; i < matrix.length; i++) product[i] = dot(matrix[i], vector);
  return product;
}

/** a + factor · b */
export function plus(a: Vector, b: Vector, factor = 1): number[] {
  const total = zeros(a.length);
  for (let i = 0; i < a.length; i++) total[i] = a[i] + factor * b[i];
  return total;
}

/** A · S · Aᵀ, for a symmetric S. */
export function sandwich(outer: Matrix, symmetric: Matrix): number[][] {
  return outer.map((row) => times(outer, times(symmetric, row)));
}

/** Below this share of its variance left unexplained by earlier columns, a column is a combination of them. */
const ALIAS_TOLERANCE = 1e-10;

/** The Cholesky factor of the chosen rows and columns of a symmetric matrix, leaving out any that are aliased. */
export class Cholesky {
  /** The columns that the factor covers, in the order given. */
  readonly kept: number[] = [];
  private readonly lower: number[][] = [];
  private readonly size: number;

  constructor(matrix: Matrix, chosen: Vector = matrix.map((_, j) => j), tolerance = ALIAS_TOLERANCE) {
    this.size = matrix.length;
    for (const j of chosen) {
      const row = this.whiten(matrix[j], 1);
      const pivot = matrix[j][j] - dot(row, row, this.kept.length);
      if (!(pivot > tolerance * matrix[j][j])) continue;
      row[this.kept.length] = Math.sqrt(pivot);
      this.lower.push(row);
      this.kept.push(j);
    }
  }

  /** L⁻¹b, over the kept columns. Its squared length is bᵀA⁻¹b. */
  whiten(b: Vector, spare = 0): number[] {
    const { kept, lower } = this;
    const solved = zeros(kept.length + spare);
    for (let i = 0; i < kept.length; i++) solved[i] = (b[kept[i]] - dot(solved, lower[i], i)) / lower[i][i];
    return solved;
  }

  /** L⁻ᵀz, spread over all columns with zeros for those left out. Overwrites `z`. */
  colour(z: number[]): number[] {
    const x = zeros(this.size);
    for (let i = z.length - 1; i >= 0; i--) {
      const row = this.lower[i];
      const value = z[i] / row[i];
      for (let k = 0; k < i; k++) z[k] -= row[k] * value;
      x[this.kept[i]] = value;
    }
    return x;
  }

  /** A⁻¹b, with zeros for the columns left out. */
  solve(b: Vector): number[] {
    return this.colour(this.whiten(b));
  }

  inverse(): number[][] {
    return zeros(this.size).map((_, j) => this.solve(unitVector(this.size, j)));
  }
}

export function unitVector(length: number, index: number): number[] {
  const vector = zeros(length);
  vector[index] = 1;
  return vector;
}
