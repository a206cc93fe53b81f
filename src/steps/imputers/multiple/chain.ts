import { groupBy, take, zeros } from "../../../base/arrays.ts";
import type { Design } from "../../../kernels/design.ts";
import type { Pointer } from "../../../kernels/load.ts";
import { allocate, viewF64, withScratch } from "../../../kernels/memory.ts";
import type { FitContext } from "../../../model/context.ts";
import type { Dataset, Sample } from "../../../model/sample.ts";
import { kindOf } from "../../../outcomes/list.ts";
import { Cholesky, dot, plus } from "../../../stats/matrix.ts";
import type { Random } from "../../../stats/random.ts";
import { chiSquareDraw, normalDraw } from "../../../stats/variates.ts";
import { fillable } from "../gaps.ts";
import { evaluate } from "../regression/features.ts";
import { chooseInputs } from "../regression/inputs.ts";
import { Training } from "../regression/training.ts";
import { matchDonors } from "./match.ts";
import { type Part, RunningProducts } from "./products.ts";

/** With more features than this, each regression takes those that predict its target best. */
const MOST_INPUTS = 34;
const PATIENTS_PER_INPUT = 5;
/** Added to the standardised predictions, since numbers of one sign and size sort twice as fast. */
const ORIGIN = 96;

/** A regression that draws a column's missing values, or decides whether they are one of its levels. */
interface Step {
  target: number;
  /** The outcome first. */
  inputs: number[];
  known: Part;
  donors: Uint32Array;
}

/** The training rows as the chains have filled them so far. */
interface Filled {
  design: Design;
  products: RunningProducts;
}

interface IncompleteColumn {
  column: number;
  /** Its features. */
  own: number[];
  gaps: Uint32Array;
  donors: Uint32Array;
  steps: Step[];
}

/** Each position, as many times as its weight. */
function repeated(weights: Float64Array): Uint32Array {
  const positions: number[] = [];
  for (let i = 0; i < weights.length; i++) for (let copy = 0; copy < weights[i]; copy++) positions.push(i);
  return Uint32Array.from(positions);
}

/** A category is drawn a level at a time: is it the first? If not, among the rest, is it the second? */
function planColumn(training: Training, products: RunningProducts, column: number, own: number[]): IncompleteColumn {
  const { features, data, sample } = training;
  const { values } = data.columns[column];
  const known = new Float64Array(sample.counts).map((count, i) => (Number.isNaN(values[sample.rows[i]]) ? 0 : count));
  const steps = (own.length > 1 ? own.slice(0, -1) : own).map((target): Step => {
    const from = own.length > 1 ? (features[target].level as number) : -Infinity;
    const weights = known.map((count, i) => (values[sample.rows[i]] >= from ? count : 0));
    const donors = repeated(weights);
    const most = Math.min(MOST_INPUTS, Math.floor(donors.length / PATIENTS_PER_INPUT));
    const others = [...features.keys()].filter((index) => !own.includes(index));
    const inputs =
      others.length <= most ? others : chooseInputs(training, target, { most, leastGain: 0, admits: () => true });
    const outcome = training.outcome.map((_, k) => features.length + k);
    return { target, inputs: [...outcome, ...inputs], known: products.partWhere((i) => weights[i] > 0), donors };
  });
  return { column, own, gaps: training.gaps[column], donors: repeated(known), steps };
}

/** A column that holds an equation's value at these positions, at least. */
function predictedAt(design: Design, inputs: number[], coefficients: number[], positions: Uint32Array): Pointer {
  // Picking cells out costs about twice as much as reading them in order.
  if (2 * positions.length * inputs.length > design.rows * design.columns) {
    const all = zeros(design.columns).with(0, coefficients[0]);
    for (const [k, input] of inputs.entries()) all[input + 1] = coefficients[k + 1];
    return design.combined(all);
  }
  const out = allocate(8 * design.rows);
  evaluate({ inputs, coefficients }, design, positions, out);
  return out;
}

