import { describe, expect, test } from "vitest";
import { termChanges } from "../../src/learners/regression/effects.ts";
import { dot } from "../../src/stats/matrix.ts";
import { expectClose } from "../support/close.ts";
import { syntheticPatients } from "../support/cohort.ts";
import { AS_WRITTEN, analysePatients, mistakeIn, resultsOf } from "../support/engine.ts";
import { TRIAL } from "../support/pbc.ts";

const FIVE = ["age", "sex", "bili", "albumin", "stage"];

async function fitted(model, predictors = FIVE, keys = {}, patients = TRIAL) {
  const { models } = await resultsOf(patients, {
    predictors,
    columns: { stage: { type: "category" } },
    models: { m: { learner: "logistic", ...model } },
    ...keys,
  });
  return models.m;
}

const column = ({ coefficients }, key) => Object.values(coefficients).map((coefficient) => coefficient[key]);

// Every R fit used glm.control(epsilon = 1e-14) on the rows described in support/pbc.ts.
describe("against m <- glm(died ~ age + sex + bili + albumin + stage, binomial)", () => {
  test("summary(m)", async () => {
    const model = await fitted({});
    expect(Object.keys(model.coefficients)).toEqual([
      "intercept",
      "age",
      "sex=m",
      "bili",
      "albumin",
      "stage=2",
      "stage=3",
      "stage=4",
    ]);
    expectClose(
      column(model, "estimate"),
      [
        -3.2494268640636, 0.0468905801263, 0.9283884708469, 0.3259883691173, -0.6691040638383, 1.3524455022057,
        1.8237913142144, 2.1600857732972,
      ],
      1e-7,
    );
    expectClose(
      column(model, "se"),
      [
        2.044630815659, 0.0143849475954, 0.4345056094779, 0.0654032942166, 0.3921631209403, 1.1567839163663,
        1.1324936970413, 1.1418358315483,
      ],
      1e-7,
    );
    expectClose(model.coefficients.bili.p, 6.21927771722e-7, 1e-6);
    const { logLikelihood, aic, mcFaddenR2, likelihoodRatio } = model.fit;
    expectClose(
      [logLikelihood, aic, mcFaddenR2, likelihoodRatio.chiSquare],
      [-153.005022516, 322.010045032, 1 - 306.010045032 / 420.120932164, 420.120932164 - 306.010045032],
      1e-9,
    );
  });

  test('drop1(m, test = "LRT"), diag(solve(cor(X))), and x * log(x) added alone', async () => {
    const { association, vif, boxTidwell } = (await fitted({})).diagnostics;
    expectClose(
      Object.values(association).map(({ chiSquare }) => chiSquare),
      [11.16550107, 4.64982668, 47.75744356, 3.00396704, 7.97944831],
      1e-7,
    );
    expect(association.stage.df).toBe(3);
    expectClose(
      Object.values(vif),
      [1.11963587123, 1.06465559036, 1.15282092541, 1.31551854912, 4.12622565814, 5.30825263633, 5.51937081171],
      1e-9,
    );
    expectClose([boxTidwell.bili.p, boxTidwell.age.p], [0.020208484028, 0.146463787647], 1e-5);
  });

  test("rms::rcs(bili, 4) in place of bili, its contrast of 5 with the median, and anova against m", async () => {
    const models = { m: { learner: "logistic", splines: { bili: 4 } }, linear: { learner: "logistic" } };
    const results = await resultsOf(TRIAL, {
      predictors: FIVE,
      columns: { stage: { type: "category" } },
      models,
      report: { contrasts: { bili: [5] } },
    });
    const model = results.models.m;
    expectClose(model.knots.bili, [0.5, 1, 2.4, 14.045], 1e-12);
    expectClose(
      ["bili", "bili'", "bili''"].map((term) => model.coefficients[term].estimate),
      [1.9602345310462, -110.5741969161368, 149.9305802247177],
      1e-6,
    );
    const [{ oddsRatio, lower, upper }] = model.effects.bili.contrasts;
    expectClose([oddsRatio, lower, upper], [3.01046321592, 1.40567730061, 6.44734660686], 1e-6);
    expectClose(
      [model.diagnostics.nonlinearity.bili.chiSquare, results.comparisons[0].likelihoodRatio.chiSquare],
      [7.46844897628, 7.46844897628],
      1e-7,
    );
  });

  test.each([
    [
      "ridge",
      [
        -0.4047005741811, 0.0308488391981, 0.7040120594714, 0.1596486776089, -0.6777081826855, -0.2264308839102,
        0.1977913278796, 0.5829758706466,
      ],
    ],
    [
      "lasso",
      [-1.0260610656891, 0.0182586896622, 0.0651429508014, 0.1461632640847, -0.2440301117205, 0, 0, 0.2638239520685],
    ],
  ])("glmnet(X, died, lambda = 1 / (0.05 * n), thresh = 1e-20) as %s", async (penalty, expected) => {
    const model = await fitted({ penalty, C: 0.05 });
    expectClose(column(model, "estimate"), expected, 1e-6);
    expect(column(model, "estimate").map((value) => value === 0)).toEqual(expected.map((value) => value === 0));
    expect(model.coefficients.age).toMatchObject({ se: null, reason: expect.any(String) });
  });
});

