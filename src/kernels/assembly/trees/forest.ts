// One tree of a probability forest. A row's record is its packed sums, then its bin in each column.
// The sums are 21 bits each of weight, weight times outcome, and rows, so that one addition tallies all three.
// An outcome is a whole number from 0 to `top`: a yes or no, or a score.

import { below, streamOf } from "./draws";
import { addLevel, bestSubset, columnAt, Node, nodeAt, partition, subsetSums } from "./node";

const FIELD: u64 = 0x1fffff;
const ONE_ROW: u64 = 1 << 42;
const RECORD_BINS: usize = 8;

/** Four columns are tallied at once. Each has a sum and a flag for every bin, which are left cleared. */
const LANE: usize = 2368;
const FLAGS: usize = 2048;
const TALLIES = memory.data(4 * 2368, 64);
/** Below this many rows it is quicker to flag the bins as they are hit than to look through all of them. */
const FEW_ROWS: u32 = 192;

function weightOf(sums: u64): i32 {
  return <i32>(sums & FIELD);
}

function eventsOf(sums: u64): i32 {
  return <i32>((sums >> 21) & FIELD);
}

function rowsOf(sums: u64): i32 {
  return <i32>(sums >> 42);
}

/** Counts how often each patient is drawn, when as many are drawn as there are. */
export function drawPatients(draws: usize, patients: u32, seed: f64): void {
  const stream = streamOf(seed);
  memory.fill(draws, 0, patients << 2);
  for (let i: u32 = 0; i < patients; i++) {
    const at = draws + (inline.always(below(stream, i, patients)) << 2);
    store<u32>(at, load<u32>(at) + 1);
  }
}

/**
 * Makes the first node of the rows whose patients were drawn, and returns their weight.
 * `facts` has each row's patient, count and outcome, as three u32.
 */
export function fillBag(
  root: Node,
  records: usize,
  stride: usize,
  rows: u32,
  facts: usize,
  draws: usize,
  list: usize,
): f64 {
  let end = list;
  let total: u64 = 0;
  let sums: u64 = 0;
  for (let row: u32 = 0; row < rows; row++) {
    const fact = facts + row * 12;
    const weight = <u64>load<u32>(draws + (load<u32>(fact) << 2)) * <u64>load<u32>(fact, 4);
    const isDrawn = <u64>(weight !== 0);
    const own = weight + ((weight * <u64>load<u32>(fact, 8)) << 21) + isDrawn * ONE_ROW;
    store<u64>(records + <usize>row * stride, own);
    store<u32>(end, row);
    end += (<usize>isDrawn) << 2;
    total += weight;
    sums += own;
  }
  root.rows = list;
  root.count = <u32>((end - list) >> 2);
  root.sums = sums;
  return <f64>total;
}

function tallyRow(lane: usize, bin: usize, sums: u64, flags: bool): void {
  store<u64>(lane + (bin << 3), load<u64>(lane + (bin << 3)) + sums);
  if (flags) store<u8>(lane + FLAGS + bin, 255);
}

/**
 * The widths of `Width`, u8 to u64, stand for one to four columns. Each then gets a loop of its own, where the optimiser
 * would merge loops that differ only in an argument. `flags` is a constant where this is inlined.
 */
function tallyRows<Width>(node: Node, records: usize, stride: usize, chosen: usize, flags: bool): void {
  const a = load<usize>(chosen);
  const b = load<usize>(chosen, 4);
  const c = load<usize>(chosen, 8);
  const d = load<usize>(chosen, 12);
  for (let at = node.rows, end = at + (node.count << 2); at < end; at += 4) {
    const record = records + load<usize>(at) * stride;
    const sums = load<u64>(record);
    inline.always(tallyRow(TALLIES, load<u8>(record + a, RECORD_BINS), sums, flags));
    if (alignof<Width>() > 0) inline.always(tallyRow(TALLIES + LANE, load<u8>(record + b, RECORD_BINS), sums, flags));
    if (alignof<Width>() > 1)
      inline.always(tallyRow(TALLIES + 2 * LANE, load<u8>(record + c, RECORD_BINS), sums, flags));
    if (alignof<Width>() > 2)
      inline.always(tallyRow(TALLIES + 3 * LANE, load<u8>(record + d, RECORD_BINS), sums, flags));
  }
}

