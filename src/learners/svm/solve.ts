import { take } from "../../base/arrays.ts";
import { DataError } from "../../base/errors.ts";
import { grouped } from "../../base/words.ts";
import { withScratch } from "../../kernels/memory.ts";
import { ascendingOrder } from "../../kernels/vector.ts";
import { Dual } from "./dual.ts";
import type { KernelCache } from "./kernel-cache.ts";

export interface Solution {
  /** Each point's multiplier, positive for an event and negative otherwise. */
  weights: Float64Array;
  intercept: number;
  /** Of every point, those that took no part included. */
  scores: Float64Array;
}

/** How far the optimality conditions may be violated, on the scale of the scores. libsvm's default. */
const TOLERANCE = 1e-3;
/** A round stops at this share of the violation that it began with, since the next will change its problem. */
const PROGRESS = 0.1;
/** Below this violation few points change sides, so a round goes twice as far. */
const NEARLY_SETTLED = 0.25;
const MANY_POINTS = 8000;
/** Of the points, in a working set. */
const LARGEST_SHARE = 0.4;
const MOST_STEPS_A_ROW = 1000;

interface Survey {
  /** The highest residual of a weight that can rise, and the lowest of one that can fall. */
  highest: number;
  lowest: number;
  /** The points between their limits, which lie on the margin. */
  free: number[];
}

function survey({ residuals, multipliers: { weights, lower, upper } }: Dual): Survey {
  let highest = -Infinity;
  let lowest = Infinity;
  const free: number[] = [];
  for (let i = 0; i < weights.length; i++) {
    const canRise = weights[i] < upper[i];
    const canFall = weights[i] > lower[i];
    if (canRise && residuals[i] > highest) highest = residuals[i];
    if (canFall && residuals[i] < lowest) lowest = residuals[i];
    if (canRise && canFall) free.push(i);
  }
  return { highest, lowest, free };
}

/** The free points, and from each limit those that are nearest to leaving it. */
function workingSet(
  { residuals, multipliers: { weights, lower, upper } }: Dual,
  free: number[],
  newcomers: number,
): Uint32Array {
  const order = ascendingOrder(new Float64Array(residuals));
  const points = [...free];
  for (let k = 0, wanted = newcomers; k < order.length && wanted > 0; k++) {
    const i = order[k];
    if (weights[i] === upper[i] && weights[i] > lower[i] && points.push(i)) wanted--;
  }
  for (let k = order.length - 1, wanted = newcomers; k >= 0 && wanted > 0; k--) {
    const i = order[k];
    if (weights[i] === lower[i] && weights[i] < upper[i] && points.push(i)) wanted--;
  }
  return Uint32Array.from(points);
}

/** Steps among a few points are quick, and the others' residuals need then be updated only once for each of them. */
function optimiseAmong(points: Uint32Array, whole: Dual, tolerance: number, mostSteps: number): number {
  const { weights, lower, upper } = whole.multipliers;
  return withScratch(() => {
    const multipliers = { weights: take(weights, points), lower: take(lower, points), upper: take(upper, points) };
    const { residuals } = whole;
    const own = multipliers.weights.map((_, k) => residuals[points[k]]);
    const steps = new Dual(whole.kernel.among(points), multipliers, own).optimise(tolerance, mostSteps);
    whole.adopt(points, multipliers.weights);
    return steps;
  });
}

/**
 * Fits the machine. Every fit starts from zero: with a rare outcome the scores can differ by little more than the
 * tolerance, so a start taken from a fit to other rows would leave its mark on them.
 *
 * @param costs - C times each point's count, so 0 for a point that is held out.
 * @throws DataError if it has not converged within the limit of steps.
 */
export function solve(
  kernel: KernelCache,
  outcome: Uint8Array,
  costs: Float64Array,
  mostSteps = MOST_STEPS_A_ROW * Math.max(costs.length, 1000),
): Solution {
  // A held-out outcome stays out even of the rounding of its own score.
  const signs = costs.map((cost, i) => (cost > 0 ? 2 * outcome[i] - 1 : 0));
  const weights = new Float64Array(costs.length);
  const lower = costs.map((cost, i) => cost * (outcome[i] - 1));
  const upper = costs.map((cost, i) => cost * outcome[i]);
  return withScratch(() => {
    const dual = new Dual(kernel, { weights, lower, upper }, signs);
    let state = survey(dual);
    const newcomers = Math.max(128, Math.round(weights.length / 40));
    for (let steps = 0; state.highest - state.lowest > TOLERANCE; state = survey(dual)) {
      if (steps >= mostSteps) {
        throw new DataError({
          code: "no-convergence",
          problem: `The support vector machine had not converged after ${grouped(mostSteps)} steps.`,
          hint: "Lower C.",
        });
      }
      const violation = state.highest - state.lowest;
      const tolerance = Math.max(0.9 * TOLERANCE, violation * (violation < NEARLY_SETTLED ? PROGRESS ** 2 : PROGRESS));
      // A working set needs a kernel of its own, which the first steps among all the points would not repay.
      const isLong = steps > 0 || weights.length > MANY_POINTS;
      steps +=
        !isLong || state.free.length + 2 * newcomers > LARGEST_SHARE * weights.length
          ? dual.optimise(tolerance, Math.min(weights.length, mostSteps - steps))
          : optimiseAmong(workingSet(dual, state.free, newcomers), dual, tolerance, mostSteps - steps);
    }
    const { residuals } = dual;
    const { free, highest, lowest } = state;
    const intercept =
      free.length > 0 ? free.reduce((total, i) => total + residuals[i], 0) / free.length : (highest + lowest) / 2;
    return { weights, intercept, scores: signs.map((sign, i) => sign - residuals[i] + intercept) };
  });
}
