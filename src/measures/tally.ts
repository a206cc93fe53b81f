import { kernels } from "../kernels/load.ts";
import { allocate, allocateRaw, viewF64, withScratch } from "../kernels/memory.ts";
import { allocateWeights, type Weights } from "../kernels/vector.ts";

/** Patients grouped by distinct risk, highest first. Every measure of ranking is a function of this. */
export interface Tally {
  /** Each group's risk, and the events and non-events at that risk or above. */
  risk: Float64Array;
  events: Float64Array;
  nonEvents: Float64Array;
  totalEvents: number;
  totalNonEvents: number;
  /** Pairs of an event and a non-event in which the event has the higher risk, ties counting half. */
  concordant: number;
  /** The sum, over events, of the precision at their own risk. */
  precision: number;
  /** The sums of the risks, and of (risk − outcome)². */
  expected: number;
  squaredError: number;
}

/** @param order - Positions by ascending risk. Rows with a weight of 0 are passed over. */
export function tally(outcome: Uint8Array, risks: Float64Array, order: Uint32Array, weights?: Weights): Tally {
  const rows = order.length;
  return withScratch(() => {
    const inputs = [allocateRaw(risks), allocateRaw(outcome), allocateWeights(weights), allocateRaw(order)];
    const stride = 8 * (rows + 4);
    const [out, sumsAt] = [allocate(3 * stride + 16) + 16, allocate(32)];
    const groups = kernels.tallyRisks(...inputs, rows, out, stride);
    kernels.sumTally(out, stride, groups, sumsAt);
    // One array is much quicker to make than three.
    const all = new Float64Array(3 * groups);
    const part = (place: number): Float64Array => {
      all.set(viewF64(out + place * stride, groups), place * groups);
      return all.subarray(place * groups, (place + 1) * groups);
    };
    const [risk, events, nonEvents, sums] = [part(0), part(1), part(2), viewF64(sumsAt, 4)];
    return {
      risk,
      events,
      nonEvents,
      totalEvents: events[groups - 1],
      totalNonEvents: nonEvents[groups - 1],
      concordant: sums[0],
      precision: sums[1],
      expected: sums[2],
      squaredError: sums[3],
    };
  });
}

/** A running total before group `g`. */
export const before = (totals: Float64Array, g: number): number => (g > 0 ? totals[g - 1] : 0);
