import { groupBy } from "../../base/arrays.ts";
import { counted, fold, listed } from "../../base/words.ts";
import { entryFor } from "../../deploy/lineage.ts";
import { withUnit } from "../../export/expression-text.ts";
import type { ThresholdRule } from "../../measures/thresholds.ts";
import { eventName } from "../../outcomes/kind.ts";
import { namedRules } from "../../study/cohort/select.ts";
import { FALSE_ALARMS } from "../../study/results/bends.ts";
import { DESIGNS, designsOf, designsRun, isOnTrainingRows } from "../../study/results/designs.ts";
import { developmentEvents } from "../../study/results/headcounts.ts";
import { columnWords } from "../../study/results/labels.ts";
import type { ModelResults, Results } from "../../study/results/results.ts";
import { LIMITS, verdictOn } from "../../study/results/verdict.ts";
import { eventRate } from "../../validation/counts.ts";
import type { Block, Paragraph, Section, Sentence } from "../document.ts";
import { blocksOf, joined, list, said, table, textsOf } from "../document.ts";
import { capitalised, fixed, percent, rateText, roundPercent } from "../format.ts";
import { Places } from "../places.ts";
import { conditionWords, derivationWords, spaced } from "../rule-words.ts";
import { r2Source } from "../sample-size-words.ts";
import { scaleWords } from "../scale-words.ts";
import { comparisonMethods } from "../sections/comparisons.ts";
import { flexibleNote, isFlexible } from "../sections/patients.ts";
import { companionOf } from "../sections/regression.ts";
import { subgroupWords } from "../sections/subgroups.ts";
import { changesText } from "../sections/variants.ts";
import { columnList, labelWithUnit, mainFirst, modelLabel, modelList, modelPhrase, unitOfCount } from "../wording.ts";
import { authorsPart, prose, under } from "./author.ts";
import { SOME_EVIDENCE } from "./conclusion.ts";
import { DESIGN_PROSE } from "./design-words.ts";
import { itemsOf, methodSentences, modelMethods } from "./model-words.ts";
import { outcomeLabel, sourceOf } from "./names.ts";
import { referencesIn } from "./references.ts";
import { censoringMethods, followUpMethods } from "./time-words.ts";

const MOST_PREDICTORS_NAMED = 40;
/** Of more models than this, only the main one is described in the manuscript itself. */
const MOST_MODELS_DESCRIBED = 5;

/** Paragraphs, each as its sentences. */
type Part = (results: Results, places: Places) => Sentence[][];

const learns = ({ models }: Results): boolean => Object.values(models).some(({ learnsNothing }) => !learnsNothing);

const participants: Part = (results, places) => {
  const { study, data, cohort } = results;
  const rules = Object.entries(namedRules(study.include)).map(([name, rule]) =>
    name ? spaced(name) : conditionWords(results, rule),
  );
  return [
    [
      rules.length > 0 &&
        `The inclusion ${rules.length > 1 ? "criteria were" : "criterion was"} ${listed(rules.map((rule) => `“${rule}”`))}; a record for which ${rules.length > 1 ? "one" : "it"} could not be checked was excluded.`,
      study.keep === "first" &&
        `Only each patient's first record was used${study.order ? `, by ${columnWords(results, study.order)}` : ""}.`,
      cohort.patients < cohort.rows &&
        "A patient's records stayed together in every split, and intervals allow for them.",
      study.duplicates === "drop"
        ? "Records identical to an earlier one were removed."
        : data.duplicatesKept > 0
          ? `We kept ${counted(data.duplicatesKept, "record")} identical to an earlier one.`
          : `There were no duplicate records${results.external.length > 0 ? " within the development data" : ""}.`,
      Object.values(study.columns).some(({ range }) => range) &&
        ([data, ...results.external].some(
          ({ changedCells, faultsLeftOut }) =>
            faultsLeftOut || changedCells.some(({ change }) => change === "outOfRange"),
        )
          ? `Values outside a plausible range were taken as missing${places.see("changed cells")}.`
          : "No value lay outside the plausible range that was set for it."),
    ],
  ];
};

const outcome: Part = (results) => [
  [
    `The outcome was ${outcomeLabel(results) || `that recorded in the data as “${eventName(results.outcome)}”`}.`,
    ...followUpMethods(results),
  ],
];

