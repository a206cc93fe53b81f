import { kernels, type Pointer } from "./load.ts";
import { allocate, allocateCopy, allocateRaw, evenLength, viewF64, viewU32, withScratch } from "./memory.ts";

const SORT_TALLY_BYTES = 2 ** 21;

function transformed(values: Float64Array, kernel: (at: Pointer, count: number) => void): Float64Array {
  return withScratch(() => {
    const at = allocateCopy(values);
    kernel(at, evenLength(values.length));
    return viewF64(at, values.length).slice();
  });
}

export const totalOf = (values: Float64Array): number =>
  withScratch(() => kernels.sum(allocateCopy(values), evenLength(values.length)));

export const sumOfSquares = (values: Float64Array): number =>
  withScratch(() => kernels.sumOfSquares(allocateRaw(values), 0, values.length));

/** (value − origin) · factor */
export const rescaled = (values: Float64Array, origin: number, factor: number): Float64Array =>
  transformed(values, (at, count) => kernels.rescale(at, count, origin, factor));

/** Reads the line through the points (xs, ys) at each of `count` numbers in kernel memory, in place. */
export function alongLine(at: Pointer, count: number, xs: readonly number[], ys: readonly number[]): void {
  withScratch(() => {
    const slopes = xs.slice(1).map((x, k) => (ys[k + 1] - ys[k]) / (x - xs[k]));
    kernels.brokenLine(at, evenLength(count), allocateCopy(xs), allocateCopy(slopes), slopes.length, ys[0]);
  });
}

/** Risks are kept this far from 0 and 1 wherever a logit or a logarithm is taken. */
export const RISK_CLIP = 1e-8;

/** Log odds of the clipped risks, of which none may be missing. */
export function logits(risks: Float64Array): Float64Array {
  return transformed(risks, (at, count) => kernels.logit(at, count, RISK_CLIP));
}

/** ln(−ln(1 − risk)) of the clipped risks, of which none may be missing. */
export const logHazards = (risks: Float64Array): Float64Array =>
  transformed(risks, (at, count) => kernels.logHazards(at, count, RISK_CLIP));

/** How much each row counts. */
export type Weights = Uint32Array | Float64Array;

/** As doubles. A kernel takes 0 to mean that each row counts once. */
export const allocateWeights = (weights: Weights | undefined): Pointer => (weights ? allocateCopy(weights) : 0);

const MOST_STAND_INS = 1184;

/**
 * A few weighted rows in place of many, with the same count, mean and variance of the log odds in every narrow bin. A
 * smooth sum over them, such as a logistic likelihood, is the same to about six digits.
 */
export function condensed(logOdds: Float64Array, outcome: Uint8Array, weights?: Weights): Float64Array[] {
  return withScratch(() => {
    const inputs = [allocateRaw(logOdds), allocateRaw(outcome), allocateWeights(weights)];
    const stride = 8 * MOST_STAND_INS;
    const out = allocate(3 * stride);
    const rows = kernels.condenseLogOdds(...inputs, logOdds.length, out, stride);
    return [0, 1, 2].map((part) => viewF64(out + part * stride, rows).slice());
  });
}

/** The mean negative log likelihood of the clipped risks, under these weights. */
export function meanLogLoss(outcome: Uint8Array, risks: Float64Array, weights?: Weights): number {
  return withScratch(() =>
    kernels.meanLogLoss(allocateCopy(risks), allocateRaw(outcome), allocateWeights(weights), risks.length, RISK_CLIP),
  );
}

/** The result of `ascendingOrder`, left in kernel memory until the enclosing `withScratch` ends. */
export function allocateOrder(values: Float64Array): { at: Pointer; count: number } {
  const { length } = values;
  const at = allocate(4 * length);
  const count = withScratch(() =>
    kernels.sortAscending(allocateRaw(values), length, at, allocate(12 * length), allocate(SORT_TALLY_BYTES)),
  );
  return { at, count };
}

/** The positions of the values in ascending order, ties in their own order, and missing values left out. */
export function ascendingOrder(values: Float64Array): Uint32Array {
  return withScratch(() => {
    const { at, count } = allocateOrder(values);
    return viewU32(at, count).slice();
  });
}
