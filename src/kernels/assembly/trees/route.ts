// Sends rows down a stored tree a node at a time, parting each node's list of rows with no branch to mispredict.

import { pairAt } from "../design";
import { toBothEnds } from "./packing";

const UNKNOWN: u32 = 2;

/** All ones for each of two values that goes left. `byDefault` is all ones if a missing value does. */
function twoGoLeft(values: usize, first: usize, second: usize, cut: v128, byDefault: v128): v128 {
  const x = inline.always(pairAt(values, first, second));
  return v128.or(f64x2.lt(x, cut), v128.and(f64x2.ne(x, x), byDefault));
}

// Each of the next two copies a list to `to`, the rows that go left from its start and the others from its end, and
// returns where they meet.

function partByCut(values: usize, cut: f64, defaultSide: u32, from: usize, end: usize, to: usize): usize {
  const cuts = f64x2.splat(cut);
  const byDefault = i32x4.splat(defaultSide - 1);
  let left = to;
  let at = from;
  for (; at + 32 <= end; at += 16) {
    const low = inline.always(twoGoLeft(values, load<usize>(at), load<usize>(at, 4), cuts, byDefault));
    const high = inline.always(twoGoLeft(values, load<usize>(at, 8), load<usize>(at, 12), cuts, byDefault));
    const lefts = i32x4.bitmask(v128.shuffle<f32>(low, high, 0, 2, 4, 6));
    left += inline.always(toBothEnds(v128.load(at), lefts, left, left + end - at));
  }
  for (; at < end; at += 4) {
    const row = load<usize>(at);
    store<usize>(left, row);
    store<usize>(left + end - at - 4, row);
    left += i32x4.extract_lane(inline.always(twoGoLeft(values, row, row, cuts, byDefault)), 0) & 4;
  }
  return left;
}

function partByLevel(levels: usize, sides: usize, defaultSide: u32, from: usize, end: usize, to: usize): usize {
  let left = to;
  for (let at = from; at < end; at += 4) {
    const row = load<usize>(at);
    store<usize>(left, row);
    store<usize>(left + end - at - 4, row);
    const level = load<f64>(levels + row);
    // Adding 2^52 leaves a whole number in the low bits.
    const side = level >= 0 ? <u32>load<u8>(sides + <usize>reinterpret<u64>(level + 4503599627370496)) : UNKNOWN;
    left += (select<u32>(defaultSide, side, side === UNKNOWN) ^ 1) << 2;
  }
  return left;
}

/** Lists the rows to be sent, each as its offset in a column, counts their votes, and returns where the list ends. */
function listRows(list: usize, rows: usize, votes: usize, draws: usize, patients: usize): usize {
  let end = list;
  for (let i: usize = 0; i < rows << 2; i += 4) {
    const isSent = draws ? <usize>(load<u32>(draws + (load<usize>(patients + i) << 2)) === 0) : 1;
    store<usize>(end, i << 1);
    store<usize>(votes + i, load<usize>(votes + i) + isSent);
    end += isSent << 2;
  }
  return end;
}

/**
 * Adds to each row's total the output of its leaf, and counts its vote. The first six are the arrays of a `StoredTree`.
 *
 * @param table - The rows' values, a column after another. `hasSubsets` has a byte for each column.
 * @param room - 8 bytes for each row, then 8 for each node.
 * @param draws - If not 0, how often the tree drew each of `patients`. Only rows that it never drew are then sent.
 */
export function addLeafOutputs(
  children: usize,
  columns: usize,
  cuts: usize,
  levelSides: usize,
  defaultSides: usize,
  outputs: usize,
  nodes: usize,
  table: usize,
  hasSubsets: usize,
  rows: usize,
  room: usize,
  totals: usize,
  votes: usize,
  draws: usize,
  patients: usize,
): void {
  // There are two lists, and a node's rows pass from one to the other. A child comes after its parent.
  const second = room + (rows << 2);
  const spans = room + (rows << 3);
  memory.fill(spans, 0, nodes << 3);
  store<usize>(spans, room);
  store<usize>(spans, listRows(room, rows, votes, draws, patients), 4);
  for (let node: usize = 0; node < nodes; node++) {
    const from = load<usize>(spans + (node << 3));
    const end = load<usize>(spans + (node << 3), 4);
    const child = load<usize>(children + (node << 2));
    if (!child) {
      const output = load<f64>(outputs + (node << 3));
      for (let at = from; at < end; at += 4)
        store<f64>(totals + load<usize>(at), load<f64>(totals + load<usize>(at)) + output);
      continue;
    }
    const column = <usize>load<u16>(columns + (node << 1));
    const values = table + column * (rows << 3);
    const cut = load<f64>(cuts + (node << 3));
    const byDefault = <u32>load<u8>(defaultSides + node);
    const to = select<usize>(from + (rows << 2), from - (rows << 2), from < second);
    const middle = load<u8>(hasSubsets + column)
      ? partByLevel(values, levelSides + <usize>cut, byDefault, from, end, to)
      : partByCut(values, cut, byDefault, from, end, to);
    v128.store(spans + (child << 3), i32x4(<i32>to, <i32>middle, <i32>middle, <i32>(to + end - from)));
  }
}
