import type { Attempt } from "../base/errors.ts";
import { byMeasure, MEASURES, type MeasureName } from "../measures/list.ts";
import type { Measure } from "../measures/measure.ts";
import {
  type Difference,
  type MeasureResult,
  resampledDifference,
  type ThresholdResult,
  unmeasured,
  withinRange,
} from "../measures/performance.ts";
import type { Scored } from "../measures/scored.ts";
import { riskBeside } from "../measures/scored.ts";
import type { SignCounts } from "../measures/signs.ts";
import { confusionAt, netBenefit, RATE_NAMES, type RateName } from "../measures/thresholds.ts";
import { type Estimate, notEstimable, orNull, withInterval } from "../stats/intervals.ts";
import { mean, percentileInterval, present } from "../stats/summaries.ts";
import type { Figures } from "./figures.ts";
import { type Replay, summariseResamples } from "./resamples.ts";
import { type DesignResult, type Job, pairsOf } from "./task.ts";

export const isBootstrapped = (measure: Measure): unknown => measure.isBootstrapped;

/** Its figures are its optimism; or, for a procedure that memorises, its performance out of bag. */
export type Replicate = Attempt<Replay & { figures: Figures }>;

export interface Replicates {
  name: string;
  replicates: Replicate[];
  /** Present if the figures are optimism, to be taken off these. */
  apparent?: Figures;
  /** The final model on the whole cohort. */
  everyone: Scored;
  signs?: SignCounts;
  /** The final model's. */
  thresholds: number[];
  /** The rows to which it gives a risk, if there are others. */
  known?: Uint32Array;
}

type Figure = (figures: Figures) => number;

const measure =
  (name: MeasureName): Figure =>
  ({ measures }) =>
    measures[name] as number;

/** Each replicate's own estimate of one figure; NaN where it has none. */
function estimatesAt({ replicates, apparent }: Replicates, pick: Figure): Float64Array {
  const [estimates, optimistic] = [new Float64Array(replicates.length), apparent && pick(apparent)];
  for (let r = 0; r < estimates.length; r++) {
    const { value } = replicates[r];
    const own = value ? pick(value.figures) : Number.NaN;
    const estimate = optimistic === undefined ? own : optimistic - own;
    estimates[r] = Number.isFinite(estimate) ? estimate : Number.NaN;
  }
  return estimates;
}

function estimateAt(model: Replicates, pick: Figure, range: readonly [number, number]): Estimate {
  const estimates = present(estimatesAt(model, pick));
  if (estimates.length === 0) return notEstimable("No resample could estimate it.");
  const [estimate, lower, upper] = [mean(estimates), ...percentileInterval(estimates)].map((value) =>
    withinRange({ range }, value),
  );
  return withInterval(estimate, lower, upper);
}

function thresholdResult(job: Job, model: Replicates, rule: number, of: "thresholds" | "combined"): ThresholdResult {
  const rates = Object.fromEntries(
    RATE_NAMES.map((name) => [name, estimateAt(model, (figures) => figures[of][rule][name], [0, 1])]),
  ) as Record<RateName, Estimate>;
  const { totalEvents, totalNonEvents } = model.everyone.tally;
  const tp = (rates.sensitivity.estimate ?? Number.NaN) * totalEvents;
  const tn = (rates.specificity.estimate ?? Number.NaN) * totalNonEvents;
  const { estimate, lower, upper } = estimateAt(model, (figures) => figures[of][rule].netBenefit, [-Infinity, 1]);
  const confusion = { tp, fp: totalNonEvents - tn, tn, fn: totalEvents - tp };
  return {
    rule: job.rules[rule],
    threshold: model.thresholds[rule],
    ...confusion,
    ...rates,
    netBenefit: estimate,
    netBenefitInterval: { lower, upper },
  };
}

function modelResult(job: Job, model: Replicates): DesignResult["performance"][string] {
  const { apparent, everyone, replicates } = model;
  const resamples = summariseResamples(replicates, job.rules);
  if (resamples.failed === resamples.total)
    return { ...unmeasured(`Every resample failed. ${resamples.failures[0].text}`), resamples };
  const measures = byMeasure(everyone.namesWith(isBootstrapped), (name): MeasureResult => {
    const reason = everyone.lacking(MEASURES[name].needs);
    if (reason) return notEstimable(reason);
    const pick = measure(name);
    const estimates = present(estimatesAt(model, pick));
    const lacking = resamples.total - resamples.failed - estimates.length;
    if (lacking > 0) resamples.notes.push({ text: `${MEASURES[name].label} could not be estimated.`, count: lacking });
    return {
      ...estimateAt(model, pick, MEASURES[name].range),
      ...(apparent && { optimism: orNull(pick(apparent) - mean(estimates)) }),
    };
  });
  const count = { rows: everyone.risk.length, events: everyone.events };
  const decision = {
    threshold: job.decisionThresholds,
    netBenefit: job.decisionThresholds.map((_, point) =>
      mean(present(estimatesAt(model, (figures) => figures.decision[point]))),
    ),
    treatAll: job.decisionThresholds.map((threshold) => netBenefit(confusionAt(everyone.tally, 0), threshold)),
  };
  return {
    ...unmeasured("The bootstrap does not correct this measure."),
    ...count,
    ...riskBeside(count, everyone.prevalence),
    estimator: apparent ? "optimism-corrected" : "out-of-bag",
    ...measures,
    thresholds: model.thresholds.map((_, rule) => thresholdResult(job, model, rule, "thresholds")),
    alwaysFlag: model.signs && {
      ...model.signs,
      thresholds: model.thresholds.map((_, rule) => thresholdResult(job, model, rule, "combined")),
    },
    curves: everyone.has("risk") ? { decision } : {},
    resamples,
  };
}

/** Both models met the same samples, so their replicates pair up. */
function differenceAt(a: Replicates, b: Replicates, pick: Figure): Difference {
  const others = estimatesAt(b, pick);
  const differences = present(estimatesAt(a, pick).map((estimate, r) => estimate - others[r]));
  return resampledDifference(mean(differences), differences);
}

export function summariseBootstrap(job: Job, models: readonly Replicates[]): DesignResult {
  const compared = models[0]?.everyone.namesWith((measure) => measure.isBootstrapped && measure.comparedBy) ?? [];
  const likeForLike = pairsOf(models).filter(
    ([a, b]) => !a.apparent === !b.apparent && String(a.known) === String(b.known),
  );
  return {
    performance: Object.fromEntries(models.map((model) => [model.name, modelResult(job, model)])),
    comparisons: likeForLike.map(([a, b]) => ({
      a: a.name,
      b: b.name,
      rows: a.known?.length ?? job.data.rowCount,
      ...byMeasure(compared, (name) => differenceAt(a, b, measure(name))),
      thresholds: job.rules.slice(0, Math.min(a.thresholds.length, b.thresholds.length)).map((rule, j) => ({
        rule,
        netBenefit: differenceAt(a, b, ({ thresholds }) => thresholds[j].netBenefit),
        ppv: differenceAt(a, b, ({ thresholds }) => thresholds[j].ppv),
      })),
    })),
  };
}
