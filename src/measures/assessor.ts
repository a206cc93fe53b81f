import { indicesWhere, mapValues } from "../base/arrays.ts";
import { headcountWhere } from "../base/sharing.ts";
import { RISK_CLIP } from "../kernels/vector.ts";
import type { ChiSquareTest } from "../stats/distributions.ts";
import { influenceVariance } from "../stats/intervals.ts";
import { mean, quantiles } from "../stats/summaries.ts";
import { decileGroups, hosmerLemeshow } from "./calibration.ts";
import { type Curves, curvesOf } from "./curves.ts";
import type { Measures } from "./list.ts";
import { byMeasure, type MeasureName } from "./list.ts";
import type { Predicted, Scored } from "./scored.ts";
import { countSigns, overridden, type SignCounts } from "./signs.ts";
import {
  CELLS,
  type Confusion,
  confusionAmong,
  countIn,
  exchangeRate,
  RATES,
  type RateName,
  rateOf,
} from "./thresholds.ts";

/** What is known of the rows being judged, besides their outcome. */
export interface RowFacts {
  /** Each row's patient, if some have several rows. */
  patients?: Uint32Array;
  /** Each row's fold, if the predictions come from cross-validation. */
  folds?: Uint32Array;
  /** See `Dataset.signs`. */
  signs?: Float64Array;
  /** Whether the folds only say whose thresholds apply, and the rank measures are of all the rows together. */
  ranksTogether?: boolean;
}

/** `risk` is NaN where the model gave none. */
export interface Predictions extends Predicted {
  /** For each threshold rule, the threshold of each fold's model; or of the one model, if there are no folds. */
  thresholds: number[][];

  /** Whether the model learned nothing from any of these rows, even where others did. */
  isGiven?: boolean;
}

/** NaN stands for what cannot be estimated. */
export interface Measured {
  value: number;
  variance: number;
  /** Why it cannot be estimated, if that is known. */
  unmet?: string;
}

export interface ThresholdAssessment {
  confusion: Confusion;
  /** The distinct patients in each rate's denominator; or, if they have weights, as many as those are worth. */
  patients: Record<RateName, number>;
  netBenefitVariance: number;
}

/** Numbers in fixed places, so that the assessments of several repeats can be averaged part by part. */
export interface Assessment {
  rows: number;
  events: number;
  /** The share with the event, allowing for any who were lost. */
  prevalence: number;
  /** The patients, counted only until they are enough to be shown. */
  headcount: number;
  /** How many of those events the risks expected; NaN if there are no risks. */
  expected: number;
  /** Risks at the clipping limits, and those of them that were wrong. */
  certain: { risks: number; wrong: number };
  measures: Measures<Measured>;
  hosmerLemeshow: ChiSquareTest & Pick<Measured, "unmet">;
  thresholds: ThresholdAssessment[];
  alwaysFlag?: SignCounts & { thresholds: ThresholdAssessment[] };
  curves: Partial<Curves>;
}

export interface Differences {
  rows: number;
  events: number;
  measures: Partial<Measures<Measured>> & { auc: Measured };
  thresholds: { netBenefit: Measured; ppv: Measured }[];
}

const unmetFor = (unmet?: string): Measured => ({ value: Number.NaN, variance: Number.NaN, unmet });
const NEEDS_EQUAL_WEIGHTS = "It does not allow for follow-up that ends before the horizon.";

/** One model's predictions for patients who all have one, measured alone or against another's. */
export class Assessor {
  private readonly influences = new Map<MeasureName, Float64Array>();
  private foldScores?: Scored[];

  constructor(
    readonly scored: Scored,
    private readonly predictions: Predictions,
    private readonly judged: RowFacts,
  ) {}

  get headcount(): number {
    return headcountWhere(this.scored.risk.length, () => true, this.judged.patients);
  }

  /** For a rank measure in cross-validation: its pooled value, and its value in each fold if all of them have one. */
  acrossFolds(name: MeasureName): { pooled: number; values: number[] } | undefined {
    const [{ folds, ranksTogether }, { scored }] = [this.judged, this];
    if (!folds || ranksTogether || scored.measure(name).needs !== "order") return undefined;
    this.foldScores ??= [...new Set(folds)].map((fold) =>
      scored.at(indicesWhere(folds.length, (row) => folds[row] === fold)),
    );
    const values = this.foldScores.map((each) => each.value(name));
    return { pooled: scored.value(name), values: values.every(Number.isFinite) ? values : [] };
  }

  assess(isApparent: boolean, decisionThresholds: number[]): Assessment {
    const { scored } = this;
    const [{ event, risk }, { patients, signs }] = [scored, this.judged];
    const deciles = scored.has("risk") ? decileGroups(scored) : undefined;
    const atThresholds = (risks: Float64Array): ThresholdAssessment[] =>
      this.predictions.thresholds.map((_, rule) => this.assessThreshold(rule, risks));
    const certain = indicesWhere(deciles ? risk.length : 0, (row) => Math.min(risk[row], 1 - risk[row]) < RISK_CLIP);
    return {
      rows: risk.length,
      events: scored.events,
      prevalence: scored.prevalence,
      headcount: this.headcount,
      expected: deciles ? scored.expected : Number.NaN,
      measures: byMeasure(scored.namesWith(), (name) => this.unmet(name) ?? this.measured(name)),
      certain: {
        risks: certain.length,
        wrong: certain.filter((row) => Math.round(risk[row]) !== event[row] && scored.truth.weight?.[row] !== 0).length,
      },
      hosmerLemeshow:
        deciles && !scored.truth.weight
          ? hosmerLemeshow(deciles, isApparent && !this.predictions.isGiven)
          : {
              chiSquare: Number.NaN,
              df: Number.NaN,
              p: Number.NaN,
              unmet: scored.lacking("risk") ?? NEEDS_EQUAL_WEIGHTS,
            },
      thresholds: deciles ? atThresholds(risk) : [],
      alwaysFlag: deciles &&
        signs && { ...countSigns(signs, event), thresholds: atThresholds(overridden(risk, signs)) },
      curves: curvesOf(scored, deciles, decisionThresholds, patients),
    };
  }

