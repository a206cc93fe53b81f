import { take } from "../../base/arrays.ts";
import { kernels, type Pointer } from "../../kernels/load.ts";
import {
  allocate,
  allocateCleared,
  allocateCopy,
  allocateRaw,
  viewF64,
  viewU32,
  withScratch,
} from "../../kernels/memory.ts";
import { columnNamed, type Table } from "../../table/column.ts";
import { gather, hasSubsets, leafOf, type StoredTree } from "./stored-tree.ts";

/** Rows are taken this many at a time, which keeps their values near the processor. */
const BATCH_ROWS = 8192;
/** Fewer rows do not repay the copying of each tree. */
const FEWEST_ROWS = 32;

interface Routing {
  /** Its place among the study's. */
  horizon?: number;
  /** Only rows that a tree never drew are sent down it. `draw` writes to `draws` how often it drew each patient. */
  bag?: { patients: Uint32Array; draws: Pointer; draw(tree: number): void };
}

/** Adds to `totals`, for each of `rows`, its output from every tree in turn. `votes` counts the trees. */
export function addTreeOutputs(
  { predictors, trees }: { predictors: readonly string[]; trees: readonly StoredTree[] },
  data: Table,
  rows: Uint32Array,
  totals: Float64Array,
  { horizon = 0, bag }: Routing = {},
): { totals: Float64Array; votes: Uint32Array } {
  const outputsOf = ({ values, otherValues }: StoredTree): Float64Array =>
    horizon > 0 && otherValues ? otherValues.subarray((horizon - 1) * values.length, horizon * values.length) : values;
  const votes = new Uint32Array(rows.length);
  if (rows.length < FEWEST_ROWS) {
    const columns = gather(predictors, data, rows);
    for (const [t, tree] of trees.entries()) {
      bag?.draw(t);
      const [outputs, draws] = [outputsOf(tree), bag && viewU32(bag.draws, rows.length)];
      for (let i = 0; i < rows.length; i++) {
        if (bag && draws?.[bag.patients[i]]) continue;
        totals[i] += outputs[leafOf(tree, columns, i)];
        votes[i]++;
      }
    }
    return { totals, votes };
  }
  const read = predictors.map((name) => columnNamed(data, name));
  // Each batch would draw the bags again.
  const size = bag ? rows.length : BATCH_ROWS;
  for (let start = 0; start < rows.length; start += size) {
    const batch = rows.subarray(start, start + size);
    const count = batch.length;
    withScratch(() => {
      const [table, subsetsAt] = [
        allocate(8 * count * read.length),
        allocateRaw(Uint8Array.from(read, (column) => +hasSubsets(column))),
      ];
      for (const [j, { values }] of read.entries()) viewF64(table + 8 * count * j, count).set(take(values, batch));
      const [totalsAt, votesAt] = [allocateCopy(totals.subarray(start, start + count)), allocateCleared(4 * count)];
      const patientsAt = bag ? allocateRaw(bag.patients) : 0;
      for (const [t, tree] of trees.entries()) {
        bag?.draw(t);
        withScratch(() => {
          const { children, columns, values, levelSides, defaultSides } = tree;
          const [cutsAt, outputs] = [allocateRaw(values), outputsOf(tree)];
          kernels.addLeafOutputs(
            allocateRaw(children),
            allocateRaw(columns),
            cutsAt,
            allocateRaw(levelSides),
            allocateRaw(defaultSides),
            outputs === values ? cutsAt : allocateRaw(outputs),
            children.length,
            table,
            subsetsAt,
            count,
            allocate(8 * (count + children.length)),
            totalsAt,
            votesAt,
            bag?.draws ?? 0,
            patientsAt,
          );
        });
      }
      totals.set(viewF64(totalsAt, count), start);
      votes.set(viewU32(votesAt, count), start);
    });
  }
  return { totals, votes };
}
