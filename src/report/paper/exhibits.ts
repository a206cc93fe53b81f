import { groupBy } from "../../base/arrays.ts";
import { withinWords } from "../../outcomes/kind.ts";
import type { DesignName, UnderDesign } from "../../study/results/designs.ts";
import { DESIGNS, designsOf, isOnTrainingRows, underDesign } from "../../study/results/designs.ts";
import type { Results } from "../../study/results/results.ts";
import { treatAllAt } from "../../study/results/verdict.ts";
import { eventRate } from "../../validation/counts.ts";
import { POOLED_NAMES } from "../../validation/site-effects.ts";
import type { Block, Figure, Table } from "../document.ts";
import { headed, joined, table } from "../document.ts";
import { capitalised, differenceText, fixed, NONE, percent, roundPercent } from "../format.ts";
import { scaleWords } from "../scale-words.ts";
import { BENEFIT_NOTE, benefitCell } from "../sections/by-site.ts";
import { differenceCaveat } from "../sections/comparisons.ts";
import {
  atNewSite,
  KEY_TITLES,
  keyCells,
  keyHeader,
  keyReasons,
  keyRow,
  MEANS_OVER_SITES,
  rowsCell,
} from "../sections/key-measures.ts";
import { cardBeside } from "../sections/scorecard.ts";
import { failsAt, THRESHOLD_FIGURES, thresholdRow } from "../sections/thresholds.ts";
import { leadThreshold } from "../verdict/hundred.ts";
import { leadDesign, mainFirst, modelLabel, modelPhrase, overlapIn, pairsWith } from "../wording.ts";
import { DESIGN_PROSE, lesserTests, testedApart } from "./design-words.ts";

const MOST_OF_EACH = 4;
/** A longer table is for the supplement. */
const MOST_ROWS = 36;

export type Exhibit = Table | Figure;

/** Every model in the most demanding test, and the main one in the others. */
function performanceTable(results: Results): Table[] {
  const [lead, main] = [leadDesign(results), results.mainModel];
  const pairs = isOnTrainingRows(lead) ? [] : pairsWith(results, main, lead);
  const rowsOf = ({ name, design, found }: UnderDesign): string[][] => {
    const ranges = POOLED_NAMES.map((measure) => atNewSite(found, measure) || NONE);
    const pair = design === lead ? pairs.find(({ b }) => b === name) : undefined;
    return [
      [...keyRow(modelLabel(results, name), found), pair ? differenceText(pair.auc, 3) : ""],
      ...(ranges[0] === NONE ? [] : [["\u2003At a new site", "", ...ranges, "", ""]]),
    ];
  };
  const order = mainFirst(results);
  const inLead = underDesign(results, lead).sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const elsewhere = [...lesserTests(results), ...testedApart(results, lead)];
  const shown = [...inLead, ...elsewhere].map(({ found }) => found);
  const heading = (design: DesignName): string => capitalised(DESIGN_PROSE[design].phrase);
  return table({
    name: "performance",
    evidence: overlapIn(results, lead),
    caption: `Discrimination and calibration${results.outcome.horizons ? ` for the risk${withinWords(results.outcome)}` : ""}, with 95% confidence intervals`,
    header: [...keyHeader("Model"), "Main model's AUC minus this one's"],
    rows: [
      ...headed(heading(lead), inLead.flatMap(rowsOf)),
      ...[...groupBy(elsewhere, ({ design }) => design)].flatMap(([design, each]) =>
        headed(heading(design), each.flatMap(rowsOf)),
      ),
    ],
    note: joined(
      "AUC: area under the ROC curve.",
      shown.some(({ brier }) => brier.estimate !== null) &&
        "The ideal slope and observed / expected are 1, and a lower Brier score is better.",
      designsOf(results, main).includes("clusters") &&
        `${MEANS_OVER_SITES} “At a new site” gives 95% prediction intervals.`,
      differenceCaveat(results, lead, pairs),
      ...keyReasons(shown),
    ),
  });
}

