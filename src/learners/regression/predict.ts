import type { Design } from "../../kernels/design.ts";
import { kernels } from "../../kernels/load.ts";
import { withScratch } from "../../kernels/memory.ts";
import type { Table } from "../../table/column.ts";
import type { Applied } from "../forms/form.ts";
import { type Basis, buildDesign, type Equation } from "../forms/terms.ts";

/** Rows are taken this many at a time, which keeps the design in the cache and its memory small. */
const BATCH_ROWS = 4096;

export type Coefficients = Pick<Equation, "coefficients" | "shifts">;

function inBatches(basis: Basis, data: Table, rows: Uint32Array, work: (design: Design, start: number) => void): void {
  for (let start = 0; start < rows.length; start += BATCH_ROWS)
    withScratch(() => work(buildDesign(basis, data, rows.subarray(start, start + BATCH_ROWS)), start));
}

/** The risks from several sets of coefficients on one basis. */
export function risksOn(
  basis: Basis,
  sets: readonly Coefficients[],
  data: Table,
  rows: Uint32Array,
  horizon = 0,
): Float64Array[] {
  const all = new Float64Array(sets.length * rows.length);
  const risks = sets.map((_, k) => all.subarray(k * rows.length, (k + 1) * rows.length));
  inBatches(basis, data, rows, (design, start) => {
    for (const [k, { coefficients, shifts }] of sets.entries()) {
      if (!shifts) design.writeRisks(coefficients, risks[k], start);
      else
        design.writeRisks(
          coefficients.with(0, coefficients[0] + shifts[horizon]),
          risks[k],
          start,
          kernels.risksFromHazards,
        );
    }
  });
  return risks;
}

export function sumsOf(model: Equation, data: Table, rows: Uint32Array): Float64Array {
  const sums = new Float64Array(rows.length);
  inBatches(model, data, rows, (design, start) => sums.set(design.combine(model.coefficients), start));
  return sums;
}

export function predictEquation(model: Equation, data: Table, rows: Uint32Array, horizon?: number): Float64Array {
  return risksOn(model, [model], data, rows, horizon)[0];
}

export const columnsOfEquation = ({ terms, coefficients }: Equation): string[] =>
  terms.flatMap(({ column, times }, j) => (coefficients[j + 1] === 0 ? [] : [column, times?.column ?? column]));

export const appliedRegression: Applied<Equation> = {
  predict: predictEquation,
  reads: columnsOfEquation,
  form: ([equation]) => ({ kind: "terms", ...equation }),
};