/** The columns that some learner was offered. */
export function candidatesOf({ description, study, models }: Results): string[] {
  const learned = Object.values(models).filter(({ origin }) => !origin);
  const offered = new Set(
    learned.flatMap(({ selected, choices }) => [
      ...selected,
      ...choices.filter(({ topic }) => topic === "kept").map(({ name }) => name),
    ]),
  );
  const listedOnes = new Set(Array.isArray(study.predictors) ? study.predictors.map(fold) : []);
  return description
    .map(({ name }) => name)
    .filter((name) => offered.has(name) || (learned.length > 0 && listedOnes.has(fold(name))));
}

const predictors: Part = (results, places) => {
  const { study } = results;
  const names = candidatesOf(results);
  const items = itemsOf(results, results.mainModel);
  const copies = results.questions?.find(({ code, answer }) => code === "copies" && answer !== "no")?.columns ?? [];
  const withUnits = names.map((name) => withUnit(columnWords(results, name), results.columns[name].unit));
  const derived = names.filter((name) => entryFor(study.derive, name) !== undefined);
  const defaults = Object.entries(study.columns).flatMap(([name, rules]) =>
    rules.default === undefined ? [] : `${rules.default} for ${columnWords(results, name)}`,
  );
  return [
    [
      names.length > MOST_PREDICTORS_NAMED
        ? `There were ${names.length} candidate predictors${places.see("patients in full")}.`
        : names.length > 0 &&
          `The ${names.length > 1 ? `${names.length} candidate predictors were` : "candidate predictor was"} ${listed(withUnits, "and", Infinity)}.`,
      copies.length > 0 &&
        `Beforehand we left out ${columnList(results, copies)}, ${copies.length > 1 ? "each of which" : "which"} all but repeated another predictor.`,
      items.length > 0 &&
        `${capitalised(modelPhrase(results, results.mainModel))} uses ${listed(items, "and", MOST_PREDICTORS_NAMED)}.`,
      derived.length > 0 &&
        `We derived ${columnList(results, derived)} from other recorded values${places.see("derived")}.`,
      defaults.length > 0 && `A missing value was taken as ${listed(defaults)}.`,
    ],
  ];
};

const size: Part = (results) => {
  const { sampleSize, models, mainModel, headcounts, cohort } = results;
  const own = models[mainModel].sampleSize;
  const needs = ({ required, events }: { required: number; events: number }): string =>
    `${counted(required, "patient")} with ${counted(events, "event")}`;
  const largest = mainFirst(results).find((name) => {
    const { required, parameters } = models[name].sampleSize ?? {};
    return required === sampleSize.required && parameters === sampleSize.parameters;
  });
  const subjectFor = (name = mainModel): string => {
    const phrase = name === mainModel ? "the main model" : modelPhrase(results, name);
    return isFlexible(models[name]) ? `a regression with the candidate predictors of ${phrase}` : phrase;
  };
  return [
    [
      learns(results) &&
        `By the criteria of Riley et al. (2019), ${subjectFor(largest)} needed ${needs(sampleSize)}, for ${counted(sampleSize.parameters, "candidate parameter")}, ${results.followUp ? "a crude event proportion" : "a risk"} of ${percent(sampleSize.prevalence)} and a Cox-Snell R² of ${fixed(sampleSize.r2, 3)} (${r2Source(sampleSize, Boolean(results.followUp))}).`,
      own &&
        largest !== mainModel &&
        `Calculated in the same way${sampleSize.r2From === "validated" ? `, but with no ${results.followUp ? "concordance index" : "AUC"} above ${LIMITS.ranking.excellent}` : ""}, ${subjectFor()} needed ${needs(own)}.`,
      learns(results) &&
        `We had ${needs({ required: headcounts?.development?.patients ?? cohort.development.rows, events: developmentEvents(results) })} for development.`,
      flexibleNote(results),
      `We regarded ${LIMITS.validationEvents} patients with the outcome, and as many without, as the minimum for validation (Collins et al. 2016).`,
    ],
  ];
};

