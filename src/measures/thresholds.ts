import * as z from "zod";
import { countAtLeast } from "../base/arrays.ts";
import type { Weights } from "../kernels/vector.ts";
import { before, type Tally } from "./tally.ts";

export const share = z.number().gt(0).lt(1);

export const thresholdRule = z.union([
  share,
  z.enum(["youden", "prevalence"]),
  z.strictObject({ sensitivity: z.number().gt(0).max(1) }),
  z.strictObject({ flag: share }),
]);

/** A fixed risk, or a way to find one from training rows. High risk is always risk ≥ threshold. */
export type ThresholdRule = z.infer<typeof thresholdRule>;

export function needsRisks(rule: ThresholdRule): boolean {
  return typeof rule !== "number" && rule !== "prevalence";
}

/** @param tallyOf - The training rows' risks; asked for only if the rule needs them. */
export function findThreshold(rule: ThresholdRule, prevalence: number, tallyOf: () => Tally): number {
  if (typeof rule === "number") return rule;
  if (rule === "prevalence") return prevalence;
  const { risk, events, nonEvents, totalEvents, totalNonEvents } = tallyOf();
  if (rule === "youden") {
    // Whole numbers, so that a tie is exact and goes to the highest threshold.
    const index = (g: number): number => events[g] * totalNonEvents - nonEvents[g] * totalEvents;
    let best = 0;
    for (let g = 1; g < risk.length; g++) if (index(g) > index(best)) best = g;
    return risk[best];
  }
  if ("sensitivity" in rule) return risk[events.findIndex((caught) => caught >= rule.sensitivity * totalEvents - 1e-9)];
  const capacity = rule.flag * (totalEvents + totalNonEvents) + 1e-9;
  return risk[
    Math.max(
      0,
      events.findLastIndex((caught, g) => caught + nonEvents[g] <= capacity),
    )
  ];
}

export interface Confusion {
  tp: number;
  fp: number;
  tn: number;
  fn: number;
}

export function confusionAt(tally: Tally, threshold: number): Confusion {
  const flagged = countAtLeast(tally.risk, threshold);
  const tp = before(tally.events, flagged);
  const fp = before(tally.nonEvents, flagged);
  return { tp, fp, tn: tally.totalNonEvents - fp, fn: tally.totalEvents - tp };
}

/** By twice whether a row is flagged, plus its outcome. */
export const CELLS = ["tn", "fn", "fp", "tp"] as const;

export function confusionAmong(flagged: Uint8Array, event: Uint8Array, weights?: Weights): Confusion {
  const cells = new Float64Array(CELLS.length);
  for (let row = 0; row < event.length; row++) cells[2 * flagged[row] + event[row]] += weights ? weights[row] : 1;
  const [tn, fn, fp, tp] = cells;
  return { tp, fp, tn, fn };
}

/** Each rate as the cells that it counts, and the cells that it counts them among. */
export const RATES = {
  sensitivity: [["tp"], ["tp", "fn"]],
  specificity: [["tn"], ["tn", "fp"]],
  ppv: [["tp"], ["tp", "fp"]],
  npv: [["tn"], ["tn", "fn"]],
  accuracy: [
    ["tp", "tn"],
    ["tp", "fp", "tn", "fn"],
  ],
  flagged: [
    ["tp", "fp"],
    ["tp", "fp", "tn", "fn"],
  ],
} as const;

export type RateName = keyof typeof RATES;

export const RATE_NAMES = Object.keys(RATES) as RateName[];

export const countIn = (confusion: Confusion, cells: readonly (keyof Confusion)[]): number =>
  cells.reduce((sum, cell) => sum + confusion[cell], 0);

export const rateOf = (name: RateName, confusion: Confusion): number =>
  countIn(confusion, RATES[name][0]) / countIn(confusion, RATES[name][1]);

/** How many true positives one false positive cancels (Vickers and Elkin 2006). */
export const exchangeRate = (threshold: number): number => threshold / (1 - threshold);

/** True positives less weighted false positives, per patient. */
export function netBenefit({ tp, fp, tn, fn }: Confusion, threshold: number): number {
  return (tp - (fp > 0 ? fp * exchangeRate(threshold) : 0)) / (tp + fp + tn + fn);
}
