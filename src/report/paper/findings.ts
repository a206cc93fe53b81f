import { groupBy, sum } from "../../base/arrays.ts";
import { durationText } from "../../base/durations.ts";
import { toDecimals } from "../../base/rounding.ts";
import { counted, grouped, listed } from "../../base/words.ts";
import type { MeasureResult, Performance, ThresholdResult } from "../../measures/performance.ts";
import type { Estimate } from "../../stats/intervals.ts";
import { designsOf, overlaps } from "../../study/results/designs.ts";
import { columnWords } from "../../study/results/labels.ts";
import type { Results } from "../../study/results/results.ts";
import type { Verdict } from "../../study/results/verdict.ts";
import { helpsAt, treatAllAt, verdictOn } from "../../study/results/verdict.ts";
import { eventRate } from "../../validation/counts.ts";
import type { Paragraph, Section } from "../document.ts";
import { said } from "../document.ts";
import { seriesOf } from "../figures/plot.ts";
import { capitalised, estimateText, fixed, percent, percentEstimateText, roundPercent } from "../format.ts";
import type { Places } from "../places.ts";
import { spaced } from "../rule-words.ts";
import { differenceCaveat } from "../sections/comparisons.ts";
import { differencesSentence, likenessOf } from "../sections/external.ts";
import { medianSentence, ownMedianSentence } from "../sections/follow-up.ts";
import { atNewSite } from "../sections/key-measures.ts";
import { eligibleRows, missingShares } from "../sections/missing.ts";
import { cardBeside } from "../sections/scorecard.ts";
import { mainInSubgroups, smallSubgroups } from "../sections/subgroups.ts";
import { failsAt } from "../sections/thresholds.ts";
import { changesText } from "../sections/variants.ts";
import { leadThreshold } from "../verdict/hundred.ts";
import { modelPhrase, ownCohorts, pairsWith, unitOfCount } from "../wording.ts";
import { authorsPart, prose } from "./author.ts";
import { benefitClaim } from "./benefit-claims.ts";
import {
  atMainHorizon,
  calibrationClaim,
  cardClaim,
  missedClaims,
  rankingClaim,
  rivalFaultClaims,
  siteRangeClaim,
  troubleClaim,
  updateClaims,
} from "./claims.ts";
import { cohortWords, predictorWord, testedWords, withoutOutcome } from "./cohort-words.ts";
import { comparisonClaim, otherTestClaims, rivalsClaim } from "./comparison-claims.ts";
import { DESIGN_PROSE, lesserTests } from "./design-words.ts";
import { finalModel } from "./final-model.ts";
import { thresholdRuleWords } from "./methods.ts";
import { countWords, mainPhrase, oneOfEachSource } from "./names.ts";

const MOST_NAMED = 3;
const MOST_COMPARED = 6;

type Part = (results: Results, places: Places, main: Verdict) => Paragraph[];

const mainFindings: Part = (results, _, main) => {
  const siteRange = siteRangeClaim(main);
  return prose(
    rankingClaim(results, main),
    siteRange,
    (!siteRange || main.faults.length > 0) && calibrationClaim(results, main),
    troubleClaim(results, main),
    rivalsClaim(results, main),
    cardClaim(results, main),
    ...otherTestClaims(results, main),
    ...updateClaims(results, main),
  );
};

