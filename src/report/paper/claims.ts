import { groupBy, sum } from "../../base/arrays.ts";
import { durationText } from "../../base/durations.ts";
import { counted, grouped, listed } from "../../base/words.ts";
import type { Estimate } from "../../stats/intervals.ts";
import type { DesignName } from "../../study/results/designs.ts";
import { DESIGNS, isOnTrainingRows, isUnfair } from "../../study/results/designs.ts";
import type { Results } from "../../study/results/results.ts";
import type { Fault, Verdict } from "../../study/results/verdict.ts";
import { filesApart, verdictOn } from "../../study/results/verdict.ts";
import type { Sentence } from "../document.ts";
import { joined, said } from "../document.ts";
import { capitalised, estimateText, fixed, percent, percentEstimateText, rangeText, roundPercent } from "../format.ts";
import { spaced } from "../rule-words.ts";
import { atNewSite } from "../sections/key-measures.ts";
import { cardBeside } from "../sections/scorecard.ts";
import { mainInSubgroups } from "../sections/subgroups.ts";
import { faultWords } from "../verdict/headline.ts";
import { leadThreshold } from "../verdict/hundred.ts";
import { modelPhrase } from "../wording.ts";
import { DESIGN_PROSE, testedApart } from "./design-words.ts";
import { mainPhrase, oneOfEachSource, predictorsUsed } from "./names.ts";

// How each model performed, in a paper's sentences. The abstract, the Results and the Discussion all draw on these.

const SUBGROUP = /(?<=the subgroup ).+/;

export const faultsInProse = (faults: readonly Fault[]): string =>
  faultWords(faults, { tooTimid: "not extreme enough" });

const withCi = (found: Estimate, decimals: number): string => estimateText(found, decimals).replace("(", "(95% CI ");

/** Where there are several horizons, a sentence about another may have come just before. */
export const atMainHorizon = ({ outcome: { horizons = [], unit } }: Results): string =>
  horizons.length > 1 ? ` at ${durationText(horizons[0], unit)}` : "";

/** Such as "an AUC at 5 years" or "a mean AUC". */
function aucWords({ outcome }: Results, design: DesignName): string {
  const at = outcome.horizons ? ` at ${durationText(outcome.horizons[0], outcome.unit)}` : "";
  return `${design === "clusters" ? "a mean" : "an"} AUC${at}`;
}

/** Those of a test's patients who had helped to make the model, with `whom` as the words for them all. */
export function seenWords({ external }: Results, design: DesignName, whom: string): string {
  const shared = design === "external" ? sum(external.map(({ overlap }) => overlap?.identical ?? 0)) : 0;
  return `${shared > 0 ? `at least ${grouped(shared)} of ${whom} seem to have` : `some or all of ${whom} had`} helped to make`;
}

/** Words for faults that the external cohorts have together, but not each of them. */
export function pooledOnlyWords(results: Results, { design, faults, troubles }: Verdict): string {
  const files = filesApart(results, design).map(({ name }) => name);
  const alone = files.filter((name) =>
    troubles.some((each) => each.place === name && faults.every((fault) => each.faults.includes(fault))),
  );
  if (faults.length === 0 || alone.length === files.length) return "";
  return ` over all cohorts together${alone.length > 0 ? `, though clearly so only in ${listed(alone, "and", 3)}` : ""}`;
}

export function rankingClaim(results: Results, { design, found, isValidated }: Verdict): string {
  const opening = `${capitalised(DESIGN_PROSE[design].phrase)}, `;
  if (found.auc.estimate === null) return `${opening}the AUC of ${mainPhrase(results)} could not be estimated.`;
  const seen = isUnfair({ isValidated, design }) ? `, but ${seenWords(results, design, "these records")} it` : "";
  return `${opening}${mainPhrase(results)} had ${aucWords(results, design)} of ${withCi(found.auc, 3)}${seen}.`;
}

/** How far the sites' observed events were from those expected, and how far a new site's could be. */
export function siteRangeClaim({ found }: Verdict): Sentence {
  const ratios = (found.sites ?? []).flatMap(({ observedExpected }) => observedExpected.estimate ?? []);
  if (ratios.length < 2) return false;
  const seen = rangeText({ lower: Math.min(...ratios), upper: Math.max(...ratios) }, 2);
  const beyond = atNewSite(found, "observedExpected");
  return `The ratio of observed to expected events ranged from ${seen} across the sites${beyond && `, and at a new site could be ${beyond} (95% prediction interval)`}.`;
}

export function calibrationClaim(results: Results, verdict: Verdict): Sentence {
  const { found, design, faults } = verdict;
  const { observedExpected: ratio, calibrationSlope: slope } = found;
  if (ratio.estimate === null || isOnTrainingRows(design)) return false;
  const mean = design === "clusters" ? "mean " : "";
  const beyond = atNewSite(found, "calibrationSlope");
  const slopeText = `${estimateText(slope, 2)}${beyond && `; at a new site the slope could be ${beyond}`}`;
  return joined(
    `The ${mean}ratio of observed to expected events was ${estimateText(ratio, 2)}${slope.estimate === null ? "" : ` and the ${mean}calibration slope ${slopeText}`}.`,
    faults.length > 0 && `The predicted risks were ${faultsInProse(faults)}${pooledOnlyWords(results, verdict)}.`,
  );
}

type Trouble = Verdict["troubles"][number];

const SHOWN_BY: Partial<Record<Fault, ["observedExpected" | "calibrationSlope", string]>> = {
  tooLow: ["observedExpected", "ratio"],
  tooHigh: ["observedExpected", "ratio"],
  tooExtreme: ["calibrationSlope", "slope"],
  tooTimid: ["calibrationSlope", "slope"],
};

