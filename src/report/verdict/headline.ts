import { counted, listed } from "../../base/words.ts";
import type { Grade } from "../../deploy/bedside-facts.ts";
import { withinWords } from "../../outcomes/kind.ts";
import { type DesignName, isUnfair } from "../../study/results/designs.ts";
import type { Results } from "../../study/results/results.ts";
import {
  type Fault,
  isDoubted,
  LIMITS,
  type Ranking,
  standingIn,
  type Verdict,
  verdictOn,
} from "../../study/results/verdict.ts";
import { joined, type Tone } from "../document.ts";
import { percent } from "../format.ts";
import { columnList, modelLabel } from "../wording.ts";
import { rivalsOf } from "./rivals.ts";

export const GRADES: Record<Grade, { word: string; tone: Tone }> = {
  useless: { word: "Useless", tone: "bad" },
  unvalidated: { word: "Not validated", tone: "bad" },
  unproven: { word: "Unproven", tone: "bad" },
  suspect: { word: "Likely leak", tone: "bad" },
  weak: { word: "Weak", tone: "doubtful" },
  ranksOnly: { word: "For ranking only", tone: "doubtful" },
  miscalibrated: { word: "Needs recalibration", tone: "doubtful" },
  noBenefit: { word: "No benefit shown", tone: "doubtful" },
  uneven: { word: "Uneven", tone: "doubtful" },
  provisional: { word: "Provisional", tone: "doubtful" },
  uncertain: { word: "Promising but uncertain", tone: "doubtful" },
  promising: { word: "Promising", tone: "good" },
  heldUp: { word: "Held up in other patients", tone: "good" },
};

const RANKING_WORDS: Record<Ranking, string> = {
  unknown: "could not be measured",
  chance: "ranks patients no better than chance",
  barely: "ranks patients barely better than chance",
  unproven: "has not been shown to rank patients better than chance",
  weak: "ranks patients poorly",
  moderate: "ranks patients moderately well",
  good: "ranks patients well",
  excellent: "ranks patients very well",
};

const FAULT_WORDS: Record<Fault, string> = {
  tooLow: "too low",
  tooHigh: "too high",
  tooExtreme: "too extreme",
  tooTimid: "too near the average",
  strays: "wrong over part of their range",
};

export const faultWords = (faults: readonly Fault[], own: Partial<typeof FAULT_WORDS> = {}): string =>
  listed(faults.map((fault) => own[fault] ?? FAULT_WORDS[fault]));

export function doubtWords({ hasEnough, stability, calibration }: Verdict): string {
  if (!hasEnough.toDevelop) return "it was made from too few patients";
  if (stability === "unstable" || stability === "failing") return "it is unstable";
  if (!hasEnough.toValidate) return "it was tested on too few events to be sure";
  return calibration === "good" ? "its risks are right only on average" : "its risks are not yet shown to be right";
}

function restOf(verdict: Verdict): string {
  const { grade, ranking, faults, benefit, sitesVary, found } = verdict;
  if (grade === "suspect")
    return `ranks patients so well${(found.auc.estimate ?? 0) < LIMITS.suspectAuc ? " in cross-validation" : ""} that a predictor may give the outcome away. Do not use it until you have checked when each is recorded.`;
  const uselessToo =
    benefit.length === 0
      ? ", and does no better than treating all or none"
      : ", and its risks are no better than one risk for everyone";
  const endings: Record<Exclude<Grade, "unvalidated" | "suspect">, string> = {
    useless: `${ranking === "chance" || ranking === "barely" ? "" : uselessToo}. Do not use it.`,
    unproven: ". Do not use it on this evidence.",
    weak: faults.length > 0 ? `, and its risks are ${faultWords(faults)}.` : ", though better than chance.",
    ranksOnly: ", but its points are not risks.",
    miscalibrated: `, but its risks are ${faultWords(faults)}.`,
    noBenefit: ", but did no better than treating all or none at the thresholds examined.",
    uneven: sitesVary
      ? ", but its risks may be far wrong at a new site."
      : `, but does not hold ${verdict.troubles.every(({ horizon }) => horizon !== undefined) ? "at every horizon" : "in every group"}.`,
    provisional: `${isDoubted(verdict) ? `, but ${doubtWords(verdict)}` : ""}.`,
    uncertain: `, but ${doubtWords(verdict)}.`,
    promising: " and its risks match what happened, but it has not been tested on other data.",
    heldUp: ", and its risks match what happened.",
  };
  return grade === "unvalidated"
    ? "was judged on patients whom it learned from, which flatters it. Do not use it yet."
    : `${RANKING_WORDS[ranking]}${endings[grade]}`;
}

/** The existing score that clearly beats a model, if one does. */
function betterScore(results: Results, verdict: Verdict): string | undefined {
  const { existing } = rivalsOf(results, verdict);
  return existing && standingIn(existing) === "worse" ? existing.b : undefined;
}

export function toneOf(results: Results, verdict: Verdict): Tone {
  const { tone } = GRADES[verdict.grade];
  return tone === "good" && betterScore(results, verdict) ? "doubtful" : tone;
}

const MOST_BENDS_NAMED = 3;

/** The verdict on a model in a few sentences. */
export function headlineOf(results: Results, name = results.mainModel): string {
  const verdict = verdictOn(results, name);
  const subject = Object.keys(results.models).length > 1 ? `the model “${modelLabel(results, name)}”` : "the model";
  if (!verdict) return `${GRADES.unproven.word}: ${subject} gave no patient a prediction.`;
  const existing = betterScore(results, verdict);
  const open = verdict.doubts.filter(({ flaw }) => !flaw);
  return joined(
    `${GRADES[verdict.grade].word}: ${subject} ${restOf(verdict)}`,
    verdict.grade !== "suspect" &&
      verdict.bends.length > 0 &&
      `A straight line misses a clear bend in ${columnList(results, verdict.bends, MOST_BENDS_NAMED)}.`,
    ...verdict.doubts.map(({ flaw }) => flaw),
    verdict.grade !== "useless" && open.length > 0 && `Still to be answered: ${open.map(({ ask }) => ask).join(" ")}`,
    existing && `The existing score “${modelLabel(results, existing)}” ranks them better.`,
  );
}

const TESTED: Record<DesignName, string> = {
  apparent: "on its own",
  bootstrap: "by the bootstrap, on",
  crossValidation: "by cross-validation, on",
  holdout: "on a holdout of",
  allRows: "on all",
  clusters: "by leaving out each site in turn, on",
  external: "on external data:",
};

/** What a verdict rests on. */
export function basisOf(
  { cohort, headcounts, outcome }: Results,
  { design, found, isValidated, tested }: Verdict,
): string {
  // Results that were stored without headcounts know only that some patients repeat.
  const noun = headcounts || cohort.patients === cohort.rows ? "patient" : "row";
  const patients = `${counted(tested.patients, noun)}${tested.patients < found.rows ? ` in ${counted(found.rows, "row")}` : ""}`;
  const coded = `${outcome.column} = ${outcome.event}`;
  return joined(
    `${isValidated ? "In its most demanding test, it was judged" : "Judged"} ${TESTED[design]} ${patients}, of whom ${counted(tested.withEvent, "had", "had")} the event${withinWords(outcome)}: ${outcome.label === outcome.column ? coded : `${outcome.label} (${coded})`}.`,
    found.observedRisk !== undefined &&
      `Allowing for those who were followed for less, that is a risk of ${percent(found.observedRisk)}.`,
    isUnfair({ isValidated, design }) && "Some or all of them also helped to make the model.",
  );
}
