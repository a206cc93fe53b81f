import { describe, expect, test } from "vitest";
import { allocateCopy, viewF64, withScratch } from "../../src/kernels/memory.ts";
import { Assessor } from "../../src/measures/assessor.ts";
import { performanceOf } from "../../src/measures/performance.ts";
import { scoredIn } from "../../src/model/families/list.ts";
import { wilson } from "../../src/stats/intervals.ts";
import { Random } from "../../src/stats/random.ts";
import { RiskSets } from "../../src/stats/survival/risk-sets.ts";
import { timelineOf } from "../../src/stats/survival/timeline.ts";
import { evaluateSheet } from "../../src/study/evaluate.ts";
import { readMemory } from "../../src/table/read/memory.ts";
import { expectClose, interval } from "../support/close.ts";
import { normals } from "../support/cohort.ts";
import { TRIAL } from "../support/pbc.ts";

const PATIENTS = TRIAL.map((patient) => ({
  ...patient,
  a: 0.9 * (1 - Math.exp(-0.15 * patient.bili * Math.exp(0.03 * (patient.age - 50)))),
  b: 1 / (1 + Math.exp(patient.albumin - 2.5)),
}));
const evaluated = (patients, outcome) =>
  evaluateSheet(readMemory(patients), { outcome, risk: ["a", "b"], thresholds: [0.3] });

describe("the pbc trial at five years, against R", () => {
  test("with transplant competing", () => {
    const { performance, comparisons } = evaluated(PATIENTS, {
      column: "status",
      event: 2,
      competing: 1,
      time: "time",
      horizons: 1825,
    });
    // riskRegression::Score(list(a, b), Hist(time, status) ~ 1, d, times = 1825, cause = 2)
    expectClose([performance.a.auc.estimate, performance.b.auc.estimate], [0.894189121372, 0.768334090457], 1e-9);
    expectClose(interval(performance.a.brier), [0.119910493775, 0.0979304358965, 0.141890551653], 1e-3);
    expectClose(comparisons[0].auc.difference, 0.125855030916, 1e-9);
    // summary(survfit(Surv(time, factor(status)) ~ 1, d), times = 1825)$pstate
    expectClose(performance.a.observedRisk, 0.2837364921, 1e-9);
    expect(performance.a.hosmerLemeshow.p).toBeNull();
  });

  test("concordance and its interval", () => {
    const { concordance } = evaluated(PATIENTS, { column: "died", time: "time", horizons: 1825 }).performance.a;
    // concordance(Surv(pmin(time, 1825), died & time <= 1825) ~ a, d, reverse = TRUE)
    expectClose(
      [concordance.estimate, (concordance.upper - concordance.estimate) / 1.959963984540054],
      [0.8415413620269, 0.0207487926026],
      1e-9,
    );
  });
});

test("with complete follow-up, the measures and their intervals are those of a yes/no outcome", () => {
  // Whoever is followed to exactly the horizon is known to be free of the event.
  const patients = PATIENTS.map((patient) => ({ ...patient, time: patient.died ? patient.time % 100 : 100 }));
  const [overTime, yesOrNo] = [{ column: "died", time: "time", horizons: 100 }, "died"].map((outcome) =>
    evaluated(patients, outcome),
  );
  for (const name of [
    "auc",
    "brier",
    "scaledBrier",
    "logLoss",
    "averagePrecision",
    "calibrationIntercept",
    "observedExpected",
  ])
    expectClose(interval(overTime.performance.a[name]), interval(yesOrNo.performance.a[name]), 1e-12);
  expect(overTime.performance.a.thresholds).toEqual(yesOrNo.performance.a.thresholds);
  expect(overTime.performance.a.curves.decision).toEqual(yesOrNo.performance.a.curves.decision);
  expect(overTime.comparisons[0].auc).toEqual(yesOrNo.comparisons[0].auc);
});

