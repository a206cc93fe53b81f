import { sum } from "../base/arrays.ts";
import { ascendingOrder } from "../kernels/vector.ts";

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;

/** The sample standard deviation, with divisor n − 1. */
export function standardDeviation(values: ArrayLike<number>): number {
  const centre = mean(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) ** 2;
  return Math.sqrt(squares / (values.length - 1));
}

/** The values that are not missing. */
export function present(values: ArrayLike<number>): Float64Array {
  const all = new Float64Array(values);
  return all.includes(Number.NaN) ? all.filter((value) => !Number.isNaN(value)) : all;
}

/**
 * Quantiles (R's type 7) as if each value stood `counts[i]` times.
 *
 * @param order - Positions of the values that are present, ascending by value.
 * @param total - The sum of their counts. If it is 0, every quantile is NaN.
 * @param shares - Ascending.
 */
export function orderedQuantiles(
  values: Float64Array,
  order: Uint32Array,
  counts: Uint32Array,
  total: number,
  shares: readonly number[],
): number[] {
  if (total === 0) return shares.map(() => Number.NaN);
  let position = -1;
  let passed = 0;
  const found: number[] = [];
  for (const share of shares) {
    const rank = (total - 1) * share;
    const below = Math.floor(rank);
    // Four at a time, until that would go too far.
    for (; position + 4 < order.length; position += 4) {
      const [first, second] = [counts[order[position + 1]], counts[order[position + 2]]];
      const ahead = passed + (first + second + counts[order[position + 3]] + counts[order[position + 4]]);
      if (ahead > below) break;
      passed = ahead;
    }
    while (passed <= below) passed += counts[order[++position]];
    const low = values[order[position]];
    let next = position;
    if (passed === below + 1 && rank !== below)
      do next++;
      while (counts[order[next]] === 0);
    found.push(next === position ? low : low + (rank - below) * (values[order[next]] - low));
  }
  return found;
}

/** Quantiles (R's type 7) of the values that are present. `shares` are ascending. */
export function quantiles(values: ArrayLike<number>, shares: readonly number[]): number[] {
  const numbers = new Float64Array(values);
  const order = ascendingOrder(numbers);
  return orderedQuantiles(numbers, order, new Uint32Array(numbers.length).fill(1), order.length, shares);
}

/** Joins the points (xs, ys) by straight lines and reads them at each of `at`. Both `xs` and `at` are ascending. */
export function interpolate(xs: ArrayLike<number>, ys: ArrayLike<number>, at: readonly number[]): number[] {
  let i = 0;
  return at.map((x) => {
    while (i < xs.length - 1 && xs[i + 1] <= x) i++;
    if (i === xs.length - 1 || x <= xs[i]) return ys[i];
    return ys[i] + ((x - xs[i]) / (xs[i + 1] - xs[i])) * (ys[i + 1] - ys[i]);
  });
}

/** `count` evenly spaced numbers, both ends included. */
export function evenlySpaced(from: number, to: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) =>
    i === count - 1 && i > 0 ? to : from + ((to - from) * i) / Math.max(1, count - 1),
  );
}

/** An event rate with one more patient at the prevalence, which keeps it off 0 and 1. */
export const shrunkRate = (events: number, size: number, prevalence: number): number =>
  (events + prevalence) / (size + 1);

/** The central 95% of resampled values. */
export const percentileInterval = (values: ArrayLike<number>): number[] => quantiles(values, [0.025, 0.975]);