const missing: Part = (results) => {
  const { maxMissing } = results.study;
  const hasDefaults = Object.values(results.study.columns).some((rules) => rules.default !== undefined);
  const isComplete = results.missing.columns.length === 0;
  const lacksElsewhere = results.cohorts.some(({ columns }) => columns.some(({ missing }) => missing.all > 0));
  return [
    [
      maxMissing < 1 &&
        `A patient was excluded if more than ${roundPercent(maxMissing)} of their predictors were missing, and a predictor was dropped from any fit in which more than that share of its values were.`,
      isComplete && `No predictor was missing${lacksElsewhere ? " in the development cohort" : ""}.`,
      learns(results) &&
        (!isComplete || lacksElsewhere) &&
        results.methods.missing.replace(/^Missing/, hasDefaults ? "Other missing" : "$&"),
    ],
  ];
};

const models: Part = (results, places) => {
  const names = mainFirst(results);
  const described = names.length > MOST_MODELS_DESCRIBED ? names.slice(0, 1) : names;
  const each = described.map((name, k): Sentence[] => {
    const { origin, additive, bends, knots = {}, selected } = results.models[name];
    const twin = origin && described.slice(0, k).find((other) => sourceOf(results, other) === sourceOf(results, name));
    return [
      names.length > 1 && `${modelLabel(results, name)}.`,
      ...(twin
        ? [`This was based on ${modelPhrase(results, twin)}.`, ...methodSentences(results, name).slice(1)]
        : modelMethods(results, name, false)),
      results.models[name].proportionality &&
        name === results.mainModel &&
        "Proportional hazards were tested on the scaled Schoenfeld residuals (Grambsch and Therneau 1994).",
      bends &&
        name === results.mainModel &&
        selected.some((column) => results.columns[column]?.kind === "number" && !Object.hasOwn(knots, column)) &&
        `Each linear term was checked by adding a linear spline with four knots; we report non-linearity where it was sizeable and the Bonferroni-adjusted likelihood-ratio p was below ${FALSE_ALARMS}${bends.length > 0 ? `. We call it probable at p < ${SOME_EVIDENCE} in another model's splines or in the test of Box and Tidwell (1962)` : ""}.`,
      additive &&
        `The curves' 95% bands came from the curvature of the penalised likelihood, with the penalties and any interactions taken as known. Predictors were ranked by the SD of their effects on the ${scaleWords(results).scale}.`,
      name === companionOf(results) && `Its purpose was to give conventional ${scaleWords(results).ratio}s.`,
    ];
  });
  return [
    [
      names.length > 1 &&
        `We studied ${names.length} models, of which ${modelPhrase(results, results.mainModel)} was the main one.`,
      described.length < names.length &&
        `The others are described in ${places.headings("The other models")[0] ?? "their own sections"}.`,
    ],
    ...each,
    [
      "",
      learns(results)
        ? "We did not correct for class imbalance, since such corrections distort predicted risks."
        : "No model was fitted.",
    ],
  ];
};

/** Nothing says which column holds the site, so any split of the patients by their values may be one between sites. */
const mayCompareSites = ({ study: { validation, subgroups }, external }: Results): boolean =>
  external.length > 1 ||
  "where" in (validation?.holdout ?? {}) ||
  "column" in (validation?.crossValidation || {}) ||
  Object.keys(subgroups).length > 0;

const validation: Part = (results) => {
  const designs = designsRun(results).toReversed();
  const isResampled = designs.some((design) => DESIGNS[design].rows === "refit");
  const tests = designsOf(results, results.mainModel).filter((design) => !isOnTrainingRows(design));
  return [
    ...designs.map((design) => DESIGN_PROSE[design].methods(results)),
    [
      designs.every((design) => isOnTrainingRows(design)) && "No validation was run.",
      isResampled &&
        learns(results) &&
        "Every step of modelling that depends on the data was repeated within each resample.",
      tests.length > 1 &&
        `We took performance ${DESIGN_PROSE[tests[0]].phrase} as the main result, since that design was the strictest.`,
      !results.validation.clusters &&
        !mayCompareSites(results) &&
        "We did not estimate how performance varies between sites.",
    ],
  ];
};

export function thresholdRuleWords(rule: ThresholdRule): string {
  if (typeof rule === "number") return roundPercent(rule);
  if (typeof rule === "string")
    return rule === "youden" ? "the risk that maximised Youden's (1950) index" : "the overall risk in training";
  return "sensitivity" in rule
    ? `the risk that gave ${rateText(rule.sensitivity)} sensitivity in training`
    : `the risk that flagged ${rateText(rule.flag)} of patients in training`;
}

