import { indicesWhere, onceEach, sum, take } from "../../base/arrays.ts";
import { inverseFactorOf } from "../../kernels/design.ts";
import { viewF64, withScratch } from "../../kernels/memory.ts";
import type { ChiSquareTest } from "../distributions.ts";
import { chiSquareTest, Z_95 } from "../distributions.ts";
import type { Point } from "../likelihood.ts";
import type { Matrix, Vector } from "../matrix.ts";
import { Cholesky, dot, plus, quadraticForm } from "../matrix.ts";
import type { NewtonOptions, Solution } from "../newton.ts";
import { isNoWorse, MOST_HALVINGS, maximise, pointNear, SINGULAR, TIGHT } from "../newton.ts";
import { Likelihood } from "./likelihood.ts";

const MOST_STEPS = 2000;

/** What may be left of the error in a deviance. */
const DEVIANCE_TOLERANCE = 4e-5;
/** Distances that fall more slowly than this may rise again: with few patients, the penalised likelihood has several peaks. */
const [QUICK, NEGLIGIBLE] = [0.1, 1e-10];
/** In standard errors: Newton's step for a limit is exact enough below the first, and worth new leverages below the second. */
const [LAST_STEP, SHORT_STEP] = [5e-3, 0.2];
/** A rough point passes over the smaller leverages, unless more than this share of the rows have large ones. */
const [LARGE_LEVERAGE, MOST_WITH_LARGE] = [0.25, 0.05];

/**
 * The penalised likelihood at `beta`. Its gradient there is that of an ordinary likelihood, in which each row gains half
 * its leverage as events and half as non-events. That one stands in for it nearby, at a small part of the cost.
 */
export interface FirthPoint extends Point {
  logLikelihood: number;
  trials: Float64Array;
  outcome: Float64Array;
  /** What turns the stand-in's log likelihood into the penalised one. */
  offset: number;
}

export interface Profile {
  lower: number;
  upper: number;
  test: ChiSquareTest;
}

type Freedom = Partial<Pick<NewtonOptions, "free" | "held">>;

const squaredDistance = ({ information, beta }: Point, other: Vector): number =>
  quadraticForm(information, plus(other, beta, -1));

/** A stand-in is off by about the squared distance from its point, times the rate at which those distances fall. */
function isSettled(distance: number, earlier: number): boolean {
  const rate = Math.sqrt(distance / earlier);
  return distance < NEGLIGIBLE || (rate < QUICK && distance * rate < DEVIANCE_TOLERANCE);
}

/** Firth's (1993) penalised likelihood, l + ½ ln |I|, which is finite under separation. */
export class FirthLikelihood {
  private readonly factorOf = onceEach((information: Matrix) => new Cholesky(information, this.free, SINGULAR));

  constructor(
    private readonly plain: Likelihood,
    private readonly free: Vector,
  ) {}

  /** @param isRough - Whether the plain information will do, in place of the stand-in's own. */
  at(beta: Vector, isRough = false): FirthPoint {
    const { design } = this.plain;
    const point = this.plain.at(beta);
    const [trials, outcome] = [this.plain.trials, this.plain.events].map((at) => viewF64(at, design.rows).slice());
    const whitening = inverseFactorOf(point.information, this.free);
    const pivots = this.free.map((j) => whitening[j][j] ** -2);
    if (this.free.some((j, k) => !(pivots[k] > SINGULAR * point.information[j][j])))
      return { ...point, logLikelihood: -Infinity, trials, outcome, offset: 0 };

    const spread = design.squaredLengths(whitening);
    const risks = new Float64Array(design.rows);
    design.writeRisks(beta, risks, 0);
    const added = new Float64Array(design.rows);
    const weights = new Float64Array(design.rows);
    let whole = 0;
    for (let i = 0; i < spread.length; i++) {
      const leverage = trials[i] * risks[i] * (1 - risks[i]) * spread[i];
      added[i] = leverage / trials[i];
      weights[i] = leverage * risks[i] * (1 - risks[i]);
      whole += trials[i];
      trials[i] += leverage;
      outcome[i] = (outcome[i] + leverage / 2) / trials[i];
    }
    const logLikelihood = this.plain.logLikelihood(beta) + sum(pivots.map(Math.log)) / 2;
    return withScratch(() => {
      const standIn = new Likelihood(design, outcome, trials);
      // The leverages add to each row's information, as if the log odds had drifted.
      const information = isRough && this.withLargestLeverages(point.information, added, weights);
      const lent = information ? { information, drift: this.free.length / whole } : undefined;
      return {
        ...standIn.at(beta, lent),
        logLikelihood,
        trials,
        outcome,
        offset: logLikelihood - standIn.logLikelihood(beta),
      };
    });
  }

  /** The information with the `weights` of the rows to which leverage `added` much, if they are few. */
  private withLargestLeverages(information: Matrix, added: Float64Array, weights: Float64Array): Matrix | undefined {
    const rows = indicesWhere(added.length, (row) => added[row] >= LARGE_LEVERAGE);
    if (rows.length === 0) return information;
    if (rows.length > MOST_WITH_LARGE * added.length) return undefined;
    const products = this.plain.design.gathered(rows).crossProduct(take(weights, rows));
    return information.map((row, j) => plus(row, products[j]));
  }