test("glm(died ~ age * sex + age * albumin): products are reported on the columns' own scales", async () => {
  const model = await fitted({ interactions: ["age:sex", ["age", "albumin"]] }, ["age", "sex", "albumin"]);
  expect(Object.keys(model.coefficients).slice(4)).toEqual(["age:sex=m", "age:albumin"]);
  expectClose(
    column(model, "estimate"),
    [7.8989814094784, -0.0472099260382, 2.4620415620214, -2.9781822298547, -0.0264209752198, 0.0249163742975],
    1e-7,
  );
  expectClose(
    column(model, "se"),
    [6.4474992658518, 0.1183671324666, 2.0234850361933, 1.8381216916178, 0.0360310279585, 0.0337790410323],
    1e-7,
  );
});

test("logistf(died ~ age + sex + ascites), with its profile intervals and tests", async () => {
  const model = await fitted({ penalty: "firth" }, ["age", "sex", "ascites"]);
  expectClose(column(model, "estimate"), [-2.4427294593089, 0.0349780078675, 0.8234788533532, 3.1455501369309], 1e-7);
  expectClose(column(model, "se"), [0.6369919535049, 0.0125260974426, 0.3805940416667, 0.8550128873245], 1e-6);
  expectClose(column(model, "lower"), [-3.7264913230205, 0.0106319213594, 0.0783768253265, 1.7512226432784], 1e-5);
  expectClose(column(model, "upper"), [-1.213592718559, 0.0600536935393, 1.5843727056031, 5.3572657140658], 1e-5);
  expectClose(column(model, "p"), [7.81073057874e-5, 4.71803321936e-3, 3.03662710001e-2, 1.02509770117e-7], 1e-5);
});

test("Firth's fit and profile are the same beside a predictor that is dropped as aliased", async () => {
  const patients = TRIAL.map((row) => ({ ...row, total: row.age + row.bili }));
  const [plain, aliased] = await Promise.all(
    [[], ["total"]].map((extra) => fitted({ penalty: "firth" }, ["age", "bili", ...extra, "sex"], {}, patients)),
  );
  for (const key of ["estimate", "lower", "upper"]) expectClose(column(aliased, key), column(plain, key), 1e-5);
});

test("rms::robcov(lrm(died ~ age + bili), patient), times G / (G − 1), when ids repeat", async () => {
  const model = await fitted(
    {},
    ["age", "bili"],
    { id: "patient" },
    TRIAL.map((row) => ({ ...row, patient: Math.floor((row.id - 1) / 3) })),
  );
  expectClose(column(model, "se"), [0.8377506393479, 0.0142631809538, 0.1048184384214], 1e-6);
});

test("the basis reproduces the Nakuru paper's twelve odds ratios from its coefficients", () => {
  const published = {
    age: { knots: [9, 44, 78], beta: [-0.0282, 0.0794], ratios: { 50: 1.29, 60: 2.48, 70: 5.71, 80: 14.3 } },
    hb: { knots: [6, 10.2, 14.4], beta: [-1.0016, 0.8775], ratios: { 5: 72.74, 7: 9.94, 8: 3.98, 9: 1.85 } },
    platelets: {
      knots: [68, 198.5, 316.1],
      beta: [-0.0334, 0.0345],
      ratios: { 75: 17.77, 100: 7.85, 150: 1.98, 300: 3.1 },
    },
  };
  for (const [name, { knots, beta, ratios }] of Object.entries(published)) {
    const basis = {
      terms: [
        { name, column: name },
        { name: `${name}'`, column: name, knot: 0 },
      ],
      knots: { [name]: knots },
    };
    const changes = termChanges(
      basis,
      [{ name, kind: "number", levels: [], values: new Float64Array(1) }],
      name,
      knots[1],
      Object.keys(ratios).map(Number),
    );
    // The paper's coefficients have four decimals, which moves a ratio by up to 0.5%.
    expectClose(
      changes.map((change) => Math.exp(dot(change, [0, ...beta]))),
      Object.values(ratios),
      0.005,
    );
  }
});

