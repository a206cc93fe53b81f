// Single precision. Counts of points are multiples of 16.
import { total } from "./design";
import { largest, powerOfTwo } from "./single";

/** Stands for 1 in 1 − K, which is then above 0 even between points that coincide. */
const ABOVE_ONE: f32 = 1.0000002;

/** The product of one point with each of many, which are held as [point / 16][feature][point % 16]. */
export function pointProducts(point: usize, features: usize, points: usize, count: usize, out: usize): void {
  let at = points;
  for (let to = out; to < out + (count << 2); to += 64) {
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let own = point;
    do {
      const x = v128.load32_splat(own);
      s0 = f32x4.add(s0, f32x4.mul(x, v128.load(at)));
      s1 = f32x4.add(s1, f32x4.mul(x, v128.load(at, 16)));
      s2 = f32x4.add(s2, f32x4.mul(x, v128.load(at, 32)));
      s3 = f32x4.add(s3, f32x4.mul(x, v128.load(at, 48)));
      at += 64;
      own += 4;
    } while (own < point + (features << 2));
    v128.store(to, s0);
    v128.store(to, s1, 16);
    v128.store(to, s2, 32);
    v128.store(to, s3, 48);
  }
}

/** out = exp(−gamma · distances). A squared distance that rounding made negative counts as 0. */
export function radialBasis(distances: usize, count: usize, gamma: f64, out: usize): void {
  const factor = f32x4.splat(<f32>(-gamma * Math.LOG2E));
  for (let i: usize = 0; i < count << 2; i += 16) {
    const distance = f32x4.pmax(v128.load(distances + i), f32x4.splat(0));
    v128.store(out + i, inline.always(powerOfTwo(f32x4.mul(distance, factor))));
  }
}

/** Of singles, with weights and sum in double precision: the terms are large and all but cancel. */
export function weightedSum(values: usize, weights: usize, count: usize): f64 {
  let low = f64x2.splat(0);
  let high = low;
  for (let i: usize = 0; i < count << 2; i += 16) {
    const at = weights + (i << 1);
    low = f64x2.add(low, f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(values + i)), v128.load(at)));
    high = f64x2.add(high, f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(values + i, 8)), v128.load(at, 16)));
  }
  return total(f64x2.add(low, high));
}

function stepped(residuals: usize, raised: usize, lowered: usize, step: v128, bars: usize, offset: usize): v128 {
  const change = f32x4.mul(step, f32x4.sub(v128.load(raised + offset), v128.load(lowered + offset)));
  const residual = f32x4.sub(v128.load(residuals + offset), change);
  v128.store(residuals + offset, residual);
  return f32x4.sub(residual, v128.load(bars + offset));
}

/** Which of sixteen values is the first to equal `value`. */
function placeOf(value: v128, a: v128, b: v128, c: v128, d: v128): usize {
  const low = i16x8.narrow_i32x4_s(f32x4.eq(a, value), f32x4.eq(b, value));
  const high = i16x8.narrow_i32x4_s(f32x4.eq(c, value), f32x4.eq(d, value));
  return ctz(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)));
}

function blocksOfBest(blocks: v128, best: v128, most: v128, block: usize): v128 {
  return i32x4.max_u(blocks, v128.and(f32x4.gt(most, best), i32x4.splat(<i32>block)));
}