function participants(results: Results, places: Places): Paragraph[] {
  const { cohort, missing } = results;
  const eligible = eligibleRows(results);
  const [excluded, lost] = [cohort.flow[0].rows - cohort.rows, withoutOutcome(results)];
  const among = `${percent(missing.any.missing.rows / eligible)} of ${eligible > cohort.rows ? `the ${grouped(eligible)} otherwise eligible ` : ""}${ownCohorts(results)}${unitOfCount(results)}s`;
  const counts = places.see("missing values", "missing by site");
  return [
    ...authorsPart(results, "Participants"),
    ...prose(
      excluded > 0 &&
        `Of ${counted(cohort.flow[0].rows, "record")}, we excluded ${grouped(excluded)}${places.see("flow")}${lost > 0 ? `, ${lost < excluded ? `${grouped(lost)} of them` : "in each case"} for lack of a usable outcome` : ""}.`,
      `We studied ${cohortWords(results, cohort, cohort.patients)}.`,
      ...testedWords(results),
      `The patients are described in ${listed(places.labels("patients", "patients by cohort", "patients by site"))}${excluded === 0 && cohort.holdout ? `, and ${results.external.length > 0 ? "the split of the development data" : "their flow"} in ${places.labels("flow")}` : ""}.`,
      ownMedianSentence(results),
      ...results.external.map(({ name, followUp }, _, all) =>
        medianSentence(followUp, results.outcome, ` in ${all.length > 1 ? name : "the external cohort"}`),
      ),
      missing.columns.length > 1 &&
        `At least one ${predictorWord(results)} was missing in ${among}${counts}, most often ${missingShares(results, missing.columns.slice(0, MOST_NAMED))}.`,
      missing.columns.length === 1 &&
        `The only incomplete ${predictorWord(results)} was ${columnWords(results, missing.columns[0].name)}, which was missing in ${among}${counts}.`,
    ),
  ];
}

const performance: Part = (results, places, main) => {
  const { name, design, found, faults } = main;
  const model = results.models[name];
  const others = lesserTests(results)
    .filter((each) => each.found.auc.estimate !== null)
    .map((each) => `${estimateText(each.found.auc, 3)} ${DESIGN_PROSE[each.design].phrase}`);
  const resamples = Object.values(model.performance).flatMap((one) => one.resamples ?? []);
  const [failed, total] = seriesOf(resamples, "failed", "total").map(sum);
  const horizons = (model.otherHorizons ?? []).map(({ horizon, performance: own }) => {
    const there = own[design];
    return (
      there?.auc.estimate != null &&
      `At ${durationText(horizon, results.outcome.unit)}, ${DESIGN_PROSE[design].phrase}, the AUC was ${estimateText(there.auc, 3)} and the ratio of observed to expected events ${estimateText(there.observedExpected, 2)}${places.see(`horizons ${design}`)}.`
    );
  });
  const unscored = oneOfEachSource(results).map((other) => {
    const own = results.models[other].coverage?.unscored ?? 0;
    const external = sum(results.external.map((file) => file.rows - (file.performance[other]?.rows ?? file.rows)));
    const counts = said(
      own > 0 && counted(own, `${ownCohorts(results)}${unitOfCount(results)}`),
      external > 0 && counted(external, `external ${unitOfCount(results)}`),
    );
    return (
      counts.length > 0 &&
      `${capitalised(modelPhrase(results, other))} could not be computed for ${listed(counts)}, who were left out of its results.`
    );
  });
  const [curves] = places.labels(`performance curves ${design}`);
  const groups = places.labels(...designsOf(results, name).map((each) => `risk groups ${each}`));
  return prose(
    `${places.labels("performance")} gives the performance of ${Object.keys(results.models).length > 1 ? "each model" : "the model"}${curves ? `, and ${curves} the curves` : ""}.`,
    siteRangeClaim(main) && faults.length === 0 && calibrationClaim(results, main),
    found.brier.estimate !== null &&
      `The main model's Brier score ${design === "clusters" ? "in all the left-out patients together" : DESIGN_PROSE[design].phrase} was ${estimateText(found.brier, 3)}.`,
    found.concordance?.estimate != null && `Its concordance index was ${estimateText(found.concordance, 3)}.`,
    ...horizons,
    others.length > 0 &&
      (design === "clusters"
        ? `Over all patients, rather than as a mean over sites, the main model's AUC${atMainHorizon(results)} was ${listed(others)}.`
        : `The main model's AUC${atMainHorizon(results)} was ${fixed(found.auc.estimate, 3)} ${DESIGN_PROSE[design].phrase}, against ${listed(others)}.`),
    model.forest &&
      main.isValidated &&
      "A forest largely reproduces the outcomes of its training patients, so its apparent performance says little.",
    model.search &&
      total > 0 &&
      "The choice among candidates was repeated in each resample, so the resampled figures describe that procedure and not one model.",
    groups.length > 0 && `${groups[0]} shows the outcome over time, by predicted risk.`,
    ...unscored,
    failed > 0 &&
      `The main model could not be fitted in ${grouped(failed)} of ${counted(total, "resample")}${places.see("resample problems")}.`,
  );
};

