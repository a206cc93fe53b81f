import { indicesWhere } from "../../base/arrays.ts";
import { kernels, type Pointer } from "../../kernels/load.ts";
import { allocate, viewF32 } from "../../kernels/memory.ts";
import type { KernelCache } from "./kernel-cache.ts";

const LEAST_CURVATURE = 2e-7;

/** For each point: its multiplier, positive for an event and negative otherwise, and the limits of that. */
export interface Multipliers {
  weights: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
}

/**
 * The soft-margin dual problem on some points. A point's residual is its outcome, as ±1, less its score without the
 * intercept. At the optimum no point whose weight can rise has a higher residual than one whose weight can fall.
 * Make it inside `withScratch`.
 */
export class Dual {
  private readonly residualsAt: Pointer;
  private readonly barsAt: [rising: Pointer, falling: Pointer];

  constructor(
    readonly kernel: KernelCache,
    readonly multipliers: Multipliers,
    residuals: ArrayLike<number>,
  ) {
    const { padded } = kernel;
    this.residualsAt = allocate(4 * padded);
    this.barsAt = [allocate(4 * padded), allocate(4 * padded)];
    viewF32(this.residualsAt, padded).fill(0).set(residuals);
  }

  /** A view, which lasts until the next allocation. */
  get residuals(): Float32Array {
    return viewF32(this.residualsAt, this.multipliers.weights.length);
  }

  /**
   * Sequential minimal optimisation: each step moves weight to the point with the highest residual from one with a
   * lower, until no two are more than `tolerance` apart. Returns the number of steps.
   */
  optimise(tolerance: number, mostSteps: number): number {
    const { kernel, residuals, residualsAt } = this;
    const { padded } = kernel;
    const { weights, lower, upper } = this.multipliers;
    const [risingAt, fallingAt] = this.barsAt;
    const [cannotRise, cannotFall] = this.barsAt.map((at) => viewF32(at, padded).fill(Infinity));
    const setWeight = (point: number, weight: number): void => {
      weights[point] = weight;
      cannotRise[point] = weight < upper[point] ? 0 : Infinity;
      cannotFall[point] = weight > lower[point] ? 0 : Infinity;
    };
    for (let point = 0; point < weights.length; point++) setWeight(point, weights[point]);

    // The kernel was allocated first, so this reaches all its rows.
    const memory = viewF32(0, residualsAt / 4);
    let steps = 0;
    let i = kernels.stepAndFindHighest(residualsAt, padded, residualsAt, residualsAt, 0, risingAt);
    for (; i >= 0 && steps < mostSteps; steps++) {
      const rowI = kernel.row(i);
      const j = kernels.findPartner(residualsAt, padded, residuals[i], rowI, fallingAt, tolerance);
      if (j < 0) break;
      const curvature = Math.max(LEAST_CURVATURE, 2 - 2 * memory[(rowI >>> 2) + j]);
      const roomI = upper[i] - weights[i];
      const roomJ = weights[j] - lower[j];
      const step = Math.min((residuals[i] - residuals[j]) / curvature, roomI, roomJ);
      setWeight(i, step === roomI ? upper[i] : weights[i] + step);
      setWeight(j, step === roomJ ? lower[j] : weights[j] - step);
      i = kernels.stepAndFindHighest(residualsAt, padded, rowI, kernel.row(j), step, risingAt);
    }
    return steps;
  }

  /** Gives these points new weights, and brings every residual up to date. */
  adopt(points: Uint32Array, newWeights: Float64Array): void {
    const { kernel, residualsAt } = this;
    const { weights } = this.multipliers;
    const changes = newWeights.map((weight, k) => weight - weights[points[k]]);
    const moved = indicesWhere(points.length, (k) => changes[k] !== 0);
    for (let m = 0; m < moved.length; m += 2) {
      const [first, second] = [moved[m], moved[Math.min(m + 1, moved.length - 1)]];
      const [a, b] = [kernel.row(points[first]), kernel.row(points[second])];
      kernels.subtractRows(residualsAt, kernel.padded, a, changes[first], b, second === first ? 0 : changes[second]);
    }
    for (const k of moved) weights[points[k]] = newWeights[k];
  }
}