/** The verdict's words are conventions, which a paper's reader cannot look up. */
function conventionWords(hasRisks: boolean): string {
  const [{ moderate, good, excellent }, factor] = [LIMITS.ranking, LIMITS.nearFactor];
  return joined(
    `We called discrimination poor below an AUC of ${moderate}, moderate from ${moderate}, good from ${good} and very good from ${excellent}.`,
    hasRisks &&
      `We called a model miscalibrated if the ratio or slope, before rounding, lay outside ${1 / factor} to ${factor} and its interval excluded 1, or if the curve lay far from the diagonal.`,
  );
}

const measures: Part = (results) => {
  const all = Object.values(results.models);
  const hasRisks = all.some(({ performance }) =>
    Object.values(performance).some(({ brier }) => brier.estimate !== null),
  );
  const rules = all.find((model) => model.thresholds.length > 0)?.thresholds.map(({ rule }) => rule) ?? [];
  const { alwaysFlag } = results.study;
  const { design, found } = verdictOn(results, results.mainModel) ?? {};
  const grid = found?.curves.decision?.threshold;
  const places = said(
    design === "clusters" && "site",
    design === "external" && results.external.length > 1 && "cohort",
    found?.subgroups && "subgroup",
  );
  return [
    [
      `Discrimination was measured by the area under the ROC curve (AUC${results.outcome.horizons ? "" : "; DeLong et al. 1988"}).`,
      hasRisks &&
        "Calibration was judged by the ratio of observed to expected events, the calibration slope and a smoothed curve (Van Calster et al. 2016); overall accuracy by the Brier (1950) score; and clinical value by net benefit against treating all patients or none (Vickers and Elkin 2006).",
      conventionWords(hasRisks),
      ...censoringMethods(results),
      all.length > 1 && "Models were compared on the same patients.",
      results.comparisons.some((pair) => DESIGNS[pair.design].rows === "refit") &&
        "Comparisons within resampling are exploratory, since their intervals do not allow for the overlap between training sets.",
      "Ranges in parentheses are 95% confidence intervals, unless stated otherwise; none was adjusted for multiple comparisons.",
    ],
    [
      found &&
        grid &&
        `Net benefit was examined at thresholds from ${roundPercent(grid[0])} to ${roundPercent(grid[grid.length - 1])}. We counted it as higher than that of treating all or none where, at two or more neighbouring thresholds, it exceeded both by at least ${roundPercent(LIMITS.benefit)} of the ${eventRate(found) <= 0.5 ? "event rate" : "proportion without the outcome"}${places.length > 0 ? `; within a ${listed(places, "or")}, any excess counted` : ""}.`,
      rules.length > 0 &&
        `A patient was flagged if their predicted risk was at or above a threshold. ${rules.length > 1 ? "The thresholds were" : "The threshold was"} ${listed(rules.map(thresholdRuleWords))}.`,
      rules.some((rule) => typeof rule !== "number") &&
        "A threshold that depends on data was found afresh in each fit.",
      rules.length > 0 &&
        alwaysFlag !== undefined &&
        `A combined rule also flagged every patient with a danger sign (${conditionWords(results, alwaysFlag)}).`,
    ],
  ];
};

function explainedWords({ importance, learningCurve, stability }: ModelResults): string {
  return said(
    importance &&
      "importance was measured by shuffling each predictor in the test folds of cross-validation (Breiman 2001), and shown with partial dependence (Friedman 2001)",
    learningCurve && "a learning curve was made by refitting on growing shares of each training fold",
    stability &&
      `the stability of each patient's risk was measured by refitting on ${counted(stability.refits, "bootstrap sample")} (Riley and Collins 2023)`,
  ).join("; ");
}

const further: Part = (results) => {
  const { subgroups, variants } = results.study;
  const repeats = Object.keys(results.variants).map((name) => {
    const { models } = variants[name];
    return `with ${changesText(results, name)}${models ? `, for ${modelList(results, models)}` : ""}`;
  });
  const explained = groupBy(mainFirst(results), (name) => explainedWords(results.models[name]));
  return [
    [
      Object.keys(subgroups).length > 0
        ? `We measured the same predictions again, without refitting, in ${Object.keys(subgroups).length > 1 ? "subgroups. These were" : "one subgroup,"} ${subgroupWords(results)}.`
        : "No subgroup was examined.",
      repeats.length > 0 && `As a sensitivity analysis, we repeated the study ${repeats.join("; and ")}.`,
      ...[...explained].map(([words, names]) => words !== "" && `For ${modelList(results, names)}, ${words}.`),
    ],
  ];
};

