import type { DesignPerformance, Results } from "./results.ts";

interface Design {
  label: string;
  /** Who is judged: a model's own `training` rows, each of them by a `refit` made without it, or rows `heldOut` from all fits. */
  rows: "training" | "refit" | "heldOut";
  /** Whether the refits draw on the same patients at random, so that near chance their intervals are too narrow. */
  isResampled?: true;
  /** Whether its patients come from a place that had no part in making the model. */
  isElsewhere?: true;
  /** Whether it is only for the models that learn nothing. */
  isForGiven?: true;
}

const TABLE = {
  apparent: { label: "apparent", rows: "training" },
  bootstrap: { label: "bootstrap", rows: "refit", isResampled: true },
  crossValidation: { label: "cross-validated", rows: "refit", isResampled: true },
  holdout: { label: "holdout", rows: "heldOut" },
  /** The whole cohort, holdout included. */
  allRows: { label: "all rows", rows: "heldOut", isForGiven: true },
  clusters: { label: "across sites", rows: "refit", isElsewhere: true },
  external: { label: "external", rows: "heldOut", isElsewhere: true },
} satisfies Record<string, Design>;

export type DesignName = keyof typeof TABLE;

/** What each design is, from the least demanding to the most. */
export const DESIGNS: Record<DesignName, Design> = TABLE;

export const DESIGN_NAMES = Object.keys(DESIGNS) as DesignName[];

export const isOnTrainingRows = (design: DesignName): boolean => DESIGNS[design].rows === "training";

/** Whether some external patients are development patients too. */
export const overlaps = ({ overlap }: Results["external"][number]): boolean => Boolean(overlap?.identical);

/** One model under one design. */
export interface UnderDesign {
  name: string;
  design: DesignName;
  found: DesignPerformance;
  /** False if the patients helped to make the model, in a way that the design does not allow for. */
  isValidated: boolean;
}

/** Whether a design that should have tested new patients took in some who helped to make the model. */
export const isUnfair = ({ isValidated, design }: Pick<UnderDesign, "isValidated" | "design">): boolean =>
  !isValidated && !isOnTrainingRows(design);

/** Each model under one design. A model that learns nothing has no training rows: it is shown on all rows. */
export function underDesign(results: Omit<Results, "warnings">, design: DesignName): UnderDesign[] {
  const { rows, isElsewhere } = DESIGNS[design];
  return Object.entries(results.models).flatMap(([name, { performance, learnsNothing, origin }]) => {
    const found = performance[design];
    if (!found || (learnsNothing && rows === "training")) return [];
    const isOfOtherFiles = rows === "heldOut" && isElsewhere;
    const isSeen = isOfOtherFiles ? results.external.some(overlaps) : origin?.learnedFrom === results.data.sha256;
    return { name, design, found, isValidated: rows !== "training" && !isSeen };
  });
}

/** One model under each design that ran for it, the most demanding first. */
export const findingsOf = (results: Omit<Results, "warnings">, model: string): UnderDesign[] =>
  DESIGN_NAMES.toReversed().flatMap((design) => underDesign(results, design).filter(({ name }) => name === model));

export const designsOf = (results: Results, model: string): DesignName[] =>
  findingsOf(results, model).map(({ design }) => design);

/** The designs that ran for any model, in that order. */
export const designsRun = (results: Results): DesignName[] =>
  DESIGN_NAMES.filter((design) => underDesign(results, design).length > 0).reverse();

/** Those of these designs that a report shows. Training rows give way to any design that tests every model. */
export function designsShown(designs: readonly DesignName[]): DesignName[] {
  const isTested = designs.some((design) => !isOnTrainingRows(design) && !DESIGNS[design].isForGiven);
  return designs.filter((design) => !isTested || !isOnTrainingRows(design));
}