function tallyColumns(node: Node, records: usize, stride: usize, chosen: usize, width: u32, flags: bool): void {
  if (width === 4) inline.always(tallyRows<u64>(node, records, stride, chosen, flags));
  else if (width === 3) inline.always(tallyRows<u32>(node, records, stride, chosen, flags));
  else if (width === 2) inline.always(tallyRows<u16>(node, records, stride, chosen, flags));
  else inline.always(tallyRows<u8>(node, records, stride, chosen, flags));
}

function tally(node: Node, records: usize, stride: usize, columns: usize, chosen: usize, width: u32): void {
  if (node.count < FEW_ROWS) {
    inline.always(tallyColumns(node, records, stride, chosen, width, true));
    return;
  }
  inline.always(tallyColumns(node, records, stride, chosen, width, false));
  for (let k: u32 = 0; k < width; k++) {
    const lane = TALLIES + <usize>k * LANE;
    const span = columnAt(columns, load<u32>(chosen + (k << 2))).span;
    for (let bin: u32 = 0; bin < span; bin++)
      store<u8>(lane + bin, -(<i32>(load<u64>(lane + (bin << 3)) !== 0)), FLAGS);
  }
}

/** Which of 64 bins are flagged, as bits. Clears the flags. */
function takeFlags(at: usize): u64 {
  let bits: u64 = 0;
  for (let k: usize = 0; k < 64; k += 16) {
    bits |= (<u64>i8x16.bitmask(v128.load(at + k))) << k;
    v128.store(at + k, i32x4.splat(0));
  }
  return bits;
}

let leftSums: u64 = 0;

/** The fall in squared error from the best cut. If that is above `toBeat`, the cut goes into the node. */
function bestCut(node: Node, lane: usize, span: u32, minLeaf: i32, toBeat: f64): f64 {
  const weight = <i64>weightOf(node.sums);
  const events = <i64>eventsOf(node.sums);
  const slack = node.count - 2 * minLeaf;
  let left: u64 = 0;
  let previous: u32 = 0;
  // A positive double orders as its bits do, so the bins on both sides of a cut can ride in the lowest of them.
  let best: u64 = 0;
  let bestLeft: u64 = 0;
  for (let first: u32 = 0; first < span; first += 64) {
    for (let bits = inline.always(takeFlags(lane + FLAGS + first)); bits; bits &= bits - 1) {
      const bin = first + <u32>ctz(bits);
      const leftWeight = <i64>(left & FIELD);
      const excess = <f64>(<i64>((left >> 21) & FIELD) * weight - events * leftWeight);
      const gain = (excess * excess) / <f64>(leftWeight * (weight - leftWeight));
      const isAllowed = -(<u64>(<u32>(<i32>(left >> 42) - minLeaf) <= slack));
      const key = (((reinterpret<u64>(gain) >> 16) << 16) | <u64>(previous + bin)) & isAllowed;
      bestLeft = select<u64>(left, bestLeft, key > best);
      best = select<u64>(key, best, key > best);
      left += load<u64>(lane + (bin << 3));
      store<u64>(lane + (bin << 3), 0);
      previous = bin;
    }
  }
  const gain = reinterpret<f64>((best >> 16) << 16) / <f64>weight;
  if (gain > toBeat) {
    // Midway between the bins that hold rows.
    node.bin = (<u32>(best & 0xffff) - 1) >> 1;
    leftSums = bestLeft;
  }
  return gain;
}