/** The first block in which a lane met `value`. */
function blockOf(value: v128, best: v128, blocks: v128): usize {
  const four = v128.or(blocks, f32x4.ne(best, value));
  const two = i32x4.min_u(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
  return min<u32>(i32x4.extract_lane(two, 0), i32x4.extract_lane(two, 1));
}

/**
 * Takes step · (raised − lowered), two kernel rows, from the residuals. Returns the point with the highest residual
 * among those whose bar is 0 and not infinite, or −1 if there is none.
 */
export function stepAndFindHighest(
  residuals: usize,
  count: usize,
  raised: usize,
  lowered: usize,
  size: f32,
  bars: usize,
): isize {
  const step = f32x4.splat(size);
  let best = f32x4.splat(-Infinity);
  let blocks = i32x4.splat(0);
  // Each lane keeps its own best and that one's block, which leaves no branch to mispredict.
  for (let i: usize = 0; i < count << 2; i += 64) {
    const a = inline.always(stepped(residuals, raised, lowered, step, bars, i));
    const b = inline.always(stepped(residuals, raised, lowered, step, bars, i + 16));
    const c = inline.always(stepped(residuals, raised, lowered, step, bars, i + 32));
    const d = inline.always(stepped(residuals, raised, lowered, step, bars, i + 48));
    const most = f32x4.pmax(f32x4.pmax(a, b), f32x4.pmax(c, d));
    blocks = inline.always(blocksOfBest(blocks, best, most, i));
    best = f32x4.pmax(best, most);
  }
  const highest = f32x4.splat(inline.always(largest(best)));
  if (f32x4.extract_lane(highest, 0) === -Infinity) return -1;
  const block = inline.always(blockOf(highest, best, blocks));
  const a = f32x4.sub(v128.load(residuals + block), v128.load(bars + block));
  const b = f32x4.sub(v128.load(residuals + block, 16), v128.load(bars + block, 16));
  const c = f32x4.sub(v128.load(residuals + block, 32), v128.load(bars + block, 32));
  const d = f32x4.sub(v128.load(residuals + block, 48), v128.load(bars + block, 48));
  return (block >> 2) + inline.always(placeOf(highest, a, b, c, d));
}

function gapAt(highest: v128, residuals: usize, bars: usize, offset: usize): v128 {
  return f32x4.pmax(
    f32x4.splat(0),
    f32x4.sub(f32x4.sub(highest, v128.load(residuals + offset)), v128.load(bars + offset)),
  );
}

function gainOf(gap: v128, similarity: v128, one: v128): v128 {
  return f32x4.div(f32x4.mul(gap, gap), f32x4.sub(one, similarity));
}

/**
 * The unbarred point that gains most when lowered against the one whose residual and kernel row these are, by Fan,
 * Chen and Lin's (2005) second-order rule. −1 if no residual is more than `tolerance` below.
 */
export function findPartner(
  residuals: usize,
  count: usize,
  residual: f32,
  row: usize,
  bars: usize,
  tolerance: f32,
): isize {
  const highest = f32x4.splat(residual);
  const one = f32x4.splat(ABOVE_ONE);
  let widest = f32x4.splat(0);
  let best = widest;
  let blocks = widest;
  for (let i: usize = 0; i < count << 2; i += 32) {
    const a = inline.always(gapAt(highest, residuals, bars, i));
    const b = inline.always(gapAt(highest, residuals, bars, i + 16));
    widest = f32x4.pmax(widest, f32x4.pmax(a, b));
    const first = inline.always(gainOf(a, v128.load(row + i), one));
    const most = f32x4.pmax(first, inline.always(gainOf(b, v128.load(row + i, 16), one)));
    blocks = inline.always(blocksOfBest(blocks, best, most, i));
    best = f32x4.pmax(best, most);
  }
  if (!(inline.always(largest(widest)) > tolerance)) return -1;
  const most = f32x4.splat(inline.always(largest(best)));
  const block = inline.always(blockOf(most, best, blocks));
  const a = gainOf(gapAt(highest, residuals, bars, block), v128.load(row + block), one);
  const b = gainOf(gapAt(highest, residuals, bars, block + 16), v128.load(row + block, 16), one);
  return (block >> 2) + inline.always(placeOf(most, a, b, a, b));
}

/** residuals −= firstSize · first + secondSize · second. Two rows come from memory little slower than one. */
export function subtractRows(
  residuals: usize,
  count: usize,
  first: usize,
  firstSize: f32,
  second: usize,
  secondSize: f32,
): void {
  const a = f32x4.splat(firstSize);
  const b = f32x4.splat(secondSize);
  for (let at = residuals; at < residuals + (count << 2); at += 16, first += 16, second += 16)
    v128.store(
      at,
      f32x4.sub(v128.load(at), f32x4.add(f32x4.mul(a, v128.load(first)), f32x4.mul(b, v128.load(second)))),
    );
}
