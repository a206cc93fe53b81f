// A design matrix is held by columns, `stride` bytes apart. Row counts are even.

/** Rows are taken in blocks of this many bytes a column, so that a block stays in the cache between its passes. */
export const BLOCK: usize = 1024;
const SCALED = memory.data(4 * 1024, 16);
const NO_COEFFICIENT = memory.data(8, 8);

export function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** Adds each pair's total to the two doubles at `at`. */
export function addTotals(at: usize, first: v128, second: v128): void {
  const totals = f64x2.add(v128.shuffle<f64>(first, second, 0, 2), v128.shuffle<f64>(first, second, 1, 3));
  v128.store(at, f64x2.add(v128.load(at), totals));
}

/** Column `index`, or the last one: tiles that overhang the matrix redo it and their result is not used. */
export function columnAt(design: usize, stride: usize, columns: usize, index: usize): usize {
  return design + min(index, columns - 1) * stride;
}

/** A column's values at two byte offsets. */
export function pairAt(column: usize, first: usize, second: usize): v128 {
  return v128.load64_lane(column + second, v128.load64_zero(column + first), 1);
}

function coefficient(beta: usize, columns: usize, index: usize): v128 {
  return v128.load64_splat(index < columns ? beta + (index << 3) : NO_COEFFICIENT);
}

function plusThree(sum: v128, x0: v128, x1: v128, x2: v128, b0: v128, b1: v128, b2: v128): v128 {
  return f64x2.add(f64x2.add(sum, f64x2.mul(x2, b2)), f64x2.add(f64x2.mul(x0, b0), f64x2.mul(x1, b1)));
}

/** out = design · beta */
export function combine(design: usize, stride: usize, rows: usize, columns: usize, beta: usize, out: usize): void {
  const end = out + (rows << 3);
  memory.fill(out, 0, rows << 3);
  for (let j: usize = 0; j < columns; j += 3) {
    let x0 = design + j * stride;
    let x1 = columnAt(design, stride, columns, j + 1);
    let x2 = columnAt(design, stride, columns, j + 2);
    const b0 = coefficient(beta, columns, j);
    const b1 = coefficient(beta, columns, j + 1);
    const b2 = coefficient(beta, columns, j + 2);
    let at = out;
    for (; at + 64 <= end; at += 64, x0 += 64, x1 += 64, x2 += 64) {
      v128.store(at, inline.always(plusThree(v128.load(at), v128.load(x0), v128.load(x1), v128.load(x2), b0, b1, b2)));
      v128.store(
        at,
        inline.always(
          plusThree(v128.load(at, 16), v128.load(x0, 16), v128.load(x1, 16), v128.load(x2, 16), b0, b1, b2),
        ),
        16,
      );
      v128.store(
        at,
        inline.always(
          plusThree(v128.load(at, 32), v128.load(x0, 32), v128.load(x1, 32), v128.load(x2, 32), b0, b1, b2),
        ),
        32,
      );
      v128.store(
        at,
        inline.always(
          plusThree(v128.load(at, 48), v128.load(x0, 48), v128.load(x1, 48), v128.load(x2, 48), b0, b1, b2),
        ),
        48,
      );
    }
    for (; at < end; at += 16, x0 += 16, x1 += 16, x2 += 16)
      v128.store(at, inline.always(plusThree(v128.load(at), v128.load(x0), v128.load(x1), v128.load(x2), b0, b1, b2)));
  }
}

/** Adds designᵀ · weights to `out`, which has room for `columns` rounded up to 4. */
export function addColumnSums(
  design: usize,
  stride: usize,
  rows: usize,
  columns: usize,
  weights: usize,
  out: usize,
): void {
  for (let j: usize = 0; j < columns; j += 4) {
    let x0 = design + j * stride;
    let x1 = columnAt(design, stride, columns, j + 1);
    let x2 = columnAt(design, stride, columns, j + 2);
    let x3 = columnAt(design, stride, columns, j + 3);
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (let at = weights, end = at + (rows << 3); at < end; at += 16, x0 += 16, x1 += 16, x2 += 16, x3 += 16) {
      const weight = v128.load(at);
      s0 = f64x2.add(s0, f64x2.mul(v128.load(x0), weight));
      s1 = f64x2.add(s1, f64x2.mul(v128.load(x1), weight));
      s2 = f64x2.add(s2, f64x2.mul(v128.load(x2), weight));
      s3 = f64x2.add(s3, f64x2.mul(v128.load(x3), weight));
    }
    addTotals(out + (j << 3), s0, s1);
    addTotals(out + (j << 3) + 16, s2, s3);
  }
}

