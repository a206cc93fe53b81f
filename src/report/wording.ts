import { sum } from "../base/arrays.ts";
import { counted, listed } from "../base/words.ts";
import { byMeasure, measuresIn } from "../measures/list.ts";
import type { Difference } from "../measures/performance.ts";
import {
  type DesignName,
  designsOf,
  designsRun,
  designsShown,
  isOnTrainingRows,
  overlaps,
} from "../study/results/designs.ts";
import { columnLabel, columnWords, givenLabel, inSentence } from "../study/results/labels.ts";
import type { Comparison, Results } from "../study/results/results.ts";
import type { Evidence, LegendEntry, Stroke } from "./document.ts";
import { strokeAt } from "./figures/style.ts";

export function labelWithUnit(results: Results, name: string): string {
  const unit = results.columns[name]?.unit;
  return unit ? `${columnLabel(results, name)} (${unit})` : columnLabel(results, name);
}

export function columnList(results: Results, names: readonly string[], most?: number): string {
  const labels = names.map((name) => columnWords(results, name));
  return listed(labels, "and", most);
}

/** A model's label or name, marked if it rests on a score with a value that nobody has confirmed. */
export function modelLabel(results: Pick<Results, "models" | "study">, name: string): string {
  const label = givenLabel(results, name) ?? name;
  return results.models[name]?.origin?.unconfirmed ? `${label} (unconfirmed)` : label;
}

/** Such as "SAPS II" and "Model 2". */
const NEEDS_NO_ARTICLE = /^the |^[^\p{Ll}]+$|^\S*\p{Lu}{2}\S*$|^model \S+$/u;

/** A score's own title inside a sentence. */
export const titlePhrase = (title: string): string => (NEEDS_NO_ARTICLE.test(title) ? title : `the ${title}`);

/** A model inside a sentence: "the points card", "LODS", or for one with no label, "the model “full”". */
export function modelPhrase(results: Results, name: string): string {
  const label = givenLabel(results, name);
  if (label === undefined) return `the model “${modelLabel(results, name)}”`;
  return `${NEEDS_NO_ARTICLE.test(inSentence(label)) ? "" : "the "}${inSentence(modelLabel(results, name))}`;
}

export const modelList = (results: Results, names: readonly string[]): string =>
  listed(names.map((name) => modelPhrase(results, name)));

/** A model in a caption, where a study's only model needs no name. */
export const modelInCaption = (results: Results, name: string): string =>
  Object.keys(results.models).length === 1 && givenLabel(results, name) === undefined
    ? "the model"
    : modelPhrase(results, name);

/** What one line of the data is. */
export const unitOfCount = ({ cohort }: Results): "patient" | "record" =>
  cohort.patients < cohort.rows ? "record" : "patient";

/** A model has the same look in every figure. */
export function modelStroke(results: Results, name: string): Stroke {
  return strokeAt(mainFirst(results).indexOf(name));
}

export function modelLegend(results: Results, models: readonly { name: string }[]): LegendEntry[] {
  const names = [...new Set(models.map(({ name }) => name))];
  return names.map((name) => ({ label: modelLabel(results, name), ...modelStroke(results, name) }));
}

export const DESIGN_TITLES: Record<DesignName, string> = {
  apparent: "Apparent",
  bootstrap: "Bootstrap",
  crossValidation: "Cross-validation",
  holdout: "Holdout",
  allRows: "All rows",
  clusters: "Each site left out",
  external: "External",
};

/** The designs whose own tables and figures are shown. The bootstrap has only some of them, and gives way to any other test. */
export function designsDetailed(results: Results): DesignName[] {
  const lead = leadDesign(results);
  return designsShown(designsRun(results)).filter((design) => design !== "bootstrap" || design === lead);
}

/** For anything measured on the rows that the model was fitted to. */
export const APPARENT: Evidence = { isValidated: false, text: "Apparent: from the model's own rows" };

export const usedToChoose = (chosen: string): Evidence => ({
  isValidated: false,
  text: `Used to choose: flatters the ${chosen}`,
  paperText: "These figures were used to make the choice, so they are optimistic for what was chosen.",
});

export const OVERLAPPING: Evidence = {
  isValidated: false,
  text: "Not a fair test: it includes development patients",
  paperText: "The external validation is not a fair test, since it includes development patients.",
};

export const overlapIn = ({ external }: Results, design: DesignName): Evidence | undefined =>
  design === "external" && external.some(overlaps) ? OVERLAPPING : undefined;

export function evidenceOf(results: Results, design: DesignName): Evidence {
  if (isOnTrainingRows(design)) return APPARENT;
  const { validation, cohort, external } = results;
  const { bootstrap, crossValidation, clusters } = validation;
  const repeats = (crossValidation?.repeats ?? 1) > 1 ? `${crossValidation?.repeats} × ` : "";
  const how: Partial<Record<DesignName, string>> = {
    bootstrap: `bootstrap, ${counted(bootstrap?.replicates ?? 0, "replicate")}`,
    crossValidation: `${repeats}${crossValidation?.folds}-fold cross-validation`,
    holdout: `holdout, ${counted(cohort.holdout?.rows ?? 0, "row")}`,
    allRows: `all ${counted(cohort.rows, "row")}, from which nothing was learned`,
    clusters: `each of ${counted(clusters?.sites ?? 0, "site")} left out`,
    external: `${external.length > 1 ? `${external.length} external cohorts together` : "external data"}, ${counted(sum(external.map(({ rows }) => rows)), "row")}`,
  };
  return overlapIn(results, design) ?? { isValidated: true, text: `Validated: ${how[design]}` };
}

/** The name, caption and evidence of a table or figure that each design has. */
export function captionedFor(results: Results, design: DesignName, name: string, caption: string) {
  return {
    name: `${name} ${design}`,
    caption: `${DESIGN_TITLES[design]}: ${caption}`,
    evidence: evidenceOf(results, design),
  };
}

/** The main model's most demanding design. The body of the report shows this one, and the appendices the rest. */
export const leadDesign = (results: Results): DesignName => designsOf(results, results.mainModel)[0] ?? "apparent";

export function mainFirst({ models, mainModel }: Results): string[] {
  return [mainModel, ...Object.keys(models).filter((name) => name !== mainModel)];
}

function reversed({ difference, lower, upper, p }: Difference): Difference {
  const minus = (value: number | null): number | null => (value === null ? null : -value);
  return { difference: minus(difference), lower: minus(upper), upper: minus(lower), p };
}

/** A model's comparisons under one design, each turned so that it is `a`. */
export function pairsWith({ comparisons }: Results, name: string, design: DesignName): Comparison[] {
  const turned = (pair: Comparison): Comparison => ({
    ...pair,
    a: pair.b,
    b: pair.a,
    ...byMeasure(measuresIn(pair), (measure) => pair[measure] && reversed(pair[measure])),
    thresholds: pair.thresholds.map((at) => ({ ...at, netBenefit: reversed(at.netBenefit), ppv: reversed(at.ppv) })),
  });
  return comparisons.flatMap((pair) => {
    if (pair.design !== design) return [];
    return pair.a === name ? pair : pair.b === name ? turned(pair) : [];
  });
}

/** To go before "patients", where there are external ones too. */
export const ownCohorts = ({ external, cohort }: Results): string =>
  external.length === 0 ? "" : `development ${cohort.holdout ? "and held-out " : ""}`;
