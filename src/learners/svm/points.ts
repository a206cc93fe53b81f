import { kernels, type Pointer } from "../../kernels/load.ts";
import { allocate, viewF32 } from "../../kernels/memory.ts";

/** The kernels take points this many at a time. */
const BLOCK = 16;

/**
 * Points in kernel memory, to measure distances to. Make it inside `withScratch`.
 * |a − b|² is the product of (−2a, |a|², 1) with (b, 1, |b|²), which takes fewer instructions than the differences.
 */
export class Points {
  readonly padded: number;
  private readonly at: Pointer;
  private readonly queryAt: Pointer;
  private query: Float32Array = new Float32Array(0);

  /** @param coordinates - `width` for each of `count` points. */
  constructor(
    coordinates: Float32Array,
    count: number,
    private readonly width: number,
  ) {
    this.padded = BLOCK * Math.ceil(count / BLOCK);
    this.queryAt = allocate(4 * (width + 2));
    this.at = allocate(4 * this.padded * (width + 2));
    const blocks = viewF32(this.at, this.padded * (width + 2)).fill(0);
    for (let i = 0; i < count; i++) {
      const first = (i - (i % BLOCK)) * (width + 2) + (i % BLOCK);
      let square = 0;
      for (let j = 0; j < width; j++) {
        const value = coordinates[i * width + j];
        blocks[first + j * BLOCK] = value;
        square += value * value;
      }
      blocks[first + width * BLOCK] = 1;
      blocks[first + (width + 1) * BLOCK] = square;
    }
  }

  /** Writes the squared distance to each point from point `index` of `coordinates`. */
  distancesFrom(coordinates: Float32Array, index: number, out: Pointer): void {
    const { width } = this;
    // A view is empty once the memory has grown.
    if (this.query.length === 0) this.query = viewF32(this.queryAt, width + 2);
    const { query } = this;
    let square = 0;
    for (let j = 0; j < width; j++) {
      const value = coordinates[index * width + j];
      query[j] = -2 * value;
      square += value * value;
    }
    query[width] = square;
    query[width + 1] = 1;
    kernels.pointProducts(this.queryAt, width + 2, this.at, this.padded, out);
  }
}