function bestLevels(node: Node, lane: usize, span: u32, minLeaf: i32, toBeat: f64): f64 {
  for (let first: u32 = 0; first < span; first += 64) {
    for (let bits = inline.always(takeFlags(lane + FLAGS + first)); bits; bits &= bits - 1) {
      const bin = first + <u32>ctz(bits);
      const sums = load<u64>(lane + (bin << 3));
      store<u64>(lane + (bin << 3), 0);
      addLevel(bin, sums, eventsOf(sums), weightOf(sums), rowsOf(sums), 0);
    }
  }
  const gain = bestSubset(node, 0, minLeaf, toBeat);
  if (gain > toBeat) leftSums = subsetSums;
  return gain;
}

/** Less than this is rounding error. */
const LEAST_GAIN = 1e-9;

/**
 * Grows a tree from the node that `fillBag` made, and returns how many nodes it has. Each node tries `tries` columns at
 * random, and more until one can split it.
 *
 * @param order - Room for the column numbers, and three more.
 * @param listBytes - The size of the list given to `fillBag`. As much again follows it.
 */
export function growForestTree(
  nodes: usize,
  records: usize,
  stride: usize,
  columns: usize,
  columnCount: u32,
  order: usize,
  listBytes: usize,
  tries: u32,
  minLeaf: i32,
  maxDepth: u32,
  top: i32,
  seed: f64,
): u32 {
  const stream = ~streamOf(seed);
  let draw: u32 = 0;
  for (let j: u32 = 0; j < columnCount; j++) store<u32>(order + (j << 2), j);
  let nodeCount: u32 = 1;
  let node = nodeAt(nodes, 0);
  node.depth = 0;
  node.next = 0;
  while (changetype<usize>(node)) {
    const weight = weightOf(node.sums);
    const events = eventsOf(node.sums);
    const maySplit = events > 0 && events < weight * top && <i32>node.count >= 2 * minLeaf && node.depth < maxDepth;
    let best = LEAST_GAIN;
    for (let tried: u32 = 0; maySplit && tried < columnCount && (tried < tries || best === LEAST_GAIN); ) {
      const width = tried < tries ? min<u32>(4, tries - tried) : 1;
      const chosen = order + (tried << 2);
      for (let k: u32 = 0; k < width; k++, tried++) {
        const other = order + ((tried + inline.always(below(stream, draw++, columnCount - tried))) << 2);
        const column = load<u32>(other);
        store<u32>(other, load<u32>(chosen + (k << 2)));
        store<u32>(chosen + (k << 2), column);
      }
      tally(node, records, stride, columns, chosen, width);
      for (let k: u32 = 0; k < width; k++) {
        const index = load<u32>(chosen + (k << 2));
        const column = columnAt(columns, index);
        const lane = TALLIES + <usize>k * LANE;
        const gain = column.hasSubsets
          ? bestLevels(node, lane, column.span, minLeaf, best)
          : bestCut(node, lane, column.span, minLeaf, best);
        if (gain <= best) continue;
        best = gain;
        node.column = index;
      }
    }
    if (best === LEAST_GAIN) {
      node.firstChild = 0;
      node.value = <f64>events / <f64>weight;
      node = changetype<Node>(node.next);
      continue;
    }

    // The Gini impurity is twice the squared error.
    node.value = (2 * best) / <f64>(top * top);
    node.missingGoesRight = 1;
    node.firstChild = nodeCount;
    const left = nodeAt(nodes, nodeCount++);
    const right = nodeAt(nodes, nodeCount++);
    left.rows = node.depth & 1 ? node.rows - listBytes : node.rows + listBytes;
    const bins = records + RECORD_BINS + node.column;
    left.count = partition(node, columnAt(columns, node.column), bins, stride, node.rows, node.count, left.rows);
    left.sums = leftSums;
    right.rows = left.rows + (left.count << 2);
    right.count = node.count - left.count;
    right.sums = node.sums - leftSums;
    left.depth = right.depth = node.depth + 1;
    right.next = node.next;
    left.next = changetype<usize>(right);
    node = left;
  }
  return nodeCount;
}