const software: Part = ({ versions, validation: { clusters } }) => [
  [
    `The analysis used Riskwright ${versions.riskwright}. We report it according to TRIPOD+AI (Collins et al. 2024)${clusters ? " and TRIPOD-Cluster (Debray et al. 2023)" : ""}.`,
  ],
];

const PARTS: Record<string, Part> = {
  "Data and participants": participants,
  Outcome: outcome,
  Predictors: predictors,
  "Sample size": size,
  "Missing data": missing,
  Models: models,
  Validation: validation,
  "Measures of performance": measures,
  "Further analyses": further,
  "Software and reporting": software,
};

/** A method's words speak of rows, and a paper of patients. */
function paragraphsOf(results: Results, title: string, places: Places): Paragraph[] {
  const hasLeads = title === "Models" && Object.keys(results.models).length > 1;
  return PARTS[title](results, places).flatMap((sentences, k) => {
    const [lead, ...rest] = hasLeads && k > 0 ? sentences : ["", ...sentences];
    return under(lead || "", joined(...rest).replace(/\brow(?=s?\b)/g, unitOfCount(results)));
  });
}

export function methodsSection(results: Results, places: Places): Section {
  const subsections = Object.keys(PARTS).map((title) => ({
    title,
    // Where the patients came from is told before what was done with their records. Elsewhere the author adds reasons.
    blocks:
      PARTS[title] === participants
        ? [...authorsPart(results, title), ...paragraphsOf(results, title, places)]
        : [...paragraphsOf(results, title, places), ...authorsPart(results, title)],
  }));
  return { title: "Methods", blocks: [], subsections: subsections.filter(({ blocks }) => blocks.length > 0) };
}

/** What a manuscript has no room for. */
export function furtherMethods(results: Results): Block[] {
  const { cohort, followUp, comparisons, study } = results;
  const derived = Object.entries(study.derive).map(([name, formula]) => [
    labelWithUnit(results, name),
    derivationWords(results, formula),
  ]);
  const unlessResampled = results.validation.bootstrap ? ", except in the bootstrap" : "";
  return [
    ...prose(
      cohort.patients === cohort.rows &&
        `Patients ${followUp ? "who were and were not seen to have" : "with and without"} the event were compared by Welch's (1947) t test, or by the χ² or Fisher's exact test.`,
      `Secondary measures were the average precision, the precision-recall area (Davis and Goadrich 2006), the calibration intercept, the integrated calibration index (Austin and Steyerberg 2019), the log loss${followUp ? " and the expected calibration error" : ", the expected calibration error and the Hosmer-Lemeshow (1980) test"}.`,
      `In one set of patients, the ratio of observed to expected events has a delta-method interval on the log scale${unlessResampled}.`,
      `Sensitivity, specificity, predictive values and accuracy have Wilson's (1927) intervals${unlessResampled}.`,
      followUp && "These use an effective sample size that allows for censoring.",
      ...comparisonMethods(results),
      comparisons.some(({ likelihoodRatio }) => likelihoodRatio) &&
        "Nested regressions were also compared by the likelihood ratio.",
    ),
    ...prose(
      learns(results) &&
        results.missing.columns.length === 0 &&
        `No predictor was missing in development, so the following method matters only for new patients. ${results.methods.missing}`,
    ),
    ...table({
      name: "derived",
      caption: "How derived values were worked out",
      header: ["Value", "Derivation"],
      wordColumns: 2,
      rows: derived,
    }),
  ];
}

/** For the report: the methods without the author's part, and each work that it cites. */
export function methodsAppendix(results: Results, rest: readonly Section[]): Section {
  const ours = Object.keys(PARTS)
    .filter((title) => title !== "Models" && title !== "Software and reporting")
    .flatMap((title) => under(title, ...paragraphsOf(results, title, new Places([])).map(({ text }) => text)));
  const blocks = [...ours, ...furtherMethods(results)];
  const cited = referencesIn([...blocks, ...blocksOf(rest)].flatMap(textsOf).join("\n"));
  return { title: "Methods", blocks, subsections: [{ title: "References", blocks: list(cited) }] };
}
