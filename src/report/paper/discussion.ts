import { counted, listed } from "../../base/words.ts";
import { isEnoughFor } from "../../study/external/results.ts";
import { isUnfair } from "../../study/results/designs.ts";
import type { Results } from "../../study/results/results.ts";
import type { Verdict } from "../../study/results/verdict.ts";
import { LIMITS, verdictOn } from "../../study/results/verdict.ts";
import type { Section, Sentence } from "../document.ts";
import { withFullStop } from "../document.ts";
import { fixed, percent, roundPercent } from "../format.ts";
import { atNewSite } from "../sections/key-measures.ts";
import { eligibleRows } from "../sections/missing.ts";
import { hazardsChange } from "../sections/proportionality.ts";
import { smallSubgroups } from "../sections/subgroups.ts";
import { modelPhrase, ownCohorts, unitOfCount } from "../wording.ts";
import { authorsPart, prose } from "./author.ts";
import { benefitClaim, benefitExceptions } from "./benefit-claims.ts";
import { seenWords } from "./claims.ts";
import { caseMixClaims, predictorWord, withoutOutcome } from "./cohort-words.ts";
import { bentWords, conclusionOf, leavesOff } from "./conclusion.ts";
import { oneOfEachSource } from "./names.ts";

/** From this share of patients with a gap, how gaps were handled is a limitation. */
const MANY_INCOMPLETE = 0.05;
/** The same for records with no outcome, as a share of those with the rarer one. */
const MANY_LOST = 0.05;
/** With fewer sites, a prediction interval is rough. */
const ENOUGH_SITES = 10;

/** What the model does with an input that is wrong or absent. */
function inputSentences({ study, missing, cohorts }: Results): Sentence[] {
  const hadGaps =
    missing.columns.length > 0 || cohorts.some(({ columns }) => columns.some((column) => column.missing.all > 0));
  return [
    "The model's software queries or refuses a value far outside those seen in development, and gives no risk for an unknown category.",
    study.missing === "complete-case"
      ? "Nor does it give one if a predictor is missing."
      : `In a table of patients, a record with a missing input still gets a risk, with a note that names the input${hadGaps ? "" : "; no patient in this study lacked one, so such risks are untested"}.`,
  ];
}

