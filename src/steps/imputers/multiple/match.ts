import { countBelow } from "../../../base/arrays.ts";
import { kernels } from "../../../kernels/load.ts";
import { allocate, allocateRaw, viewF64, viewU32, withScratch } from "../../../kernels/memory.ts";
import { allocateOrder } from "../../../kernels/vector.ts";
import type { Random } from "../../../stats/random.ts";

/** A recipient takes one of this many nearest donors. */
const NEAREST = 5;

/** Views of kernel memory, which last until the next allocation. */
interface Neighbours {
  order: Uint32Array;
  sorted: Float64Array;
  /** As the kernel `placesNear` writes it. */
  near: Uint32Array;
}

function sortedNear(predicted: Float64Array, wanted: Float64Array, most: number): Neighbours {
  const { length } = predicted;
  const [sortedAt, nearAt] = [allocate(8 * (length + 2)) + 8, allocate(4 * (most + 1) * wanted.length)];
  const orderAt = allocateOrder(predicted).at;
  kernels.gather(allocateRaw(predicted), 0, orderAt, length, sortedAt);
  viewF64(sortedAt - 8, length + 2)
    .fill(-Infinity, 0, 1)
    .fill(Infinity, -1);
  kernels.placesNear(sortedAt, length, allocateRaw(wanted), wanted.length, most, nearAt);
  return {
    order: viewU32(orderAt, length),
    sorted: viewF64(sortedAt, length),
    near: viewU32(nearAt, most * wanted.length),
  };
}

function drawAmong(
  donors: Uint32Array,
  { order, sorted, near }: Neighbours,
  most: number,
  random: Random,
): Uint32Array {
  const urns = new Map<number, number[]>();

  // Equal predictions, as categories give, say nothing of how unsure their donors' mean is. Polya's urn does:
  // drawing from it is the Bayesian bootstrap.
  const amongEquals = (place: number): number => {
    const first = countBelow(sorted, sorted[place]);
    const size = countBelow(sorted, sorted[place], true) - first;
    const drawn = urns.get(first) ?? [];
    urns.set(first, drawn);
    const ball = random.below(size + drawn.length);
    drawn.push(ball < size ? first + ball : drawn[ball - size]);
    return drawn[drawn.length - 1];
  };

  const matched = new Uint32Array(near.length / most);
  for (let i = 0; i < matched.length; i++) {
    const place = near[i + matched.length * random.below(most)];
    const isTied =
      (place > 0 && sorted[place - 1] === sorted[place]) ||
      (place + 1 < sorted.length && sorted[place + 1] === sorted[place]);
    matched[i] = donors[order[isTied ? amongEquals(place) : place]];
  }
  return matched;
}

/**
 * Predictive mean matching (Little 1988): for each wanted value, one of the donors whose own prediction is nearest.
 *
 * @param donors - Each as often as it counts; `predicted` goes with them.
 */
export function matchDonors(
  donors: Uint32Array,
  predicted: Float64Array,
  wanted: Float64Array,
  random: Random,
): Uint32Array {
  const most = Math.min(NEAREST, predicted.length);
  return withScratch(() => drawAmong(donors, sortedNear(predicted, wanted, most), most, random));
}
