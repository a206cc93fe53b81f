import { type Attempt, attempt } from "../base/errors.ts";
import { listed } from "../base/words.ts";
import type { FitContext } from "../model/context.ts";
import type { Choice } from "../model/contract.ts";
import type { Dataset, Sample } from "../model/sample.ts";
import { plainRegression } from "../outcomes/list.ts";
import { SELECTORS, type SelectorName } from "../steps/selectors/list.ts";
import { unwrapped } from "./given/predict.ts";
import type { ImputerSpec } from "./missing-values.ts";
import { Pipeline, type PipelineSpec } from "./pipeline.ts";
import type { Model } from "./predict.ts";
import { learnPreparation } from "./preparation.ts";
import { prepare } from "./prepare.ts";
import type { Fitted, HeadStart, Procedure } from "./procedure.ts";

export interface SelectionSpec {
  method: SelectorName;
  /** Predictors that are kept whatever the selector says. */
  always: string[];
  /** Fills the gaps for the selector, even if the learner takes them as they are. */
  imputer: ImputerSpec;
}

/** Whether each of these predictors is in the model. */
export function keptChoices(predictors: readonly string[], model: Model): Choice[] {
  const kept = new Set(unwrapped(model).reader.predictors);
  return predictors.map((name) => ({ name, value: kept.has(name), topic: "kept" }));
}

/**
 * Chooses predictors, then runs the whole pipeline on those alone. So the model never asks for a predictor that it
 * dropped, not even to fill in another.
 */
export class Selecting implements Procedure {
  readonly fits: number;
  readonly memorises: boolean;
  readonly isRegression: boolean;
  private readonly whole: Pipeline;

  constructor(
    readonly spec: PipelineSpec,
    private readonly selection: SelectionSpec,
  ) {
    this.whole = new Pipeline(spec);
    this.memorises = this.whole.memorises;
    this.isRegression = this.whole.isRegression && !SELECTORS[selection.method].fits;
    this.fits = 1 + (SELECTORS[selection.method].fits ?? 0);
  }

  get pathKey(): string {
    return this.whole.pathKey;
  }

  parameters(data: Dataset): number {
    return this.whole.parameters(data);
  }

  /** The pipeline for the predictors that this sample selects. */
  narrowed(data: Dataset, sample: Sample, context: FitContext): Pipeline {
    const { selection: _, ...spec } = this.spec;
    const { method, always, imputer } = this.selection;
    const predictors = context.shared(
      sample,
      ["selection", spec.predictors, spec.maxMissing, this.selection],
      (own) => {
        const preparation = learnPreparation({ ...spec, imputer }, data, sample, own);
        const filled = prepare({ ...preparation, unseen: {}, indicators: undefined }, data, sample.rows);
        const forced = always.filter((name) => preparation.predictors.includes(name));
        const chosen = filled.columns.length > 0 ? SELECTORS[method].select(filled, sample, forced, own) : [];
        return preparation.predictors.filter((name) => chosen.includes(name) || forced.includes(name));
      },
    );
    if (predictors.length > 0) return new Pipeline({ ...spec, predictors });
    context.notes.add(`Selection (${method}) kept no predictor, so every patient gets the event rate as their risk.`);
    return new Pipeline({ ...spec, predictors, ...plainRegression(spec), imputer: undefined });
  }

  fit(data: Dataset, sample: Sample, context: FitContext, { start }: HeadStart = {}): Fitted {
    const fitted = this.narrowed(data, sample, context).fit(data, sample, context, { start });
    return { ...fitted, choices: [...keptChoices(this.spec.predictors, fitted.model), ...fitted.choices] };
  }

  words(): string[] {
    const { method, always } = this.selection;
    return [
      SELECTORS[method].words,
      ...(always.length > 0 ? [`${listed(always)} ${always.length > 1 ? "were" : "was"} always kept.`] : []),
      ...this.whole.words(),
    ];
  }
}

export function pipelineOf(spec: PipelineSpec): Pipeline | Selecting {
  return spec.selection ? new Selecting(spec, spec.selection) : new Pipeline(spec);
}

/** The risks that each of these candidates, which share a `pathKey`, gives to rows outside its sample. */
export function heldOutRisks(
  path: readonly (Pipeline | Selecting)[],
  data: Dataset,
  sample: Sample,
  rows: Uint32Array,
  context: FitContext,
): Attempt<Float64Array>[] {
  const { value: narrowed, failure } = attempt(() =>
    path.map((candidate) => candidate.narrowed(data, sample, context)),
  );
  if (failure) return path.map(() => ({ failure }));
  // Selectors that agree, or that keep everything, lead to the same fits. An inner fold's sample has only these held-out rows.
  const places = narrowed.map(({ placeOnPath }) => placeOnPath);
  return context.shared(sample, ["held-out risks", narrowed[0].spec, places], (own) =>
    Pipeline.heldOutRisks(narrowed, data, sample, rows, own),
  );
}
