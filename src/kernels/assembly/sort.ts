// A stable distribution sort on the doubles' bits: about one bucket a value, and an insertion sort to finish.

const SMALL_BUCKET: usize = 24;
const MOST_BUCKET_BITS: u64 = 16;

/** A whole number that orders as the double does. Adding zero turns −0 into 0. */
function keyOf(value: f64): u64 {
  const bits = reinterpret<i64>(value + 0.0);
  return bits ^ ((bits >> 63) | i64.MIN_VALUE);
}

/** Spreads `count` keys and their positions over buckets, and likewise each bucket that is still large. */
function distribute(keys: usize, order: usize, count: usize, spare: usize, tallies: usize): void {
  let least = u64.MAX_VALUE;
  let most: u64 = 0;
  for (let i: usize = 0; i < count; i++) {
    const key = load<u64>(keys + (i << 3));
    least = min(least, key);
    most = max(most, key);
  }
  if (least === most) return;
  const bucketBits = min(MOST_BUCKET_BITS, 65 - clz(<u64>count));
  const rangeBits = 64 - clz(most - least);
  const shift = rangeBits > bucketBits ? rangeBits - bucketBits : 0;
  const talliesEnd = tallies + ((<usize>((most - least) >> shift) + 1) << 2);
  const spareOrder = spare + (count << 3);

  memory.fill(tallies, 0, talliesEnd - tallies);
  memory.copy(spare, keys, count << 3);
  memory.copy(spareOrder, order, count << 2);
  for (let i: usize = 0; i < count; i++) {
    const tally = tallies + ((<usize>((load<u64>(spare + (i << 3)) - least) >> shift)) << 2);
    store<u32>(tally, load<u32>(tally) + 1);
  }
  let filled: usize = 0;
  let largest: usize = 0;
  for (let tally = tallies; tally < talliesEnd; tally += 4) {
    const size = load<usize>(tally);
    store<usize>(tally, filled);
    filled += size;
    largest = max(largest, size);
  }
  for (let i: usize = 0; i < count; i++) {
    const key = load<u64>(spare + (i << 3));
    const tally = tallies + ((<usize>((key - least) >> shift)) << 2);
    const place = load<usize>(tally);
    store<usize>(tally, place + 1);
    store<u64>(keys + (place << 3), key);
    store<u32>(order + (place << 2), load<u32>(spareOrder + (i << 2)));
  }
  if (largest <= SMALL_BUCKET) return;
  let start: usize = 0;
  for (let tally = tallies; tally < talliesEnd; tally += 4) {
    const size = load<usize>(tally) - start;
    if (size > SMALL_BUCKET) distribute(keys + (start << 3), order + (start << 2), size, spare, talliesEnd);
    start += size;
  }
}

/**
 * Writes to `order` the positions of the values in ascending order, leaving out NaN, and returns how many there are.
 * Overwrites `values`. `spare` holds 12 bytes a value and `tallies` 2 MiB.
 */
export function sortAscending(values: usize, length: usize, order: usize, spare: usize, tallies: usize): usize {
  let count: usize = 0;
  for (let i: usize = 0; i < length; i++) {
    const value = load<f64>(values + (i << 3));
    store<u64>(values + (count << 3), inline.always(keyOf(value)));
    store<usize>(order + (count << 2), i);
    count += <usize>(value <= Infinity);
  }
  if (count > SMALL_BUCKET) distribute(values, order, count, spare, tallies);
  for (let i: usize = 1; i < count; i++) {
    const key = load<u64>(values + (i << 3));
    if (load<u64>(values + (i << 3) - 8) <= key) continue;
    const position = load<u32>(order + (i << 2));
    let j = i;
    do {
      store<u64>(values + (j << 3), load<u64>(values + (j << 3) - 8));
      store<u32>(order + (j << 2), load<u32>(order + (j << 2) - 4));
      j--;
    } while (j > 0 && load<u64>(values + (j << 3) - 8) > key);
    store<u64>(values + (j << 3), key);
    store<u32>(order + (j << 2), position);
  }
  return count;
}