function limitations(results: Results, main: Verdict): Sentence[] {
  const { study, missing, validation, models, outcome, cohort, sampleSize } = results;
  const [lost, { proportionality }] = [withoutOutcome(results), models[main.name]];
  const { hasEnough, isValidated, isElsewhere, stability, design, found, bends, doubts, tested } = main;
  const incomplete = missing.any.missing.rows / eligibleRows(results);
  const hasFewSites = (found.sites?.length ?? 0) < ENOUGH_SITES && atNewSite(found, "auc");
  const existing = oneOfEachSource(results).map(
    (name) => `${models[name].update ? "the original of " : ""}${modelPhrase(results, name)}`,
  );
  const smallSites = [...(found.sites ?? []), ...(results.external.length > 1 ? results.external : [])].flatMap(
    ({ name, rows, events }) => (Math.min(events, rows - events) < LIMITS.validationEvents ? name : []),
  );
  const isPlaceHeldOut = design === "holdout" && "where" in (study.validation?.holdout ?? {});
  const small = smallSubgroups(results);
  return [
    !isValidated &&
      (isUnfair({ isValidated, design })
        ? `The main validation was not independent: ${seenWords(results, design, `its ${counted(found.rows, "record")}`)} the model.`
        : "The model was not tested on patients who had no part in making it."),
    isValidated &&
      !isElsewhere &&
      `${isPlaceHeldOut ? "The held-out patients were a single part of the same data set" : "There was no external validation"}, so performance in other settings and in later years is uncertain.`,
    design === "clusters" &&
      `Leaving out each site in turn shows how the model may perform at similar sites, but not at different ones or in later years.${hasFewSites ? ` With only ${validation.clusters?.sites} sites, the prediction intervals are imprecise.` : ""}`,
    smallSites.length > 0 &&
      `The estimates for ${listed(smallSites, "and", 3)} ${smallSites.length > 1 ? "each " : ""}rest on fewer than ${LIMITS.validationEvents} patients in at least one of the two outcome groups, and are imprecise.`,
    isElsewhere &&
      design !== "clusters" &&
      "Performance may differ in settings unlike those in which the model was tested.",
    ...caseMixClaims(results),
    !hasEnough.toDevelop &&
      (Math.max(sampleSize.criteria.shrinkage, sampleSize.criteria.optimism) > sampleSize.available.rows
        ? "On our assumptions the sample was smaller than required, so the model may be overfitted."
        : `The sample met the criteria against overfitting${models[main.name].competing ? " for the event's own equation" : ""}, but was too small to estimate the overall risk precisely.`),
    models[main.name].sampleSize &&
      sampleSize.r2From === "validated" &&
      `The required sample size was calculated afterwards, for ${outcome.horizons ? "a concordance index" : "an AUC"} of ${fixed(sampleSize.auc, 3)}${sampleSize.required > sampleSize.criteria.overallRisk ? "; at a higher one, fewer patients might suffice" : ""}.`,
    isValidated &&
      !hasEnough.toValidate &&
      `The validation included only ${outcome.horizons && tested.without < tested.withEvent ? "about " : ""}${counted(Math.min(tested.withEvent, tested.without), "patient")} ${tested.withEvent <= tested.without ? "with" : outcome.horizons ? "known to be without" : "without"} the outcome, so its estimates are imprecise.`,
    results.external.some((file) => !isEnoughFor(file, main.name)) &&
      hasEnough.toValidate &&
      "The external sample was too small for precise estimates of some measures.",
    (stability === "unstable" || stability === "failing") && "The model was unstable from one sample to another.",
    leavesOff(results, main).length > 0 && "The risks in some of the tree's leaves did not hold in validation.",
    bends.length > 0 &&
      `Risks may be wrong over part of the range of ${bentWords(results, main)}, which the model takes as linear${bends.every((column) => models[main.name].selected.includes(column)) ? "" : " or leaves out"}.`,
    incomplete >= MANY_INCOMPLETE &&
      (study.missing === "complete-case"
        ? "Patients with a missing predictor were left out, which may have biased the results."
        : `At least one ${predictorWord(results)} was missing in ${percent(incomplete)} of ${ownCohorts(results)}${unitOfCount(results)}s, and performance may differ where other values are missing, or are missing for other reasons.`),
    lost >= MANY_LOST * Math.min(cohort.events, cohort.rows - cohort.events) &&
      `We excluded ${counted(lost, "record")} with no usable outcome, which may have biased the results if those patients differed in risk.`,
    outcome.horizons && "The estimates assume that censoring was unrelated to risk.",
    proportionality &&
      hazardsChange(proportionality) &&
      "The model assumes proportional hazards, and there was evidence against that.",
    isValidated &&
      main.benefit.length > 0 &&
      "The range of thresholds with net benefit rests on point estimates, and does not allow for sampling error, which is large at thresholds that few patients reach.",
    Object.keys(study.subgroups).length === 0 && "Performance was not examined in subgroups, such as by sex or age.",
    small && `The model has not been shown to work in ${small}.`,
    existing.length > 0
      ? `If any of these patients were used to develop ${listed(existing, "or")}, its performance here is overstated.`
      : "The model was not compared with an existing score or with clinical judgement.",
    Object.values(models).some(({ origin }) => origin?.unconfirmed) &&
      "Some of a score's values have not been confirmed against its source.",
    ...doubts.map(({ flaw }) => flaw),
    ...study.cautions.map(withFullStop),
    "We did not study whether using the model improves care.",
  ];
}

export function discussionSection(results: Results): Section {
  const main = verdictOn(results, results.mainModel);
  const part = (title: string, ...ours: Sentence[]): Section => ({
    title,
    blocks: [...prose(...ours), ...authorsPart(results, title)],
  });
  const hasRisks = main?.found.brier.estimate != null;
  const actions = results.study.actions.filter(({ from }) => hasRisks && from > 0).toSorted((a, b) => a.from - b.from);
  return {
    title: "Discussion",
    blocks: [],
    subsections: [
      part(
        "Interpretation",
        ...(main
          ? [conclusionOf(results, main, true), benefitExceptions(main).length > 0 && benefitClaim(results, main)]
          : []),
      ),
      part("Limitations", ...(main ? limitations(results, main) : [])),
      part(
        "Use and next steps",
        ...actions.map(
          ({ from, label, advice }) =>
            `In use, a predicted risk of ${roundPercent(from)} or more is labelled “${label}”${advice ? `, with the advice “${advice}”` : ""}.`,
        ),
        ...(results.models[results.mainModel].options ? inputSentences(results) : []),
      ),
    ].filter(({ blocks }) => blocks.length > 0),
  };
}
