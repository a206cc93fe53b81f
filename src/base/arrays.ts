/** 0, 1, ... count − 1. */
export function indices(count: number): Uint32Array {
  const all = new Uint32Array(count);
  for (let i = 0; i < count; i++) all[i] = i;
  return all;
}

/** The positions below `count` that pass the test, in order. */
export function indicesWhere(count: number, passes: (index: number) => boolean): Uint32Array {
  const kept = new Uint32Array(count);
  let length = 0;
  for (let i = 0; i < count; i++) if (passes(i)) kept[length++] = i;
  return kept.slice(0, length);
}

/** `values[rows[0]], values[rows[1]], ...` in an array of the same type. */
export function take<T extends Float64Array | Uint32Array | Int32Array | Uint8Array>(values: T, rows: Uint32Array): T {
  const taken = new (values.constructor as new (length: number) => T)(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** Arrays of one type, end to end. */
export function joined<T extends Float64Array | Uint32Array | Uint8Array>(parts: readonly T[]): T {
  const all = new (parts[0].constructor as new (length: number) => T)(sum(parts.map(({ length }) => length)));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

/** The same values at the start of a longer array. */
export function enlarged<T extends Float64Array | Int32Array | Uint8Array>(values: T, length: number): T {
  const larger = new (values.constructor as new (length: number) => T)(length);
  larger.set(values);
  return larger;
}

/** How many of the values come before `value`, once all are multiplied by `sign` to make them ascend. */
function countBefore(sorted: ArrayLike<number>, value: number, orEqual: boolean, sign: number): number {
  // Halving by arithmetic leaves no branch to mispredict.
  const limit = sign * value;
  let low = 0;
  for (let size = sorted.length; size > 0; size >>>= 1) {
    const middle = sign * sorted[low + ((size - 1) >>> 1)];
    low += ((size + 1) >>> 1) & -Number(orEqual ? middle <= limit : middle < limit);
  }
  return low;
}

/** How many of the ascending values are below `value`, or with `orEqual` not above it. */
export const countBelow = (sorted: ArrayLike<number>, value: number, orEqual = false): number =>
  countBefore(sorted, value, orEqual, 1);

/** How many of the descending values are at or above `value`. */
export const countAtLeast = (sorted: ArrayLike<number>, value: number): number => countBefore(sorted, value, true, -1);

/** A map's value for a key, which is made and kept when it is first asked for. */
export function getOrMake<K, V>(map: Map<K, V>, key: K, make: (key: K) => V): V {
  if (!map.has(key)) map.set(key, make(key));
  return map.get(key) as V;
}

/** Numbers the distinct values from 0, in order of appearance. */
export function numbered(values: ArrayLike<number | string>): { numbers: Uint32Array; count: number } {
  const known = new Map<number | string, number>();
  const numbers = Uint32Array.from(values, (value) => getOrMake(known, value, () => known.size));
  return { numbers, count: known.size };
}

const ZEROS = [0.5].fill(0);

/**
 * Vectors in hot code all start from here. V8 then stores every one as plain doubles, where `map` and literals would
 * give it four layouts to tell apart.
 */
export function zeros(length: number): number[] {
  while (ZEROS.length < length) ZEROS.push(0);
  return ZEROS.slice(0, length);
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** Each value times its partner. */
export function products(values: ArrayLike<number>, others: ArrayLike<number>): Float64Array {
  const all = new Float64Array(values.length);
  for (let i = 0; i < all.length; i++) all[i] = values[i] * others[i];
  return all;
}

/** Items by key, both in order of first appearance. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function mapValues<T, U>(record: Record<string, T>, change: (value: T, key: string) => U): Record<string, U> {
  // The copy has every key as its own, even one named __proto__.
  const mapped: Record<string, unknown> = { ...record };
  for (const key of Object.keys(record)) mapped[key] = change(record[key], key);
  return mapped as Record<string, U>;
}

/** Wraps `compute` so that it runs once for each object, for as long as that object lives. */
export function onceEach<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as V;
  };
}
