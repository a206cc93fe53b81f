import { type Attempt, attempt } from "../base/errors.ts";
import type { LearnerDetails, LearnerName } from "../learners/list.ts";
import type { FitContext } from "../model/context.ts";
import type { Learner } from "../model/contract.ts";
import type { Dataset, Sample } from "../model/sample.ts";
import { learnerFor } from "../outcomes/list.ts";
import { imputerNamed } from "../steps/imputers/list.ts";
import { columnNamed, hasMissing } from "../table/column.ts";
import { withImputations } from "./missing-values.ts";
import { overImputations } from "./over-imputations.ts";
import { type PipelineModel, predictRisks } from "./predict.ts";
import { learnPreparation, type PreparationSpec } from "./preparation.ts";
import { type Preparation, prepare } from "./prepare.ts";
import type { Fitted, HeadStart, Procedure } from "./procedure.ts";
import type { SelectionSpec } from "./selection.ts";

export interface PipelineSpec extends PreparationSpec {
  kind: "pipeline";
  /** If present, the procedure is a `Selecting` one. */
  selection?: SelectionSpec;
  outcomeKind: string;
  learner: LearnerName;
  options: Record<string, unknown>;
}

interface Prepared {
  preparation: Preparation;
  training: Dataset;
}

/** Leave out, fill in, learn. */
export class Pipeline implements Procedure {
  readonly fits = 1;
  readonly memorises: boolean;
  readonly isRegression: boolean;
  readonly parts: Procedure["parts"];
  readonly crossFit: Procedure["crossFit"];
  private readonly learner: Learner;
  /** The options along its learner's path. */
  private readonly along: string[];

  constructor(readonly spec: PipelineSpec) {
    const learner = learnerFor(spec, spec.learner);
    this.learner = spec.imputer && imputerNamed(spec.imputer.method).completions ? overImputations(learner) : learner;
    this.memorises = this.learner.memorises;
    this.isRegression = learner.isRegression ?? false;
    const { parts, crossFit, path } = this.learner;
    this.along = [path?.option ?? []].flat();
    this.parts = parts && {
      count: parts.count(spec.options),
      compute: (index, data, sample, context) =>
        parts.compute(index, spec.options, this.prepared(data, sample, context).training, sample, context),
    };
    // The folds share what was learned before the learner, which is sound only while none of that has seen the outcome.
    this.crossFit =
      crossFit &&
      ((data, sample, folds, context) => {
        const prepared = this.prepared(data, sample, context);
        const { model, risks } = crossFit(spec.options, prepared.training, sample, folds, context);
        return { fitted: this.fitted(model, prepared, sample, context), risks };
      });
  }

  parameters(data: Dataset): number {
    const columns = this.spec.predictors.map((name) => columnNamed(data, name));
    const indicators = this.spec.imputer?.indicator ? columns.filter(({ values }) => hasMissing(values)).length : 0;
    return (
      indicators +
      (this.learner.parameters?.(this.spec.options, columns) ??
        columns.reduce((total, { levels }) => total + Math.max(1, levels.length - 1), 0))
    );
  }

  fit(data: Dataset, sample: Sample, context: FitContext, { start, parts }: HeadStart = {}): Fitted {
    const { learner, options } = this.spec;
    const prepared = this.prepared(data, sample, context);
    const near = start?.kind === "pipeline" && start.learner === learner ? start.model : undefined;
    const model = this.learner.fit(options, prepared.training, sample, context, near, parts);
    return this.fitted(model, prepared, sample, context);
  }

  private fitted(model: unknown, { preparation, training }: Prepared, sample: Sample, context: FitContext): Fitted {
    const { learner, options } = this.spec;
    return {
      model: { kind: "pipeline", ...preparation, learner, model } as PipelineModel,
      choices: this.learner.choices?.(model, options, training.columns) ?? [],
      importance: () => this.learner.importance?.(model),
      details: (request) => ({
        learner,
        selected: preparation.predictors,
        impurityImportance: this.learner.importance?.(model),
        ...(this.learner.details?.(model, options, training, sample, request, context) as LearnerDetails),
      }),
    };
  }

  /** Sound only while no step before the learner has seen the outcome. */
  outOfBagRisks(
    { model }: PipelineModel,
    data: Dataset,
    sample: Sample,
    context: FitContext,
  ): Float64Array | undefined {
    return this.learner.outOfBagRisks?.(model, this.prepared(data, sample, context).training, sample, context);
  }

  /** It selects nothing. See `Selecting.narrowed`. */
  narrowed(): Pipeline {
    return this;
  }

  /** The same for all pipelines that differ only along their learner's path. */
  get pathKey(): string {
    const options = Object.entries(this.spec.options).filter(([key]) => !this.along.includes(key));
    return JSON.stringify({ ...this.spec, options });
  }

  /** What tells it from the others with its `pathKey`. */
  get placeOnPath(): unknown[] {
    return this.along.map((key) => this.spec.options[key]);
  }

  /** The risks that each of these pipelines, which share a `pathKey`, gives to rows outside its sample. */
  static heldOutRisks(
    path: readonly Pipeline[],
    data: Dataset,
    sample: Sample,
    rows: Uint32Array,
    context: FitContext,
  ): Attempt<Float64Array>[] {
    const [first] = path;
    const along = first.learner.path;
    if (!along || path.length === 1) {
      return path.map((pipeline) => attempt(() => predictRisks(pipeline.fit(data, sample, context).model, data, rows)));
    }
    const { value, failure } = attempt(() => {
      const { preparation, training } = first.prepared(data, sample, context);
      const heldOut = prepare(preparation, data, rows);
      const options = path.map(({ spec }) => spec.options);
      return along.risks(options, training, sample, heldOut, rows, context);
    });
    return failure ? path.map(() => ({ failure })) : value;
  }

  words(): string[] {
    return [this.learner.words(this.spec.options)];
  }

  private prepared(data: Dataset, sample: Sample, context: FitContext): Prepared {
    const { predictors, maxMissing, imputer } = this.spec;
    const unfilled = this.learner.unfilled?.(this.spec.options);
    return context.shared(sample, ["prepared rows", predictors, maxMissing, imputer, unfilled], (own) => {
      const preparation = { ...learnPreparation(this.spec, data, sample, own), ...(unfilled && { unfilled }) };
      const filled = prepare({ ...preparation, unseen: {} }, data, sample.rows);
      return { preparation, training: withImputations(imputer, filled, data, preparation.predictors, sample, own) };
    });
  }
}