const sites: Part = (results, places, { name }) => {
  const found = results.models[name].performance.clusters;
  if (!found?.sites) return [];
  const ends = (
    figureOf: (site: Omit<Performance, "curves">) => number | null,
    write: (value: number) => string,
  ): string | false => {
    const known = (found.sites ?? [])
      .flatMap((site) => {
        const value = figureOf(site);
        return value === null ? [] : { value, site: site.name };
      })
      .sort((a, b) => a.value - b.value);
    return (
      known.length > 1 &&
      [known[0], known[known.length - 1]].map(({ value, site }) => `${write(value)} in ${site}`).join(" to ")
    );
  };
  const rates = ends((site) => (site.auc.estimate === null ? null : eventRate(site)), percent);
  const aucs = ends(
    ({ auc }) => auc.estimate,
    (value) => fixed(value, 3),
  );
  const beyond = atNewSite(found, "auc");
  const off = (side: (ratio: Estimate) => boolean): string[] =>
    (found.sites ?? [])
      .filter(({ observedExpected }) => side(observedExpected))
      .map((site) => `${site.name} (${fixed(site.observedExpected.estimate, 2)})`);
  const [low, high] = [off(({ lower }) => (lower ?? 1) > 1), off(({ upper }) => (upper ?? 1) < 1)];
  const faults = said(
    low.length > 0 && `above 1 in ${listed(low, "and", 5)}, where predicted risks were too low`,
    high.length > 0 &&
      `below 1 in ${listed(high, "and", 5)}, where ${low.length > 0 ? "they" : "predicted risks"} were too high`,
  );
  return prose(
    rates && `The observed risk ranged from ${rates}${places.see("each site")}.`,
    aucs &&
      `The main model's AUC ranged from ${aucs}${beyond && `, and at a new site could be ${beyond}`}${places.see(`forest sites ${name}`)}.`,
    faults.length > 0 &&
      `The ratio of observed to expected events was clearly ${faults.join(", and clearly ")}${places.see("calibration by site")}.`,
  );
};

const LIKENESS_CLAUSES = {
  alike: "; so this validation tests whether the results repeat, not whether they carry to other settings",
  otherRisk: "; so the cohorts were alike in their predictors, though not in their risk",
  somewhat: "",
  unalike: "; so the cohorts differed markedly",
};

const external: Part = (results, places, { name }) =>
  prose(
    ...results.external.flatMap((file) => {
      const [found, isAlone] = [file.performance[name], results.external.length === 1];
      const [where, likeness] = [isAlone ? "the external cohort" : file.name, likenessOf(results, file)];
      return [
        `The observed risk was ${percent(eventRate(file))} in ${where}, against ${percent(eventRate(results.cohort.development))} in the development cohort${results.followUp ? ", allowing for censoring" : ""}.`,
        !isAlone &&
          found?.auc.estimate != null &&
          `There, the AUC was ${estimateText(found.auc, 3)}${found.observedExpected.estimate === null ? "" : ` and the ratio of observed to expected events ${estimateText(found.observedExpected, 2)}`}${places.see("external files")}.`,
        likeness &&
          `A model of cohort membership had an AUC of ${estimateText(file.shift.membership, 3)}, where 0.5 or less means that the predictors cannot tell the cohorts apart${LIKENESS_CLAUSES[likeness]}.`,
        differencesSentence(results, file),
        overlaps(file) &&
          `By their recorded values, at least ${counted(file.overlap?.identical ?? 0, "patient")} of this cohort seemed to be in the development cohort too.`,
      ];
    }),
  );