  /** The maximum of a point's stand-in, from `start`. */
  private climb(
    near: FirthPoint,
    start: Vector,
    freedom: Freedom,
    tolerance: number,
  ): Solution & { logLikelihood: number } {
    return withScratch(() => {
      const standIn = new Likelihood(this.plain.design, near.outcome, near.trials);
      const from = start === near.beta ? near : pointNear(standIn, start, near);
      const factorOf = freedom.free ? undefined : this.factorOf;
      const found = maximise(standIn, from, { free: this.free, ...freedom, tolerance, factorOf });
      return { ...found, logLikelihood: standIn.logLikelihood(found.beta) + near.offset };
    });
  }

  /** The point at `beta`; or if that is worse than where it came from, one on the way there. */
  private towards(from: FirthPoint, beta: Vector): FirthPoint {
    let next = this.at(beta, true);
    for (let halvings = 1; !isNoWorse(next.logLikelihood, from.logLikelihood) && halvings <= MOST_HALVINGS; halvings++)
      next = this.at(plus(from.beta, plus(beta, from.beta, -1), 2 ** -halvings), true);
    return next;
  }

  maximise(start: Vector, tolerance = TIGHT): Solution {
    let point = this.at(start, true);
    for (let steps = 0, moved = 1; steps < MOST_STEPS && Number.isFinite(point.logLikelihood); steps++) {
      const { beta } = this.climb(point, point.beta, {}, Math.max(tolerance / 100, 1e-6 * Math.min(1, moved)));
      moved = squaredDistance(point, beta);
      // Convergence is only linear, so a step may be a small part of the distance left.
      if (moved < tolerance / 100) return { beta, last: point, converged: true };
      point = this.towards(point, beta);
    }
    return { beta: point.beta, last: point, converged: false };
  }

  /** The likelihood-ratio test against the best model that has only this freedom from `start`. NaN if that is not found. */
  testAt(best: FirthPoint, start: Vector, freedom: Freedom): ChiSquareTest {
    const df = freedom.free ? this.free.filter((j) => !freedom.free?.includes(j)).length : 1;
    for (
      let [steps, near, earlier] = [0, best, 0];
      steps < MOST_STEPS && Number.isFinite(near.logLikelihood);
      steps++
    ) {
      const { beta, logLikelihood } = this.climb(
        near,
        steps === 0 ? start : near.beta,
        freedom,
        steps === 0 ? 1e-4 : 1e-8,
      );
      const distance = squaredDistance(near, beta);
      if (steps > 0 && isSettled(distance, earlier))
        return chiSquareTest(2 * Math.max(0, best.logLikelihood - logLikelihood), df);
      [near, earlier] = [steps === 0 ? this.at(beta, true) : this.towards(near, beta), distance];
    }
    return chiSquareTest(Number.NaN, df);
  }

  /** The profile interval for `held` · β and its test against zero (Heinze and Schemper 2002). NaN if not found. */
  profile(best: FirthPoint, held: Vector): Profile {
    const along = this.factorOf(best.information).solve(held);
    const variance = dot(held, along);
    const moved = (from: Vector, by: number): Vector => plus(from, along, by / variance);

    // The root of the deviance is nearly linear in the limit, so Newton's steps find it in a few fits.
    const limit = (side: number): number => {
      let [near, beta, earlier] = [best, moved(best.beta, side * Z_95 * Math.sqrt(variance)), 0];
      for (let tries = 0; tries < MOST_STEPS && beta.every(Number.isFinite); tries++) {
        const found = this.climb(near, beta, { held }, near === best ? 1e-3 : 1e-8);
        const root = Math.sqrt(2 * Math.max(0, best.logLikelihood - found.logLikelihood));
        const towardsHeld = this.factorOf(found.last.information).solve(held);
        const slope = dot(towardsHeld, found.last.gradient) / dot(towardsHeld, held);
        // On the flat side of a separated outcome, a step could otherwise leap past all bounds.
        const reach = Math.abs(dot(held, found.beta) - dot(held, best.beta));
        const outwards = Math.max(-reach / 2, Math.min(reach, ((Z_95 - root) * root) / Math.abs(slope)));
        beta = plus(found.beta, towardsHeld, (side * outwards) / dot(towardsHeld, held));
        const [distance, miss] = [squaredDistance(near, beta), Math.abs(Z_95 - root)];
        if (miss < LAST_STEP && isSettled(distance, earlier)) return dot(held, beta);
        if ((miss < SHORT_STEP || near !== best) && !isSettled(distance, earlier))
          [near, earlier] = [this.at(beta, true), distance];
      }
      return Number.NaN;
    };
    return {
      lower: limit(-1),
      upper: limit(1),
      test: this.testAt(best, moved(best.beta, -dot(held, best.beta)), { held }),
    };
  }
}
