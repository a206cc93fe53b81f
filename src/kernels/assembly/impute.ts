import { pairAt } from "./design";

/**
 * Reads a broken line at each value, in place. It starts at `base`, is flat beyond its end knots, and has `segments`
 * slopes between them. NaN stays NaN.
 */
export function brokenLine(values: usize, count: usize, knots: usize, slopes: usize, segments: usize, base: f64): void {
  const start = f64x2.splat(base);
  for (let at = values; at < values + (count << 3); at += 16) {
    const x = v128.load(at);
    let y = start;
    let from = v128.load64_splat(knots);
    for (let k: usize = 0; k < segments << 3; k += 8) {
      const to = v128.load64_splat(knots + k, 8);
      const run = f64x2.sub(f64x2.pmin(f64x2.pmax(x, from), to), from);
      y = f64x2.add(y, f64x2.mul(run, v128.load64_splat(slopes + k)));
      from = to;
    }
    v128.store(at, y);
  }
}

/**
 * Writes a linear equation's value, kept from `least` to `most`, into `target` at some rows. `inputs` holds the
 * addresses of its columns, and `coefficients` starts with the intercept. `rows` is padded to a multiple of four.
 */
export function evaluateAt(
  inputs: usize,
  inputCount: usize,
  coefficients: usize,
  rows: usize,
  rowCount: usize,
  least: f64,
  most: f64,
  target: usize,
): void {
  const low = f64x2.splat(least);
  const high = f64x2.splat(most);
  for (let at = rows; at < rows + (rowCount << 2); at += 16) {
    const a = load<usize>(at) << 3;
    const b = load<usize>(at, 4) << 3;
    const c = load<usize>(at, 8) << 3;
    const d = load<usize>(at, 12) << 3;
    let first = v128.load64_splat(coefficients);
    let second = first;
    for (let k: usize = 0; k < inputCount; k++) {
      const column = load<usize>(inputs + (k << 2));
      const coefficient = v128.load64_splat(coefficients + (k << 3), 8);
      first = f64x2.add(first, f64x2.mul(coefficient, inline.always(pairAt(column, a, b))));
      second = f64x2.add(second, f64x2.mul(coefficient, inline.always(pairAt(column, c, d))));
    }
    first = f64x2.pmin(f64x2.pmax(first, low), high);
    second = f64x2.pmin(f64x2.pmax(second, low), high);
    v128.store64_lane(target + a, first, 0);
    v128.store64_lane(target + b, first, 1);
    v128.store64_lane(target + c, second, 0);
    v128.store64_lane(target + d, second, 1);
  }
}

/**
 * Writes to `out` the place in `sorted` of the nearest to each wanted value, then of the second nearest to each, and so on
 * up to `most`. `sorted` has an infinity before and after it, and `out` has room for `count` more.
 */
export function placesNear(sorted: usize, size: usize, wanted: usize, count: usize, most: usize, out: usize): void {
  // All the searches go abreast, with no branch to mispredict, so that none waits for its own last step.
  const aboves = out + most * (count << 2);
  for (let i: usize = 0; i < count << 2; i += 4) store<usize>(aboves + i, sorted);
  for (let left = size; left > 0; left >>= 1) {
    const middle = ((left - 1) >> 1) << 3;
    const half = ((left + 1) >> 1) << 3;
    for (let i: usize = 0; i < count << 2; i += 4) {
      const above = load<usize>(aboves + i);
      store<usize>(aboves + i, above + (half & -(<usize>(load<f64>(above + middle) < load<f64>(wanted + (i << 1))))));
    }
  }
  for (let step: usize = 1; step <= most; step++) {
    for (let i: usize = 0; i < count << 2; i += 4, out += 4) {
      const value = load<f64>(wanted + (i << 1));
      const above = load<usize>(aboves + i);
      const below = above - (step << 3);
      const goesDown = <usize>(value - load<f64>(below) < load<f64>(above) - value);
      store<u32>(out, (select<usize>(below, above, goesDown) - sorted) >> 3);
      store<usize>(aboves + i, above + ((goesDown ^ 1) << 3));
    }
  }
}