const comparisons: Part = (results, places, main) => {
  const { name, design, isValidated } = main;
  const pairs = pairsWith(results, name, design).filter(({ auc }) => auc?.difference != null);
  if (pairs.length === 0 || !isValidated) return [];
  const nearest = pairs.toSorted((a, b) => (a.auc?.difference ?? 0) - (b.auc?.difference ?? 0)).slice(0, MOST_COMPARED);
  return prose(
    `${places.labels("performance")} compares the models ${design === "clusters" ? "in internal-external validation" : DESIGN_PROSE[design].phrase}.`,
    comparisonClaim(results, ...nearest),
    nearest.length < pairs.length && `These were its ${nearest.length} strongest rivals of ${pairs.length}.`,
    differenceCaveat(results, design, nearest, false),
    pairs.some(({ exploratory }) => exploratory) && "These comparisons are exploratory.",
    ...rivalFaultClaims(results, main),
  );
};

function ratesWords(at: ThresholdResult): string {
  const rates = [
    ["sensitivity", at.sensitivity],
    ["specificity", at.specificity],
    ["positive predictive value", at.ppv],
    ["negative predictive value", at.npv],
    ["accuracy", at.accuracy],
  ] as const;
  return listed(
    rates.flatMap(([words, rate]) => (rate?.estimate == null ? [] : `${words} ${percentEstimateText(rate)}`)),
  );
}

const value: Part = (results, places, main) => {
  const { found, design } = main;
  const place = leadThreshold(results, found.thresholds);
  const [at, withSigns] = [found.thresholds.at(place), found.alwaysFlag?.thresholds.at(place)];
  const caught = (found.sites ?? []).flatMap((site) =>
    site.hasFewEvents ? [] : (site.thresholds.at(place)?.sensitivity.estimate ?? []),
  );
  const failing = (found.sites ?? []).filter((site) => failsAt(site, place)).map(({ name }) => name);
  const idle = found.thresholds.filter((each) => main.isValidated && !helpsAt(each, found));
  const byStanding = groupBy(idle, ({ netBenefit, threshold }) => {
    const other = Math.max(0, treatAllAt(threshold, found));
    const isLower = toDecimals(netBenefit ?? 0, 3) < toDecimals(other, 3);
    return `${isLower ? "lower than" : "about the same as"} that of treating ${other > 0 ? "everyone" : "no one"}`;
  });
  const cardName = cardBeside(results);
  const byCard =
    cardName === undefined ? undefined : results.models[cardName].performance[design]?.thresholds.at(place);
  const flagging = (own: ThresholdResult): string =>
    `flagged ${percent(own.flagged.estimate)}, with sensitivity ${percentEstimateText(own.sensitivity)} and specificity ${percentEstimateText(own.specificity)}`;
  const benefit = benefitClaim(results, main, true);
  return prose(
    benefit && `${benefit.slice(0, -1)}${places.see("net benefit by site")}.`,
    at &&
      `At a threshold of ${roundPercent(at.threshold)}${typeof at.rule === "number" ? "" : ` (${thresholdRuleWords(at.rule)})`}, ${mainPhrase(results)} flagged ${percent(at.flagged.estimate)} of ${design === "clusters" ? "all the sites' " : ""}${unitOfCount(results)}s, with ${ratesWords(at)}${places.see("at each threshold") || places.see(`thresholds ${design}`)}.`,
    failing.length > 0 &&
      `At this threshold it was no better than treating all or none in ${listed(failing, "and", MOST_COMPARED)}.`,
    caught.length > 1 &&
      `Sensitivity ranged from ${percent(Math.min(...caught))} to ${percent(Math.max(...caught))} across the sites${caught.length < (found.sites?.length ?? 0) ? " that had enough events" : ""}.`,
    withSigns &&
      `With the danger signs added, the model ${flagging(withSigns)}${places.see(`danger signs ${design}`)}.`,
    byCard &&
      `${typeof byCard.rule === "number" ? "At the same threshold" : "By the same rule"}, the card ${flagging(byCard)}.`,
    ...[...byStanding].map(
      ([standing, each]) =>
        `At ${each.length > 1 ? "thresholds" : "a threshold"} of ${listed(each.map(({ threshold }) => roundPercent(threshold)))}, the main model's net benefit was ${standing}.`,
    ),
  );
};

