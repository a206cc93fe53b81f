import { mapValues } from "../base/arrays.ts";
import { byMeasure, type MeasureName } from "../measures/list.ts";
import type { Measure } from "../measures/measure.ts";
import type { Scored } from "../measures/scored.ts";
import { confusionsWithSigns } from "../measures/signs.ts";
import { type Confusion, netBenefit, RATE_NAMES, type RateName, rateOf } from "../measures/thresholds.ts";
import { plus } from "../stats/matrix.ts";

type AtThreshold = Record<RateName | "netBenefit", number>;

/** What one resample gives of a model. */
export interface Figures {
  measures: Partial<Record<MeasureName, number>>;
  thresholds: AtThreshold[];
  /** The same for the combined rule, if the rows have danger signs. */
  combined: AtThreshold[];
  /** The net benefit along the decision curve. */
  decision: number[];
}

export interface Wanted {
  measures(measure: Measure): unknown;
  thresholds: readonly number[];
  /** Where a false alarm is priced, so that resamples which found other thresholds are comparable. */
  pricedAt?: readonly number[];
  decisionThresholds?: readonly number[];
  signs?: Float64Array;
}

export function figuresOf(scored: Scored, wanted: Wanted): Figures {
  const { measures, thresholds, pricedAt = thresholds, decisionThresholds = [], signs } = wanted;
  const atThreshold = (confusion: Confusion, rule: number): AtThreshold => {
    const at = { netBenefit: netBenefit(confusion, pricedAt[rule]) } as AtThreshold;
    for (const name of RATE_NAMES) at[name] = rateOf(name, confusion);
    return at;
  };
  const grid = scored.has("risk") ? decisionThresholds : [];
  const confusions = scored.confusionsAt([...thresholds, ...grid]);
  return {
    measures: byMeasure(scored.namesWith(measures), (name) => scored.value(name)),
    thresholds: confusions.slice(0, thresholds.length).map(atThreshold),
    combined: signs ? confusionsWithSigns(scored, signs, thresholds).map(atThreshold) : [],
    decision: grid.map((threshold, k) => netBenefit(confusions[thresholds.length + k], threshold)),
  };
}

const eachLess = <T extends Record<string, number>>(a: T, b: T): T => mapValues(a, (value, key) => value - b[key]) as T;

/** One set of figures less another of the same shape. */
export const less = (a: Figures, b: Figures): Figures => ({
  measures: eachLess(a.measures, b.measures),
  thresholds: a.thresholds.map((at, rule) => eachLess(at, b.thresholds[rule])),
  combined: a.combined.map((at, rule) => eachLess(at, b.combined[rule])),
  decision: plus(a.decision, b.decision, -1),
});