/** Draws the regression's coefficients from their posterior (Rubin 1987), then a donor for each recipient. */
function drawDonors(filled: Filled, step: Step, recipients: Uint32Array, random: Random): Uint32Array {
  const { target, inputs, known, donors } = step;
  const products = filled.products.over([0, ...inputs.map((input) => input + 1), target + 1], known);
  const last = inputs.length + 1;
  const factor = new Cholesky(products, [...products.keys()].slice(0, last), 1e-6);
  const best = factor.solve(products[last]);
  const unexplained = Math.max(0, products[last][last] - dot(best, products[last]));
  const spread = Math.sqrt(unexplained / chiSquareDraw(Math.max(2, donors.length - factor.kept.length), random));
  const drawn = plus(best, factor.colour(factor.kept.map(() => normalDraw(random))), spread);
  const predicted = (coefficients: number[], positions: Uint32Array): Float64Array =>
    withScratch(() => {
      const at = predictedAt(filled.design, inputs, coefficients.with(0, coefficients[0] + ORIGIN), positions);
      return take(viewF64(at, filled.design.rows), positions);
    });
  return matchDonors(donors, predicted(best, donors), predicted(drawn, recipients), random);
}

/** For each of a column's gaps, the position whose value it takes. */
function drawColumn(filled: Filled, { gaps, own, steps }: IncompleteColumn, random: Random): Uint32Array {
  if (own.length === 1) return drawDonors(filled, steps[0], gaps, random);
  const chosen = new Uint32Array(gaps.length);
  let undecided = gaps.map((_, i) => i);
  for (const step of steps) {
    const donors = drawDonors(filled, step, take(gaps, undecided), random);
    const hasLevel = filled.design.column(step.target + 1);
    for (let i = 0; i < donors.length; i++) chosen[undecided[i]] = donors[i];
    undecided = undecided.filter((_, i) => hasLevel[donors[i]] === 0);
  }
  return chosen;
}

/** One chain, from random values to its last draw: for each incomplete column, the donor of each gap. */
function runChain(filled: Filled, plans: IncompleteColumn[], iterations: number, random: Random): Uint32Array[] {
  const adopt = ({ own, gaps }: IncompleteColumn, donors: Uint32Array): Uint32Array => {
    for (const feature of own) filled.products.copy(feature + 1, gaps, donors);
    return donors;
  };
  let drawn = plans.map((plan) =>
    adopt(
      plan,
      plan.gaps.map(() => plan.donors[random.below(plan.donors.length)]),
    ),
  );
  // A lone incomplete column depends on no other draw.
  for (let left = plans.length > 1 ? iterations : 1; left > 0; left--)
    drawn = plans.map((plan, k) => (plan.steps.length > 0 ? adopt(plan, drawColumn(filled, plan, random)) : drawn[k]));
  return drawn;
}

/** The training rows completed several times over by chained equations, with the outcome among the inputs. */
export function completions(
  { imputations, iterations }: { imputations: number; iterations: number },
  data: Dataset,
  sample: Sample,
  context: FitContext,
): Dataset[] {
  return withScratch(() => {
    const training = new Training(data, sample, kindOf(data).forImputing(data, sample));
    const { features, gaps, present, design } = training;
    const products = new RunningProducts(design, new Float64Array(sample.counts), training.products);
    const owned = groupBy(features.keys(), (index) => features[index].column);
    const plans = [...gaps.keys()]
      .filter((column) => gaps[column].length > 0)
      .sort((a, b) => present[b] - present[a])
      .map((column) => planColumn(training, products, column, owned.get(column) ?? []));
    const { rows } = sample;
    return Array.from({ length: imputations }, (_, index) => {
      const completed = fillable(data);
      runChain({ design, products }, plans, iterations, context.random(`imputation ${index}`)).forEach((donors, k) => {
        const { values } = completed.columns[plans[k].column];
        for (let i = 0; i < donors.length; i++) values[rows[plans[k].gaps[i]]] = values[rows[donors[i]]];
      });
      return completed;
    });
  });
}