const subgroups: Part = (results, places) => {
  const inGroups = mainInSubgroups(results);
  if (!inGroups) return [];
  const groups = Object.entries(inGroups.found.subgroups ?? {});
  const isPooled = inGroups.design === "clusters";
  const overall = (measure: MeasureResult): number | null | undefined => (isPooled ? measure.pooled : measure.estimate);
  const { auc, observedExpected, calibrationSlope } = inGroups.found;
  const judged = groups.filter(([, { inside }]) => !inside.isTooSmall);
  const small = smallSubgroups(results);
  const figures = said(
    `the AUC of ${mainPhrase(results)} was ${fixed(overall(auc), 3)}`,
    observedExpected.estimate !== null &&
      `its ratio of observed to expected events ${fixed(overall(observedExpected), 2)}`,
    calibrationSlope.estimate !== null && `its calibration slope ${fixed(overall(calibrationSlope), 2)}`,
  );
  return prose(
    judged.length > 0 &&
      `${isPooled ? "With all the sites' patients taken together, rather than as a mean over sites" : capitalised(DESIGN_PROSE[inGroups.design].phrase)}, ${listed(figures)}.`,
    ...judged.slice(0, MOST_COMPARED).map(([group, { inside }]) => {
      const own = said(
        `the AUC was ${estimateText(inside.auc, 3)}`,
        inside.observedExpected.estimate !== null && `the ratio ${estimateText(inside.observedExpected, 2)}`,
        inside.calibrationSlope.estimate !== null && `the slope ${estimateText(inside.calibrationSlope, 2)}`,
      );
      return `In the subgroup “${spaced(group)}”, ${listed(own)}.`;
    }),
    small && `${capitalised(small)} had too few patients in at least one outcome group for a full assessment.`,
    ...missedClaims(results).slice(0, MOST_COMPARED),
    ...places.labels("subgroups").map((label) => `${label} gives every subgroup.`),
  );
};

const sensitivity: Part = (results, places, { name }) => {
  const variants = Object.entries(results.variants).map(([label, variant]) => {
    const opening = `With ${changesText(results, label)}`;
    if (!("models" in variant)) return `${opening}, the analysis could not be fitted.`;
    const [model] = [name, ...Object.keys(variant.models)].filter((each) => Object.hasOwn(variant.models, each));
    const design = designsOf(results, model).find((each) => variant.models[model].performance[each]);
    const [own, before] = [variant, results].map((analysis) => design && analysis.models[model].performance[design]);
    return (
      design &&
      own &&
      before &&
      `${opening}, the AUC of ${modelPhrase(results, model)} ${DESIGN_PROSE[design].phrase} was ${estimateText(own.auc, 3)} in ${countWords(results, own.rows)}, against ${fixed(before.auc.estimate, 3)} in the ${grouped(before.rows)} of the main analysis${places.see(`sensitivity analyses ${design}`)}.${model === name ? "" : " This analysis was not run for the main model."}`
    );
  });
  return prose(...variants);
};

export function findingsSection(results: Results, places: Places): Section {
  const main = verdictOn(results, results.mainModel);
  const part = (title: string, write: Part): Section => ({ title, blocks: main ? write(results, places, main) : [] });
  const subsections = [
    part("Main findings", mainFindings),
    { title: "Participants", blocks: participants(results, places) },
    part("Discrimination and calibration", performance),
    part("Differences between sites", sites),
    part("External validation", external),
    part("Comparison of the models", comparisons),
    part("Clinical value", value),
    part("Subgroups", subgroups),
    part("Sensitivity analyses", sensitivity),
    part("The final model", finalModel),
  ];
  return { title: "Results", blocks: [], subsections: subsections.filter(({ blocks }) => blocks.length > 0) };
}