function siteTable(results: Results): Table[] {
  const found = results.models[results.mainModel].performance.clusters;
  if (!found?.sites) return [];
  const place = leadThreshold(results, found.thresholds);
  const at = found.thresholds.at(place);
  return table({
    name: "each site",
    caption: `The performance of ${modelPhrase(results, results.mainModel)} at each site, with 95% confidence intervals`,
    header: [
      "Site",
      "Rows (events)",
      "Observed risk",
      ...KEY_TITLES.slice(0, POOLED_NAMES.length),
      at ? `Net benefit at ${roundPercent(at.threshold)}: model / treat all` : "",
    ],
    rows: found.sites.map((site) => [
      site.name,
      rowsCell(site),
      percent(eventRate(site)),
      ...keyCells(site).slice(0, POOLED_NAMES.length),
      benefitCell(site, place),
    ]),
    note: joined(
      !results.models[results.mainModel].learnsNothing &&
        "At each site, the model was that developed on the other sites.",
      at && typeof at.rule !== "number" && "Each of those found its own threshold; the heading gives their median.",
      found.sites.some((site) => failsAt(site, place)) && BENEFIT_NOTE,
    ),
  });
}

/** For the main model, and any card beside it. */
function thresholdTable(results: Results): Table[] {
  const design = leadDesign(results);
  const models = underDesign(results, design).filter(
    ({ name }) => name === results.mainModel || name === cardBeside(results),
  );
  return table({
    name: "at each threshold",
    evidence: overlapIn(results, design),
    caption: `Classification and net benefit${results.followUp ? ` for the outcome${withinWords(results.outcome)},` : ""} ${DESIGN_PROSE[design].phrase}, with 95% confidence intervals`,
    header: ["Threshold", ...THRESHOLD_FIGURES.slice(0, -1), "Treat all"],
    rows: models.flatMap(({ name, found }) =>
      headed(
        modelLabel(results, name),
        found.thresholds.map((at) => [...thresholdRow(at).slice(0, -1), fixed(treatAllAt(at.threshold, found), 3)]),
      ),
    ),
    note: joined(
      "PPV and NPV: positive and negative predictive value. The last column is the net benefit of treating everyone; that of treating no one is 0.",
      DESIGNS[design].rows === "refit" &&
        design !== "bootstrap" &&
        models.some(({ found }) => found.thresholds.some(({ rule }) => typeof rule !== "number")) &&
        "Where each fit found its own threshold, their median is shown.",
    ),
  });
}

/** The tables that only a manuscript has. */
export const ownTables = (results: Results): Table[] => [
  ...performanceTable(results),
  ...siteTable(results),
  ...thresholdTable(results),
];

/** The manuscript's tables and figures: for this kind of study, the first four of each that a reader would miss. */
export function chooseExhibits(results: Results, blocks: readonly Block[]): Exhibit[] {
  const [main, design, { ratio }] = [results.mainModel, leadDesign(results), scaleWords(results)];
  // Readers judge an external validation by how its patients differ, so that table may take a second page.
  const isNeeded = (name: string): boolean => name === "patients by cohort" && results.external.length > 0;
  const mostRows = (name: string): number => (name === "performance" ? Infinity : MOST_ROWS * (isNeeded(name) ? 2 : 1));
  const find = (type: Exhibit["type"], name: string | false): Exhibit[] =>
    blocks.filter(
      (block): block is Exhibit =>
        block.type === type && block.name === name && (block.type === "figure" || block.rows.length <= mostRows(name)),
    );
  const first = (type: Exhibit["type"], ...wishes: (string | false | string[])[]): Exhibit[] =>
    wishes.flatMap((wish) => [wish].flat().flatMap((name) => find(type, name))[0] ?? []).slice(0, MOST_OF_EACH);
  const { flow, rows, holdout } = results.cohort;
  return [
    ...first(
      "table",
      ["patients by cohort", "patients"],
      "performance",
      ["each site", "external files"],
      `card ${cardBeside(results) ?? main}`,
      [`rules ${main}`, `update ${main}`, `points ${main}`],
      `horizons ${design}`,
      "at each threshold",
      "subgroups",
    ),
    ...first(
      "figure",
      (flow[0].rows > rows || holdout !== undefined) && "flow",
      `performance curves ${design}`,
      `forest sites ${main}`,
      [`tree ${main}`, `curves ${main}`, `${ratio}s ${main}`, `importance ${main}`, `impurity importance ${main}`],
      designsOf(results, main).map((each) => `risk groups ${each}`),
      [`${ratio} curves ${main}`, `levels ${main}`],
    ),
  ];
}
