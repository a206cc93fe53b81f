import { zeros } from "../base/arrays.ts";
import type { Point, RegressionLikelihood } from "./likelihood.ts";
import { Cholesky, dot, type Matrix, plus, quadraticForm, times, type Vector } from "./matrix.ts";

export interface NewtonOptions {
  /** The columns whose coefficients may move, none aliased. */
  free: Vector;
  /** A weighted sum of them that must stay as it is at the start. Not with a lasso. */
  held?: Vector;
  /** Subtracts ridge · ½‖β‖² and lasso · ‖β‖₁ from the log likelihood. Column 0, the intercept, is never penalised. */
  ridge?: number;
  lasso?: number;
  /** The squared distance from the optimum, in standard errors, that may be left. */
  tolerance?: number;
  /** For a caller who keeps the factors of the informations that it lends. */
  factorOf?(information: Matrix): Cholesky;
}

export interface Solution {
  beta: Vector;
  /** The last point evaluated, one small step short of `beta`. A related problem can start from it for nothing. */
  last: Point;
  /** The direction in which the coefficients grow without end, if the outcome is separated. */
  runaway?: Vector;
  converged: boolean;
}

/** For coefficients that are reported, and for those that only feed an average over many fits. */
export const TIGHT = 1e-17;
export const LOOSE = 1e-6;

const MOST_STEPS = 200;
export const MOST_HALVINGS = 40;
/** The information is reused until the log odds have moved this far: the further, the more it costs beside the gradient. */
const mostDrift = (columns: number): number => Math.min(0.25, 0.012 * columns);
/** Near an optimum the gain falls by far more than this at each step; under separation it falls by 1/e for ever. */
const SLOW = 0.1;
/** In log odds, as a root mean square over the rows. */
const SHORT_MOVE = 0.5;
const NEGLIGIBLE_GAIN = 1e-11;
/** A step that has stopped shrinking but is smaller than this is rounding error, not separation. */
const ROUNDING_STEP = 1e-4;
export const SINGULAR = 1e-13;

/** Whether an objective has not fallen by more than rounding explains. */
export function isNoWorse(next: number, current: number): boolean {
  return next >= current - 1e-12 * (1 + Math.abs(current));
}

export function withRidge(information: Matrix, ridge: number): Matrix {
  if (ridge === 0) return information;
  const penalised = information.map((row) => row.slice());
  for (let j = 1; j < penalised.length; j++) penalised[j][j] += ridge;
  return penalised;
}

/** The point at `beta`, with an earlier one's information if it lies near enough. */
export function pointNear(likelihood: RegressionLikelihood, beta: Vector, earlier: Point): Point {
  const { information } = earlier;
  const drift = earlier.drift + Math.sqrt(quadraticForm(information, plus(beta, earlier.beta, -1)) / information[0][0]);
  return likelihood.at(beta, drift < mostDrift(beta.length) ? { information, drift } : undefined);
}

/** Maximises the (penalised) likelihood by Newton steps, halved whenever the objective would fall. */
export function maximise(likelihood: RegressionLikelihood, start: Point, options: NewtonOptions): Solution {
  const { free, held, ridge = 0, lasso = 0, tolerance = TIGHT } = options;
  const isPenalised = ridge + lasso > 0;
  const objective = (beta: Vector): number =>
    beta.reduce(
      (total, value, j) => (j === 0 ? total : total - (ridge * value * value) / 2 - lasso * Math.abs(value)),
      likelihood.logLikelihood(beta),
    );

  let point = start;
  let solver: { information: Matrix; curvature: Matrix; factor?: Cholesky } | undefined;
  let previous: { gain: number; step: Vector; wasExact: boolean } | undefined;
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    if (point.information !== solver?.information) {
      const own = withRidge(point.information, ridge);
      solver = {
        information: point.information,
        curvature: own,
        factor: lasso > 0 ? undefined : (options.factorOf?.(own) ?? new Cholesky(own, free, SINGULAR)),
      };
    }
    const { curvature, factor } = solver;
    const slope = ridge === 0 ? point.gradient : plus(point.gradient, point.beta.with(0, 0), -ridge);

    if (factor && factor.kept.length < free.length && !isPenalised && previous) {
      return { beta: point.beta, last: point, runaway: previous.step, converged: true };
    }
    const step = factor
      ? stepHolding(factor, slope, held)
      : lassoStep(point.beta, slope, curvature, free, lasso, tolerance);
    const gain = dot(step, times(curvature, step));
    const rate = previous ? gain / previous.gain : 1;
    const isSlow = previous !== undefined && rate > SLOW;
    // True Newton steps square the rate each time; with reused information it stays as it is.
    const leftAfterStep = gain * rate * (point.drift === 0 && previous?.wasExact ? Math.min(1, 10 * rate) : 1);
    if (isSlow ? gain < NEGLIGIBLE_GAIN && point.drift === 0 : leftAfterStep < tolerance) {
      return {
        beta: plus(point.beta, step),
        last: point,
        runaway: isSlow && !isPenalised && step.some((change) => Math.abs(change) > ROUNDING_STEP) ? step : undefined,
        converged: true,
      };
    }

    const move = Math.sqrt(gain / point.information[0][0]);
    const drift = point.drift + move;
    const lent =
      drift < mostDrift(step.length) && !(previous && rate > SLOW / 3)
        ? { information: point.information, drift }
        : undefined;
    let next = likelihood.at(plus(point.beta, step), lent);
    // A short step that met about the expected curvature has climbed, and the costly likelihood need not confirm it.
    if (!(move < SHORT_MOVE && dot(step, point.gradient) - dot(step, next.gradient) < 1.5 * gain)) {
      const current = objective(point.beta);
      let halvings = 0;
      while (!isNoWorse(objective(plus(point.beta, step, 2 ** -halvings)), current)) {
        if (++halvings > MOST_HALVINGS) return { beta: point.beta, last: point, converged: false };
      }
      if (halvings > 0) next = likelihood.at(plus(point.beta, step, 2 ** -halvings));
    }
    previous = { gain, step, wasExact: point.drift === 0 };
    point = next;
  }
  return { beta: point.beta, last: point, converged: false };
}

function stepHolding(factor: Cholesky, slope: Vector, held?: Vector): Vector {
  const step = factor.solve(slope);
  if (!held) return step;
  const along = factor.solve(held);
  return plus(step, along, -dot(held, step) / dot(held, along));
}

const MOST_SWEEPS = 20_000;

/** The step that maximises the quadratic approximation less the lasso penalty, by coordinate descent. */
function lassoStep(
  beta: Vector,
  slope: Vector,
  curvature: Matrix,
  free: Vector,
  lasso: number,
  tolerance: number,
): Vector {
  const step = zeros(beta.length);
  const remaining = [...slope];
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    let gain = 0;
    for (const j of free) {
      const row = curvature[j];
      const pull = (beta[j] + step[j]) * row[j] + remaining[j];
      const target = j === 0 ? pull : Math.sign(pull) * Math.max(0, Math.abs(pull) - lasso);
      const next = target === 0 ? -beta[j] : target / row[j] - beta[j];
      const change = next - step[j];
      if (change === 0) continue;
      step[j] = next;
      for (let k = 0; k < row.length; k++) remaining[k] -= row[k] * change;
      gain += row[j] * change * change;
    }
    // Correlated columns converge slowly, so each sweep is a small part of the distance left.
    if (gain < tolerance * 1e-4) break;
  }
  return step;
}