// Donors are single floats held by columns, NaN where missing, and padded with NaN to a multiple of eight rows.

/**
 * Gower's distance from one patient to every donor: the mean of min(|difference|, 1) over the columns that both have,
 * or 1 if there is none. `known` lists the patient's values, each as its donor column's address and then the value.
 */
export function gowerDistances(known: usize, knownCount: usize, donorCount: usize, out: usize): void {
  const one = f32x4.splat(1);
  const zero = f32x4.splat(0);
  for (let i: usize = 0; i < donorCount << 2; i += 32) {
    let sumA = zero;
    let sumB = zero;
    let sharedA = zero;
    let sharedB = zero;
    for (let at = known; at < known + (knownCount << 3); at += 8) {
      const column = load<usize>(at) + i;
      const value = v128.load32_splat(at, 4);
      const a = f32x4.abs(f32x4.sub(v128.load(column), value));
      const b = f32x4.abs(f32x4.sub(v128.load(column, 16), value));
      const hasA = f32x4.eq(a, a);
      const hasB = f32x4.eq(b, b);
      sumA = f32x4.add(sumA, v128.and(f32x4.pmin(one, a), hasA));
      sumB = f32x4.add(sumB, v128.and(f32x4.pmin(one, b), hasB));
      sharedA = i32x4.sub(sharedA, hasA);
      sharedB = i32x4.sub(sharedB, hasB);
    }
    // 0 / 0 is NaN, and pmin then gives its first argument.
    v128.store(out + i, f32x4.pmin(one, f32x4.div(sumA, f32x4.convert_i32x4_s(sharedA))));
    v128.store(out + i, f32x4.pmin(one, f32x4.div(sumB, f32x4.convert_i32x4_s(sharedB))), 16);
  }
}

/** Puts a distance among the `k` least, which are ascending. */
function keepLeast(least: usize, k: usize, distance: f32): void {
  let at = least + ((k - 1) << 2);
  for (; at > least && load<f32>(at - 4) > distance; at -= 4) store<f32>(at, load<f32>(at - 4));
  store<f32>(at, distance);
}

/**
 * Lists in `out` the `k` nearest donors that have a value in `column`, with any that are within `slack` of the last,
 * and returns how many there are. A donor stands `counts` times. `least` is room for `k` floats.
 */
export function nearestDonors(
  distances: usize,
  column: usize,
  counts: usize,
  donorCount: usize,
  k: usize,
  slack: f32,
  least: usize,
  out: usize,
): usize {
  const last = least + ((k - 1) << 2);
  for (let at = least; at <= last; at += 4) store<f32>(at, Infinity);
  let reach = f32x4.splat(Infinity);
  let end = out;
  for (let i: usize = 0; i < donorCount << 2; i += 16) {
    const values = v128.load(column + i);
    let lanes = i32x4.bitmask(v128.and(f32x4.le(v128.load(distances + i), reach), f32x4.eq(values, values)));
    for (; lanes; lanes &= lanes - 1) {
      const offset = i + ((<usize>ctz(lanes)) << 2);
      const distance = load<f32>(distances + offset);
      for (let left = load<u32>(counts + offset); left > 0 && distance < load<f32>(last); left--)
        keepLeast(least, k, distance);
      store<u32>(end, <u32>offset);
      end += 4;
      reach = f32x4.splat(load<f32>(last) + slack);
    }
  }
  let found: usize = 0;
  for (let at = out; at < end; at += 4) {
    const offset = load<u32>(at);
    if (load<f32>(distances + offset) <= f32x4.extract_lane(reach, 0)) store<u32>(out + (found++ << 2), offset >> 2);
  }
  return found;
}
