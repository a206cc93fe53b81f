import { calibrationIntercept, calibrationSlope, ece, ici, jointIntercept, observedExpected } from "./calibration.ts";
import { auc, averagePrecision, prAuc } from "./discrimination.ts";
import { concordance } from "./followed/concordance.ts";
import { brier, logLoss, scaledBrier } from "./overall.ts";

/** Those that every kind of outcome has. */
export const COMMON_MEASURES = {
  auc,
  averagePrecision,
  prAuc,
  brier,
  scaledBrier,
  logLoss,
  calibrationIntercept,
  calibrationSlope,
  jointIntercept,
  observedExpected,
  ece,
  ici,
};

const { auc: first, ...rest } = COMMON_MEASURES;
/** Every measure, for its label, range and needs. Its value comes from a `Scored`, since kinds may differ in it. */
export const MEASURES = { auc: first, concordance, ...rest };
export type MeasureName = keyof typeof MEASURES;
export type CommonMeasureName = keyof typeof COMMON_MEASURES;
/** Something for each measure of one kind of outcome. */
export type Measures<T> = Record<CommonMeasureName, T> & Partial<Record<MeasureName, T>>;
export const COMMON_MEASURE_NAMES = Object.keys(COMMON_MEASURES) as CommonMeasureName[];

export const MEASURE_NAMES = Object.keys(MEASURES) as MeasureName[];

/** One value for each of the named measures. */
export function byMeasure<T, Name extends MeasureName>(
  names: readonly Name[],
  compute: (name: Name) => T,
): Record<Name, T> {
  const values = {} as Record<Name, T>;
  for (const name of names) values[name] = compute(name);
  return values;
}

/** The measures that something has, in their usual order. */
export const measuresIn = (found: Partial<Record<MeasureName, unknown>>): MeasureName[] =>
  MEASURE_NAMES.filter((name) => found[name] !== undefined);

/** Changes each measure that something has. */
export function mapMeasures<T, U>(found: Measures<T>, change: (own: T, name: MeasureName) => U): Measures<U>;
export function mapMeasures<T, U>(
  found: Partial<Measures<T>>,
  change: (own: T, name: MeasureName) => U,
): Partial<Measures<U>>;
export function mapMeasures<T, U>(found: Partial<Measures<T>>, change: (own: T, name: MeasureName) => U) {
  return byMeasure(measuresIn(found), (name) => change(found[name] as T, name));
}