  /** This model less another that was judged on the same rows. For the AUC this is DeLong's paired test. */
  minus(other: Assessor): Differences {
    const less = (a: Float64Array, b: Float64Array): Float64Array => a.map((value, row) => value - b[row]);
    return {
      rows: this.scored.risk.length,
      events: this.scored.events,
      measures: byMeasure(
        this.scored.namesWith(({ comparedBy }) => comparedBy),
        (name) =>
          this.unmet(name) ??
          other.unmet(name) ?? {
            value: this.value(name) - other.value(name),
            variance: influenceVariance(less(this.influence(name), other.influence(name)), this.judged.patients),
          },
      ),
      thresholds: (this.scored.has("risk") && other.scored.has("risk") ? this.predictions.thresholds : []).map(
        (_, rule) => {
          const [own, others] = [this.atThreshold(rule), other.atThreshold(rule)];
          const differenceIn = (part: "netBenefit" | "ppv"): Measured => ({
            value: own[part].value - others[part].value,
            variance: influenceVariance(less(own[part].influence, others[part].influence), this.judged.patients),
          });
          return { netBenefit: differenceIn("netBenefit"), ppv: differenceIn("ppv") };
        },
      ),
    };
  }

  private unmet(name: MeasureName): Measured | undefined {
    const reason = this.scored.lacking(this.scored.measure(name).needs);
    return reason === undefined ? undefined : unmetFor(reason);
  }

  private measured(name: MeasureName): Measured {
    const [{ patients }, { scored }] = [this.judged, this];
    const variance = patients || scored.weights ? undefined : scored.measure(name).modelVariance?.(scored);
    const value = this.value(name);
    if (Number.isNaN(value)) return unmetFor(scored.measure(name).otherwise);
    return { value, variance: variance ?? influenceVariance(scored.influence(name), patients) };
  }

  private value(name: MeasureName): number {
    const folds = this.acrossFolds(name);
    if (!folds) return this.scored.value(name);
    return folds.values.length > 0 ? mean(folds.values) : folds.pooled;
  }

  /** Kept, since each of its pairs asks for it. */
  private influence(name: MeasureName): Float64Array {
    const influence = this.influences.get(name) ?? this.scored.influence(name);
    this.influences.set(name, influence);
    return influence;
  }

  /** Who is flagged under a rule, and the net benefit and positive predictive value with each row's influence on them. */
  private atThreshold(rule: number, risks = this.scored.risk) {
    const [thresholds, { folds }] = [this.predictions.thresholds[rule], this.judged];
    const flagged = new Uint8Array(risks.length);
    for (let row = 0; row < risks.length; row++) flagged[row] = +(risks[row] >= thresholds[folds ? folds[row] : 0]);
    const scored = this.scored.apart(flagged);
    const { event, weights } = scored;
    const confusion = confusionAmong(flagged, event, weights);
    const cellOf = (row: number): keyof Confusion => CELLS[2 * flagged[row] + event[row]];

    // Whoever flags it, a false alarm is priced at the median threshold.
    const harm = exchangeRate(quantiles(thresholds, [0.5])[0]);
    const benefits = risks.map((_, row) => flagged[row] && (event[row] || -harm));
    const [total, ppv] = [confusion.tp + confusion.fp, rateOf("ppv", confusion)];
    return {
      scored,
      confusion,
      cellOf,
      netBenefit: {
        value: scored.meanOf(benefits),
        influence: scored.weighedInfluence(scored.influenceOnMean(benefits)),
      },
      get ppv() {
        const terms = risks.map((_, row) => flagged[row] && (event[row] - ppv) / total);
        return { value: ppv, influence: scored.weighedInfluence(terms) };
      },
    };
  }

  private assessThreshold(rule: number, risks: Float64Array): ThresholdAssessment {
    const [{ scored, confusion, cellOf, netBenefit }, { patients }] = [this.atThreshold(rule, risks), this.judged];
    const patientsIn = (cells: readonly (keyof Confusion)[], rate: string): number => {
      const isAmong = (row: number): boolean => cells.includes(cellOf(row));
      // Who is flagged is known of everyone.
      const isCensored = rate !== "flagged";
      const rows = countIn(confusion, cells) / (isCensored ? scored.designEffect(isAmong) : 1);
      const owners = patients?.filter((_, row) => isAmong(row) && !(isCensored && scored.truth.weight?.[row] === 0));
      return owners?.length ? (rows / owners.length) * new Set(owners).size : rows;
    };
    return {
      confusion,
      patients: mapValues(RATES, ([, among], rate) => patientsIn(among, rate)) as Record<RateName, number>,
      netBenefitVariance: influenceVariance(netBenefit.influence, patients),
    };
  }
}