/** Adds a 2 × 4 tile of products between two columns and the scaled ones. A larger tile would not fit in the registers. */
function addTile(x0: usize, x1: usize, bytes: usize, out: usize, outStride: usize): void {
  let s00 = f64x2.splat(0);
  let s01 = s00;
  let s02 = s00;
  let s03 = s00;
  let s10 = s00;
  let s11 = s00;
  let s12 = s00;
  let s13 = s00;
  // Moving the pointers keeps V8 from working each address out afresh inside the loop.
  for (let i: usize = 0; i < bytes; i += 16, x0 += 16, x1 += 16) {
    const a0 = v128.load(x0);
    const a1 = v128.load(x1);
    let b = v128.load(i, SCALED);
    s00 = f64x2.add(s00, f64x2.mul(a0, b));
    s10 = f64x2.add(s10, f64x2.mul(a1, b));
    b = v128.load(i, SCALED + BLOCK);
    s01 = f64x2.add(s01, f64x2.mul(a0, b));
    s11 = f64x2.add(s11, f64x2.mul(a1, b));
    b = v128.load(i, SCALED + 2 * BLOCK);
    s02 = f64x2.add(s02, f64x2.mul(a0, b));
    s12 = f64x2.add(s12, f64x2.mul(a1, b));
    b = v128.load(i, SCALED + 3 * BLOCK);
    s03 = f64x2.add(s03, f64x2.mul(a0, b));
    s13 = f64x2.add(s13, f64x2.mul(a1, b));
  }
  addTotals(out, s00, s01);
  addTotals(out + 16, s02, s03);
  addTotals(out + outStride, s10, s11);
  addTotals(out + outStride + 16, s12, s13);
}

/** Adds the lower triangle of designᵀ · diag(weights) · design to `out`, a square whose side is `columns` rounded up to 4. */
export function crossProduct(
  design: usize,
  stride: usize,
  rows: usize,
  columns: usize,
  weights: usize,
  out: usize,
): void {
  const outStride = ((columns + 3) >> 2) << 5;
  for (let start: usize = 0; start < rows << 3; start += BLOCK) {
    const bytes = min(BLOCK, (rows << 3) - start);
    const block = design + start;
    for (let k: usize = 0; k < columns; k += 4) {
      let x0 = block + k * stride;
      let x1 = columnAt(block, stride, columns, k + 1);
      let x2 = columnAt(block, stride, columns, k + 2);
      let x3 = columnAt(block, stride, columns, k + 3);
      for (
        let i: usize = 0, at = weights + start;
        i < bytes;
        i += 16, at += 16, x0 += 16, x1 += 16, x2 += 16, x3 += 16
      ) {
        const weight = v128.load(at);
        v128.store(i, f64x2.mul(v128.load(x0), weight), SCALED);
        v128.store(i, f64x2.mul(v128.load(x1), weight), SCALED + BLOCK);
        v128.store(i, f64x2.mul(v128.load(x2), weight), SCALED + 2 * BLOCK);
        v128.store(i, f64x2.mul(v128.load(x3), weight), SCALED + 3 * BLOCK);
      }
      for (let j = k; j < columns; j += 2)
        addTile(
          block + j * stride,
          columnAt(block, stride, columns, j + 1),
          bytes,
          out + j * outStride + (k << 3),
          outStride,
        );
    }
  }
}

/**
 * Centres and scales a column in place, and writes its weighted mean and SD (divisor n) to `out`.
 * A constant column becomes zeros, with an SD of exactly 0.
 */
export function standardise(column: usize, rows: usize, weights: usize, totalWeight: f64, out: usize): void {
  // Moments about the first value stay exact whatever the column's offset.
  const origin = v128.load64_splat(column);
  let first = f64x2.splat(0);
  let second = first;
  for (let i: usize = 0; i < rows << 3; i += 16) {
    const x = f64x2.sub(v128.load(column + i), origin);
    const weighted = f64x2.mul(x, v128.load(weights + i));
    first = f64x2.add(first, weighted);
    second = f64x2.add(second, f64x2.mul(weighted, x));
  }
  const shift = total(first) / totalWeight;
  const deviation = Math.sqrt(max(0, total(second) / totalWeight - shift * shift));
  store<f64>(out, load<f64>(column) + shift);
  store<f64>(out + 8, deviation);
  rescale(column, rows, load<f64>(out), deviation > 0 ? 1 / deviation : 0);
}

/** values = (values − origin) · factor */
export function rescale(values: usize, rows: usize, origin: f64, factor: f64): void {
  const shift = f64x2.splat(origin);
  const scale = f64x2.splat(factor);
  for (let at = values; at < values + (rows << 3); at += 16)
    v128.store(at, f64x2.mul(f64x2.sub(v128.load(at), shift), scale));
}

/** a = (a − aOrigin) · (b − bOrigin) */
export function multiply(a: usize, aOrigin: f64, b: usize, bOrigin: f64, rows: usize): void {
  const aShift = f64x2.splat(aOrigin);
  const bShift = f64x2.splat(bOrigin);
  for (let i: usize = 0; i < rows << 3; i += 16) {
    v128.store(a + i, f64x2.mul(f64x2.sub(v128.load(a + i), aShift), f64x2.sub(v128.load(b + i), bShift)));
  }
}

function cubeAbove(x: v128, knot: v128): v128 {
  const excess = f64x2.sub(f64x2.pmax(x, knot), knot);
  return f64x2.mul(f64x2.mul(excess, excess), excess);
}