describe("awkward data", () => {
  const patients = syntheticPatients(300);
  const withColumn = (valueFor) => patients.map((patient, i) => ({ ...patient, extra: valueFor(patient, i) }));
  const modelFor = async (rows, model = {}, keys = {}) =>
    (await resultsOf(rows, { predictors: ["age", "extra"], models: { m: model }, ...keys })).models.m;

  test.each([
    ["complete", ({ died, noise }) => 10 * died + noise],
    ["quasi-complete", ({ died }, i) => (died === 0 && i % 40 === 0 ? "rare" : "common")],
  ])("%s separation names the column and offers Firth, which then fits", async (_, valueFor) => {
    const { code, message } = await mistakeIn(modelFor(withColumn(valueFor)));
    expect(code).toBe("separation");
    expect(message).toMatch(/^"extra.*penalty: firth/);
    expect(column(await modelFor(withColumn(valueFor), { penalty: "firth" }), "upper").every(Number.isFinite)).toBe(
      true,
    );
  });

  test("one wild value is not mistaken for separation", async () => {
    const wild = patients.findIndex(({ died }) => died);
    const model = await modelFor(withColumn(({ lactate }, i) => (i === wild ? 99999 : lactate)));
    const without = await modelFor(withColumn(({ lactate }) => lactate).toSpliced(wild, 1));
    expectClose(column(model, "estimate"), column(without, "estimate"), 1e-5);
  });

  test("constant and aliased predictors are dropped and named", async () => {
    expect((await modelFor(withColumn(() => 7))).notes).toEqual(["Dropped extra: it is the same for every patient."]);
    const aliased = await modelFor(
      withColumn(({ age }) => 2026 - age),
      {},
      { ...AS_WRITTEN },
    );
    expect(aliased.notes[0]).toMatch(/^Dropped extra: it repeats/);
    expect(Object.keys(aliased.coefficients)).toEqual(["intercept", "age"]);
  });

  test("an offset of 1e9 changes no risk, even in a spline and an interaction", async () => {
    const risks = async (offset) => {
      const models = { m: { splines: { extra: 4 }, interactions: ["age:extra"] } };
      const { patientTables } = await analysePatients(
        withColumn(({ pulse }) => pulse + offset),
        { predictors: ["age", "extra"], models },
      );
      return [...patientTables.predictions()].slice(1).map((row) => row.at(-1));
    };
    // A double holds 1e9 to about 1e-7.
    expectClose(await risks(1e9), await risks(0), 1e-6);
  });

  test("tied knots give fewer knots or a line, and say so", async () => {
    const heaped = withColumn((_, i) => (i % 10 < 6 ? 15 : 3 + (i % 12)));
    expect((await modelFor(heaped, { splines: { extra: 5 } })).notes).toEqual([
      "Some of the 5 knots for extra coincide, so it has 3 knots.",
    ]);
    expect(await modelFor(heaped, { splines: { extra: 3 } })).toMatchObject({
      knots: {},
      notes: [expect.stringMatching(/straight line/)],
    });
  });

  test("Box-Tidwell shifts a column with negative values to start at 0", async () => {
    const p = async (shift) =>
      (await modelFor(withColumn(({ noise }) => Math.max(-2, noise) + shift))).diagnostics.boxTidwell.extra.p;
    expectClose(await p(0), await p(2), 1e-6);
  });

  test("box-tidwell bends the U-shaped predictor and not the noise", async () => {
    const { models } = await resultsOf(syntheticPatients(2000), {
      predictors: ["pulse", "noise"],
      models: { m: { splines: "box-tidwell" } },
    });
    expect(Object.keys(models.m.knots)).toEqual(["pulse"]);
  });

  test("ridge fits more terms than patients", async () => {
    const wide = patients.slice(0, 30).map(({ died }, i) => ({
      died,
      ...Object.fromEntries(Array.from({ length: 50 }, (_, j) => [`x${j}`, Math.sin((i + 1) * (j + 1) ** 1.5)])),
    }));
    expect(
      (await modelFor(wide, { penalty: "ridge", C: 0.1 }, { predictors: { except: [] }, ...AS_WRITTEN })).fit
        .parameters,
    ).toBe(50);
  });
});
