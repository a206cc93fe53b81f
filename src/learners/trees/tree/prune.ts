import { countBelow } from "../../../base/arrays.ts";
import { shrunkRate } from "../../../stats/summaries.ts";
import type { GrownNode } from "./grow.ts";
import type { PruningStep } from "./predict.ts";

export const leafRisk = ({ events, weight }: GrownNode, prevalence: number): number =>
  shrunkRate(events, weight, prevalence);

export interface Criterion {
  /** A node's total error on its own training rows, were it a leaf. */
  error(node: GrownNode): number;
  /** What a leaf says of a new row. That row's error is the square of its distance from the outcome. */
  verdict(node: GrownNode, prevalence: number): number;
}

export const CRITERIA: Record<"brier" | "error", Criterion> = {
  brier: { error: ({ events, weight }) => (events * (weight - events)) / weight, verdict: leafRisk },
  error: {
    error: ({ events, weight }) => Math.min(events, weight - events),
    verdict: ({ events, weight }) => +(2 * events > weight),
  },
};

/** A subtree as it stands just before its root is pruned. */
interface Subtree {
  /** Its root's, as a leaf. */
  ownError: number;
  error: number;
  splits: number;
  complexity: number;
}

const leafOf = (error: number): Subtree => ({ ownError: error, error, splits: 0, complexity: 0 });

const savingOf = (error: number, a: Subtree, b: Subtree): number =>
  (error - a.error - b.error) / (a.splits + b.splits + 1);

/** Complexities closer than this share differ by rounding alone. */
const TIED = 1e-12;

/**
 * Each split's complexity is the error that its subtree saves, per split. Like rpart, this takes one pass from the leaves
 * up, in which a child that is a weaker link than its parent counts as a leaf.
 */
export function weighLinks(node: GrownNode, criterion: Criterion): Subtree {
  const own = criterion.error(node);
  if (!node.branch) return leafOf(own);
  const { children } = node.branch;
  const left = weighLinks(children[0], criterion);
  const right = weighLinks(children[1], criterion);
  let weaker = left.complexity < right.complexity ? left : right;
  let stronger = weaker === left ? right : left;
  if (savingOf(own, weaker, stronger) > weaker.complexity) {
    weaker = leafOf(weaker.ownError);
    if (savingOf(own, weaker, stronger) > stronger.complexity) stronger = leafOf(stronger.ownError);
  }
  const complexity = savingOf(own, weaker, stronger);
  node.branch.complexity = complexity > TIED * own ? complexity : 0;
  if (node.branch.complexity === 0) return leafOf(own);
  return {
    ownError: own,
    error: weaker.error + stronger.error,
    splits: weaker.splits + stronger.splits + 1,
    complexity,
  };
}

/** Visits each node with the range of prices at which it is a leaf: from its own complexity up to its parent's. */
function eachNode(node: GrownNode, visit: (node: GrownNode, from: number, to: number) => void, to = Infinity): void {
  const from = Math.min(to, node.branch?.complexity ?? 0);
  visit(node, from, to);
  if (!node.branch) return;
  eachNode(node.branch.children[0], visit, from);
  eachNode(node.branch.children[1], visit, from);
}

const barOf = (price: number): number => price * (1 + TIED);

/** Whether a split survives when each leaf costs `price`, given that its parent does. */
export const survives = (complexity: number, price: number): boolean => complexity > barOf(price);

/** Totals over the leaves of the trees pruned at each of some descending prices. */
class LeafTotals {
  private readonly changes: Float64Array;

  /** What a complexity must pass to survive each price, from the least up. */
  private readonly bars: Float64Array;

  constructor(private readonly prices: readonly number[]) {
    this.bars = Float64Array.from(prices, barOf).reverse();
    this.changes = new Float64Array(prices.length + 1);
  }

  add(value: number, from: number, to: number): void {
    this.changes[this.firstSurviving(to)] += value;
    this.changes[this.firstSurviving(from)] -= value;
  }

  totals(): number[] {
    let total = 0;
    return this.prices.map((_, k) => (total += this.changes[k]));
  }

  private firstSurviving(complexity: number): number {
    return this.bars.length - countBelow(this.bars, complexity);
  }
}

/** The prices at which the tree changes, from the highest down to 0. */
function criticalPrices(root: GrownNode): number[] {
  const all = new Set([0]);
  eachNode(root, (_, from) => all.add(from));
  const descending = [...all].sort((a, b) => b - a);
  return descending.filter((price, k) => k === 0 || survives(descending[k - 1], price));
}

/**
 * The nested trees, each judged by the trees of the folds, which are pruned at the geometric middle of its range of
 * prices (Breiman et al. 1984).
 *
 * @param foldTrees - Grown one at a time, as they are asked for.
 */
export function pruningSteps(root: GrownNode, foldTrees: Iterable<GrownNode>, criterion: Criterion): PruningStep[] {
  const prices = criticalPrices(root);
  const [leaves, training] = [new LeafTotals(prices), new LeafTotals(prices)];
  eachNode(root, (node, from, to) => {
    leaves.add(1, from, to);
    training.add(criterion.error(node), from, to);
  });

  const middles = prices.map((price, k) => (k === 0 ? Number.MAX_SAFE_INTEGER : Math.sqrt(price * prices[k - 1])));
  const [errors, squares] = [new LeafTotals(middles), new LeafTotals(middles)];
  for (const foldRoot of foldTrees) {
    weighLinks(foldRoot, criterion);
    // A price is in units of total error, which fewer rows have less of.
    const scale = root.weight / foldRoot.weight;
    eachNode(foldRoot, (node, from, to) => {
      if (node.heldOutWeight === 0 || from === to) return;
      const verdict = criterion.verdict(node, foldRoot.events / foldRoot.weight);
      const ifEvent = (1 - verdict) * (1 - verdict);
      const ifNone = verdict * verdict;
      const events = node.heldOutEvents;
      const others = node.heldOutWeight - events;
      errors.add(events * ifEvent + others * ifNone, from * scale, to * scale);
      squares.add(events * ifEvent * ifEvent + others * ifNone * ifNone, from * scale, to * scale);
    });
  }

  const size = root.weight;
  const [leafCounts, trainingErrors, errorSums, squareSums] = [leaves, training, errors, squares].map((each) =>
    each.totals(),
  );
  return prices.map((price, k) => ({
    cp: price / criterion.error(root),
    leaves: leafCounts[k],
    trainingError: trainingErrors[k] / size,
    crossValidatedError: errorSums[k] / size,
    standardError: Math.sqrt(Math.max(0, squareSums[k] - errorSums[k] ** 2 / size)) / size,
  }));
}

/** The smallest tree with the least cross-validated error. */
export function bestStep(steps: readonly PruningStep[]): PruningStep {
  return steps.reduce((best, step) => (step.crossValidatedError < best.crossValidatedError - TIED ? step : best));
}
