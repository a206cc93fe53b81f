import { addTotals, total } from "./design";
import { logarithm, one } from "./transcendental";

/**
 * Walks the rows from the highest risk down, and writes three doubles arrays `stride` bytes apart: each distinct risk, and
 * the events and non-events at that risk or above. Returns how many risks there are; those with no patient are passed over.
 */
export function tallyRisks(
  risks: usize,
  outcome: usize,
  weights: usize,
  order: usize,
  rows: usize,
  out: usize,
  stride: usize,
): usize {
  let group = out;
  let events = 0.0;
  let nonEvents = 0.0;
  let isFilled: usize = 0;
  let previous = NaN;
  // Written without branches: whether a row was drawn, or had the event, cannot be predicted.
  for (let at = order + (rows << 2); at > order; at -= 4) {
    const row = load<usize>(at - 4);
    const risk = load<f64>(risks + (row << 3));
    const opens = <usize>(risk !== previous) & isFilled;
    group += opens << 3;
    previous = risk;
    const weight = weights ? load<f64>(weights + (row << 3)) : 1;
    isFilled = (isFilled ^ opens) | <usize>(weight > 0);
    const ofEvent = weight * <f64>(<i32>load<u8>(outcome + row));
    events += ofEvent;
    nonEvents += weight - ofEvent;
    store<f64>(group, risk);
    store<f64>(group + stride, events);
    store<f64>(group + 2 * stride, nonEvents);
  }
  return ((group - out) >> 3) + isFilled;
}

/** Writes the four sums of a `Tally` to `sums`. Each of its arrays needs room for one more double before and after it. */
export function sumTally(risks: usize, stride: usize, groups: usize, sums: usize): void {
  const end = risks + (groups << 3);
  for (let part: usize = 0; part < 3 * stride; part += stride) {
    store<f64>(risks + part - 8, 0);
    store<f64>(end + part, load<f64>(end + part - 8));
  }
  let twiceConcordant = f64x2.splat(0);
  let precision = twiceConcordant;
  let expected = twiceConcordant;
  let squaredError = twiceConcordant;
  for (let at = risks; at < end; at += 16) {
    const risk = v128.load(at);
    const events = v128.load(at + stride);
    const nonEvents = v128.load(at + 2 * stride);
    const eventsAbove = v128.load(at + stride - 8);
    const ownEvents = f64x2.sub(events, eventsAbove);
    const ownNonEvents = f64x2.sub(nonEvents, v128.load(at + 2 * stride - 8));
    twiceConcordant = f64x2.add(twiceConcordant, f64x2.mul(ownNonEvents, f64x2.add(events, eventsAbove)));
    precision = f64x2.add(precision, f64x2.div(f64x2.mul(ownEvents, events), f64x2.add(events, nonEvents)));
    const misplaced = f64x2.mul(ownNonEvents, risk);
    expected = f64x2.add(expected, f64x2.add(f64x2.mul(ownEvents, risk), misplaced));
    const shortfall = f64x2.sub(one(), risk);
    const errors = f64x2.add(f64x2.mul(ownEvents, f64x2.mul(shortfall, shortfall)), f64x2.mul(misplaced, risk));
    squaredError = f64x2.add(squaredError, errors);
  }
  memory.fill(sums, 0, 32);
  addTotals(sums, f64x2.mul(twiceConcordant, f64x2.splat(0.5)), precision);
  addTotals(sums + 16, expected, squaredError);
}

/** The mean of −ln(the chance given to what happened), clipped. Without `weights`, each row stands once. Overwrites `risks`. */
export function meanLogLoss(risks: usize, outcome: usize, weights: usize, rows: usize, clip: f64): f64 {
  const least = f64x2.splat(clip);
  const most = f64x2.splat(1 - clip);
  for (let i: usize = 0; i < rows; i += 2) {
    const bytes = v128.load16_splat(outcome + i);
    const hadEvent = f64x2.convert_low_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes)));
    const chance = f64x2.abs(f64x2.sub(v128.load(risks + (i << 3)), f64x2.sub(one(), hadEvent)));
    v128.store(risks + (i << 3), f64x2.pmin(f64x2.pmax(chance, least), most));
  }
  let logs = f64x2.splat(0);
  // Rows that stand once share a logarithm. The product of eight clipped chances is still far from underflow.
  const shared: usize = weights ? 0 : rows & ~15;
  for (let at = risks; at < risks + (shared << 3); at += 128) {
    let product = v128.load(at);
    for (let k: usize = 16; k < 128; k += 16) product = f64x2.mul(product, v128.load(at + k));
    logs = f64x2.add(logs, inline.always(logarithm(product)));
  }
  for (let at = risks + (shared << 3); at < risks + (rows << 3); at += 16)
    v128.store(at, inline.always(logarithm(v128.load(at))));
  let size = f64x2.splat(<f64>(shared >> 1));
  for (let i = shared; i < rows; i += 2) {
    let count = weights ? v128.load(weights + (i << 3)) : one();
    if (i + 1 === rows) count = f64x2.replace_lane(count, 1, 0);
    logs = f64x2.add(logs, f64x2.mul(count, v128.load(risks + (i << 3))));
    size = f64x2.add(size, count);
  }
  return -total(logs) / total(size);
}