/** The nonlinear term at `knot` of Harrell's restricted cubic basis, divided by (last − first)². */
export function splineTerm(x: usize, rows: usize, knot: f64, first: f64, nextToLast: f64, last: f64, out: usize): void {
  const scale = 1 / ((last - first) * (last - first));
  const ownWeight = f64x2.splat(scale);
  const nextToLastWeight = f64x2.splat((scale * (last - knot)) / (last - nextToLast));
  const lastWeight = f64x2.splat((scale * (nextToLast - knot)) / (last - nextToLast));
  const own = f64x2.splat(knot);
  const nextToLastKnot = f64x2.splat(nextToLast);
  const lastKnot = f64x2.splat(last);
  for (let i: usize = 0; i < rows << 3; i += 16) {
    const value = v128.load(x + i);
    const rise = f64x2.mul(inline.always(cubeAbove(value, own)), ownWeight);
    const bend = f64x2.mul(inline.always(cubeAbove(value, nextToLastKnot)), nextToLastWeight);
    const tail = f64x2.mul(inline.always(cubeAbove(value, lastKnot)), lastWeight);
    v128.store(out + i, f64x2.add(f64x2.sub(rise, bend), tail));
  }
}

export function sum(values: usize, rows: usize): f64 {
  let pair = f64x2.splat(0);
  for (let i: usize = 0; i < rows << 3; i += 16) pair = f64x2.add(pair, v128.load(values + i));
  return total(pair);
}

/** Each square counts as much as its weight, unless `weights` is 0. */
export function sumOfSquares(values: usize, weights: usize, rows: usize): f64 {
  let squares = 0.0;
  for (let i: usize = 0; i < rows << 3; i += 8)
    squares += load<f64>(values + i) * load<f64>(values + i) * (weights ? load<f64>(weights + i) : 1);
  return squares;
}

/** 1 where a category has this level, otherwise 0. */
export function indicate(levels: usize, rows: usize, level: f64, out: usize): void {
  const wanted = f64x2.splat(level);
  const one = f64x2.splat(1);
  for (let i: usize = 0; i < rows << 3; i += 16)
    v128.store(out + i, v128.and(f64x2.eq(v128.load(levels + i), wanted), one));
}

/** out[i] = values[rows[i] − first], with a zero after an odd number of them. */
export function gather(values: usize, first: usize, rows: usize, count: usize, out: usize): void {
  const origin = values - (first << 3);
  for (let i: usize = 0; i < count; i++)
    store<u64>(out + (i << 3), load<u64>(origin + (load<usize>(rows + (i << 2)) << 3)));
  if (count & 1) store<u64>(out + (count << 3), 0);
}

function addSquare(sum: v128, x: v128): v128 {
  return f64x2.add(sum, f64x2.mul(x, x));
}

/**
 * Each row's squared length after it is multiplied by a lower triangle, given as a square whose side is `columns`
 * rounded up to 4, and held as [row / 4][column][row % 4]. Rows are taken four at a time, for which the columns
 * and `out` must have room.
 */
export function squaredLengths(
  design: usize,
  stride: usize,
  rows: usize,
  columns: usize,
  triangle: usize,
  out: usize,
): void {
  const next = ((columns + 3) >> 2) << 5;
  for (let i: usize = 0; i < rows << 3; i += 32) {
    let first = f64x2.splat(0);
    let second = first;
    for (let j: usize = 0; j < columns; j += 4) {
      let a0 = f64x2.splat(0);
      let a1 = a0;
      let a2 = a0;
      let a3 = a0;
      let b0 = a0;
      let b1 = a0;
      let b2 = a0;
      let b3 = a0;
      let x = design + i;
      for (let at = triangle + j * next, end = at + (min(j + 4, columns) << 5); at < end; at += 32, x += stride) {
        const a = v128.load(x);
        const b = v128.load(x, 16);
        let factor = v128.load64_splat(at);
        a0 = f64x2.add(a0, f64x2.mul(a, factor));
        b0 = f64x2.add(b0, f64x2.mul(b, factor));
        factor = v128.load64_splat(at, 8);
        a1 = f64x2.add(a1, f64x2.mul(a, factor));
        b1 = f64x2.add(b1, f64x2.mul(b, factor));
        factor = v128.load64_splat(at, 16);
        a2 = f64x2.add(a2, f64x2.mul(a, factor));
        b2 = f64x2.add(b2, f64x2.mul(b, factor));
        factor = v128.load64_splat(at, 24);
        a3 = f64x2.add(a3, f64x2.mul(a, factor));
        b3 = f64x2.add(b3, f64x2.mul(b, factor));
      }
      first = addSquare(addSquare(addSquare(addSquare(first, a0), a1), a2), a3);
      second = addSquare(addSquare(addSquare(addSquare(second, b0), b1), b2), b3);
    }
    v128.store(out + i, first);
    v128.store(out + i, second, 16);
  }
}