describe.each([0, 0.3])("by simulation, with a competing hazard of %f", (competing) => {
  /** About a third are censored before the horizon, and 450 patients have about 110 events. */
  function judged(count, seed, censoring = 0.6) {
    const random = new Random(["coverage", seed]);
    const [normal, wait] = [normals(random), (rate) => -Math.log(1 - random.uniform()) / rate];
    const [time, risk, cause] = [new Float64Array(count), new Float64Array(count), new Uint8Array(count)];
    for (let i = 0; i < count; i++) {
      const hazard = 0.35 * Math.exp(0.9 * normal());
      const ends = [wait(censoring), wait(hazard), wait(competing)];
      time[i] = Math.min(...ends);
      cause[i] = ends.indexOf(time[i]);
      risk[i] = (hazard / (hazard + competing)) * (1 - Math.exp(-hazard - competing));
    }
    const observed = { outcomeKind: "time", y: { time, cause }, target: { at: 1 } };
    const predictions = { risk, thresholds: [[0.3]] };
    const found = performanceOf(
      new Assessor(scoredIn(observed, predictions), predictions, {}).assess(false, []),
      [0.3],
      [0.3],
    );
    const [{ sensitivity, specificity, ppv, npv, netBenefit, netBenefitInterval }] = found.thresholds;
    const { auc, concordance, brier, scaledBrier, observedExpected, calibrationSlope, calibrationIntercept } = found;
    return {
      ...{ auc, concordance, brier, scaledBrier, observedExpected, calibrationSlope, calibrationIntercept },
      ...{ sensitivity, specificity, ppv, npv, netBenefit: { estimate: netBenefit, ...netBenefitInterval } },
    };
  }

  test("95% intervals hold the truth at least 92 times in 100", () => {
    const truth = judged(100_000, "truth", 0);
    const samples = Array.from({ length: 600 }, (_, seed) => judged(450, seed));
    const coverage = Object.entries(truth).map(([name, { estimate }]) => [
      name,
      samples.filter((found) => found[name].lower <= estimate && estimate <= found[name].upper).length / samples.length,
    ]);

    expect(coverage.filter(([, share]) => share < 0.92)).toEqual([]);
  });
});

test("dropping the times at which nobody had an event changes no risk set", () => {
  const random = new Random(["times"]);
  const time = Float64Array.from({ length: 300 }, () => random.below(200));
  const whole = timelineOf({ time, cause: Uint8Array.from(time, () => (random.below(7) % 5) % 3) }, 150);
  const [kept, dropped] = [whole, whole.atEventsOnly()].map((timeline) =>
    withScratch(() => {
      const sets = new RiskSets(timeline);
      sets.moveTo(allocateCopy(time.map((_, row) => Math.sin(row))));
      sets.spread();
      return [sets.baseline([100]).intercept, ...viewF64(sets.expected, time.length)];
    }),
  );
  expect(whole.atEventsOnly().times.length).toBeLessThan(whole.times.length);
  expectClose(dropped, kept, 1e-12);
});

test("censoring widens the interval of accuracy, but not that of the share flagged", () => {
  const { performance } = evaluated(PATIENTS, {
    column: "status",
    event: 2,
    competing: 1,
    time: "time",
    horizons: 2900,
  });
  const { accuracy, flagged } = performance.a.thresholds[0];
  const widthOf = ({ lower, upper }) => upper - lower;
  const againstAllKnown = (rate) => widthOf(rate) / widthOf(wilson(rate.estimate, PATIENTS.length));
  expect(againstAllKnown(accuracy)).toBeGreaterThan(1.15);
  expectClose(againstAllKnown(flagged), 1, 1e-9);
});

test("a patient's row given twice leaves the intervals of the rates as they were, with censoring", () => {
  const outcome = { column: "status", event: 2, competing: 1, time: "time", horizons: 2900 };
  const once = PATIENTS.map((patient, id) => ({ ...patient, id }));
  const [single, double] = [once, [...once, ...once]].map(
    (rows) => evaluateSheet(readMemory(rows), { outcome, id: "id", risk: ["a"], thresholds: [0.3] }).performance.a,
  );
  for (const rate of ["sensitivity", "specificity", "ppv", "npv", "accuracy", "flagged"])
    expectClose(interval(double.thresholds[0][rate]), interval(single.thresholds[0][rate]), 1e-9);
});