const figureWords = (name: string, found: Estimate, decimals: number): string =>
  `${name} ${fixed(found.estimate, decimals)}${found.lower === null ? "" : `, ${rangeText(found, decimals)}`}`;

const faultFigures = (found: Trouble["found"], faults: readonly Fault[]): string[] =>
  faults.flatMap((fault) => {
    const shown = SHOWN_BY[fault];
    return shown ? figureWords(shown[1], found[shown[0]], 2) : [];
  });

/** Such as "the predicted risks were too low at 2 years", for each way in which it failed somewhere and not over all. */
export function failures(
  results: Results,
  { troubles, grade, design, found, faults: overall }: Verdict,
  withFigures = false,
): string[] {
  const placeWords = ({ place, horizon }: Trouble): string =>
    horizon === undefined
      ? `in ${place.replace(SUBGROUP, (group) => `“${spaced(group)}”`)}`
      : `at ${durationText(horizon, results.outcome.unit)}`;
  const where = (some: Trouble[], figuresOf: (trouble: Trouble) => string[]): string =>
    listed(
      some.map((each) => {
        const figures = withFigures ? figuresOf(each).join("; ") : "";
        return joined(placeWords(each), figures && `(${figures})`);
      }),
      "and",
      3,
    ) + (design === "clusters" && some.some(({ place }) => SUBGROUP.test(place)) ? ", with all sites together" : "");
  const ownFaults = ({ faults }: Trouble): Fault[] => faults.filter((fault) => !overall.includes(fault));
  const calibration = (trouble: Trouble): string[] => faultFigures(trouble.found, ownFaults(trouble));
  const byFault = groupBy(troubles, (trouble) => faultsInProse(ownFaults(trouble)));
  const blind = grade === "useless" ? [] : troubles.filter(({ ranksByChance }) => ranksByChance);
  // Any faults over all have just been given, unless the sites' range took their place.
  const subject =
    overall.length === 0 ? "the predicted risks were" : found.sites ? "the risks were also" : "they were also";
  return said(
    ...[...byFault].map(([words, some]) => words !== "" && `${subject} ${words} ${where(some, calibration)}`),
    blind.length > 0 &&
      `the model discriminated little better than chance ${where(blind, (each) => [figureWords("AUC", each.found.auc, 3)])}`,
  );
}

/** Where it failed, though it may hold over all. */
export function troubleClaim(results: Results, main: Verdict, withFigures = true): Sentence {
  const all = failures(results, main, withFigures);
  return all.length > 0 && `${capitalised(all.join("; "))}.`;
}

/** However small a subgroup is, its interval may show that the model misses its events. */
export function missedClaims(results: Results): string[] {
  const { thresholds = [], subgroups = {} } = mainInSubgroups(results)?.found ?? {};
  const place = leadThreshold(results, thresholds);
  const at = thresholds.at(place);
  return Object.entries(subgroups).flatMap(([group, { inside }]) => {
    const [own, all] = [inside.thresholds.at(place)?.sensitivity, at?.sensitivity.estimate];
    return at && own?.upper != null && own.upper < (all ?? 0)
      ? `At a threshold of ${roundPercent(at.threshold)}, sensitivity in the subgroup “${spaced(group)}” was ${percentEstimateText(own)}, against ${percent(all)} overall.`
      : [];
  });
}

/** A score that learned nothing is tested on everyone, which its updates cannot be. Each has its own test. */
export function updateClaims(results: Results, main: Verdict): Sentence[] {
  return testedApart(results, main.design).map(({ name, design, found, isValidated }) => {
    const { auc, observedExpected: ratio, calibrationSlope: slope } = found;
    const figures = said(
      `${aucWords(results, design)} of ${estimateText(auc, 3)}`,
      ratio.estimate !== null && `a ratio of observed to expected events of ${estimateText(ratio, 2)}`,
      slope.estimate !== null && `a calibration slope of ${estimateText(slope, 2)}`,
    );
    return (
      isValidated &&
      results.models[name].update &&
      auc.estimate !== null &&
      `${capitalised(DESIGN_PROSE[design].phrase)}, ${modelPhrase(results, name)} had ${listed(figures)}.`
    );
  });
}

/** A model from elsewhere may rank as well as any and still give wrong risks. */
export function rivalFaultClaims(results: Results, main: Verdict): Sentence[] {
  return oneOfEachSource(results).map((name) => {
    const rival = name === main.name ? undefined : verdictOn(results, name, main.design);
    if (!rival || rival.faults.length === 0) return false;
    const figures = faultFigures(rival.found, rival.faults).join("; ");
    return `The risks from ${modelPhrase(results, name)} were ${joined(faultsInProse(rival.faults), figures && `(${figures})`)}.`;
  });
}

/** The card beside the main model, in the same test. */
export function cardClaim(results: Results, { design }: Verdict): Sentence {
  const name = cardBeside(results);
  const card = name === undefined ? undefined : verdictOn(results, name, design);
  if (!card || card.found.auc.estimate === null) return false;
  const items = counted(predictorsUsed(results.models[card.name]).length, "item");
  const beyond = atNewSite(card.found, "observedExpected");
  const calibration =
    card.sitesVary && beyond
      ? `; at a new site its ratio of observed to expected events could be ${beyond}`
      : card.faults.length > 0
        ? `; its risks were ${faultsInProse(card.faults)}`
        : "";
  const subject =
    DESIGNS[design].rows === "refit" ? `A points card (${items} in its final form)` : `A points card of ${items}`;
  return `${subject} had ${aucWords(results, design)} of ${estimateText(card.found.auc, 3)}${calibration}.`;
}
