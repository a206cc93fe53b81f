import { describe, expect, test } from "vitest";
import { buildDocument } from "../../src/report/build.ts";
import { blocksOf, numberBlocks, numberSections } from "../../src/report/document.ts";
import { toHtml } from "../../src/report/formats/html.ts";
import { numberCitations, toRis, vancouver } from "../../src/report/paper/citations.ts";
import { buildPaper } from "../../src/report/paper/manuscript.ts";
import { about } from "../../src/study/keys/about.ts";
import { followedPatients, OVER_TIME, syntheticPatients } from "../support/cohort.ts";
import { csvOf } from "../support/command.ts";
import { analysePatients, mistakeIn, resultsOf } from "../support/engine.ts";

// One site has far more deaths than its patients' signs explain.
const PATIENTS = [-3.2, -3, -2.8, -0.6].flatMap((intercept, k) =>
  syntheticPatients(600, { seed: k + 1, intercept, missing: 0.03 }).map(({ lactate, ...patient }, i) => ({
    ...patient,
    patient: `${patient.patient}-${k}`,
    LACT: lactate,
    SEX: 1 + (i % 2),
    hospital: ["Aba", "Bo", "Caia", "Dedza"][k],
  })),
);
const BY_SITE = {
  columns: {
    died: { label: "Death in hospital" },
    age: { label: "Age", unit: "years" },
    LACT: { label: "Lactate", unit: "mmol/L" },
    pulse: { label: "Pulse", unit: "/min" },
    SEX: { label: "Sex", levels: { 1: "male", 2: "female" } },
    is_old: { label: "Old age" },
  },
  derive: { is_old: "if(missing(age), 0, age >= 70)" },
  include: "age >= 18",
  predictors: ["age", "LACT", "pulse", "is_old"],
  models: {
    full_1: { label: "Full model", splines: { LACT: 3, pulse: 4 } },
    card_1: { learner: "scorecard" },
    old: { points: "age", label: "APS" },
  },
  validation: { clusters: "hospital" },
  thresholds: [0.1],
  subgroups: ["SEX"],
  about: { setting: "Four hospitals", outcome: "Death before discharge" },
};

const results = await resultsOf(PATIENTS, BY_SITE);
const paper = buildPaper(results);
const overTime = await resultsOf(followedPatients(900), {
  ...OVER_TIME,
  validation: { holdout: { every: 2 } },
  thresholds: [0.3],
});

const sectionOf = ({ sections }, title) =>
  [...numberSections({ sections }).keys()].find((each) => each.title === title);
const proseOf = (section) =>
  blocksOf([section])
    .flatMap(({ type, lead = "", text, isGap }) => (type === "paragraph" && !isGap ? `${lead} ${text}`.trim() : []))
    .join("\n");
const blockOf = ({ sections }, name) => blocksOf(sections).find((block) => block.name === name);
const numbersIn = (text) =>
  text
    .replace(/(?:Table|Figure) S?\d+|\[[\d,]+\]|95% (?:CI|prediction)|2nd|98th/g, "")
    .match(/−?\d+(?:,\d{3})*(?:\.\d+)?/g)
    ?.map((number) => number.replace("−", "-").replaceAll(",", "")) ?? [];

// Written without the report's own formatting.
const at = (decimals, ...values) => values.map((value) => value.toFixed(decimals));
const percents = (...shares) => at(1, ...shares.map((share) => 100 * share));
const interval = (decimals, { estimate, difference, lower, upper }) =>
  at(decimals, estimate ?? difference, lower, upper);
const rate = ({ estimate, lower, upper }) => percents(estimate, lower, upper);
const ends = (values) => [Math.min(...values), Math.max(...values)];

describe("each number in the prose is the one in results.json", () => {
  const stored = JSON.parse(JSON.stringify(results));
  const { cohort, missing } = stored;
  const [main, card] = ["full_1", "card_1"].map((name) => stored.models[name].performance.clusters);
  const against = (b) =>
    stored.comparisons.find((pair) => pair.design === "clusters" && pair.a === "full_1" && pair.b === b).auc;
  const newSite = ({ pooling }, measure, decimals) =>
    at(decimals, pooling[measure].prediction.lower, pooling[measure].prediction.upper);
  const ratios = main.sites.map(({ observedExpected }) => observedExpected);
  const ranking = [
    ...interval(3, main.auc),
    ...at(2, ...ends(ratios.map(({ estimate }) => estimate))),
    ...newSite(main, "observedExpected", 2),
  ];
  const calibration = [
    ...interval(2, main.observedExpected),
    ...interval(2, main.calibrationSlope),
    ...newSite(main, "calibrationSlope", 2),
  ];
  const ofCard = [
    stored.models.card_1.card.items.length,
    ...interval(3, card.auc),
    ...newSite(card, "observedExpected", 2),
  ];
  const studied = [cohort.rows, cohort.events, ...percents(cohort.events / cohort.rows)];
  const [own, byCard] = [main, card].map(({ thresholds }) => thresholds[0]);
  const groups = Object.values(main.subgroups).map(({ inside }) => inside);

  // Over all sites together, the risks are too extreme in each sex, and men are barely ranked.
  const inSubgroups = [
    ...groups.flatMap(({ calibrationSlope }) => interval(2, calibrationSlope)),
    ...interval(3, groups[1].auc),
  ];

  const twoEnded = (column) => {
    const { reference, curve } = stored.models.full_1.effects[column];
    const ratioAt = (end) => [...at(2, end.oddsRatio, end.lower, end.upper), end.value];
    return [reference, ...ratioAt(curve[0]), ...ratioAt(curve.at(-1))];
  };

  test.each([
    ["Main findings", [...ranking, ...calibration, ...inSubgroups, ...interval(3, against("old")), ...ofCard]],
    [
      "Participants",
      [
        cohort.flow[0].rows,
        cohort.flow[0].rows - cohort.rows,
        ...studied,
        ...percents(...[missing.any, ...missing.columns].map((each) => each.missing.rows / cohort.rows)),
      ],
    ],
    [
      "Discrimination and calibration",
      [...interval(3, main.brier), ...interval(3, stored.models.full_1.performance.apparent.auc)],
    ],
    [
      "Differences between sites",
      [
        ...percents(...ends(main.sites.map(({ rows, events }) => events / rows))),
        ...at(3, ...ends(main.sites.map(({ auc }) => auc.estimate))),
        ...newSite(main, "auc", 3),
        1,
        ...at(2, ...ratios.filter(({ lower }) => lower > 1).map(({ estimate }) => estimate)),
        1,
        ...at(2, ...ratios.filter(({ upper }) => upper < 1).map(({ estimate }) => estimate)),
      ],
    ],
    ["Comparison of the models", [...interval(3, against("card_1")), ...interval(3, against("old"))]],
    [
      "Subgroups",
      [
        ...at(3, main.auc.pooled),
        ...at(2, main.observedExpected.pooled, main.calibrationSlope.pooled),
        ...groups.flatMap(({ auc, observedExpected, calibrationSlope }) => [
          ...interval(3, auc),
          ...interval(2, observedExpected),
          ...interval(2, calibrationSlope),
        ]),
      ],
    ],
    ["The final model", [4, ...twoEnded("pulse")]],
    ["Limitations", [4, 100, ...percents(missing.any.missing.rows / cohort.rows)]],
    [
      "Sample size",
      [
        stored.sampleSize.required,
        stored.sampleSize.events,
        stored.sampleSize.parameters,
        ...percents(stored.sampleSize.prevalence),
        ...at(3, stored.sampleSize.r2),
        15,
        stored.models.full_1.sampleSize.required,
        stored.models.full_1.sampleSize.events,
        cohort.rows,
        cohort.events,
        100,
      ],
    ],
  ])("%s", (title, numbers) => {
    expect(numbersIn(proseOf(sectionOf(paper.manuscript, title)))).toEqual(numbers.map(String));
  });

  const NET_BENEFIT = /Over all sites together.*?\.(?= [A-Z](?!t did not)|\n)/;

  test("Abstract", () => {
    const text = proseOf(sectionOf(paper.manuscript, "Abstract")).replace(NET_BENEFIT, "");
    expect(numbersIn(text)).toEqual(
      [4, ...studied, 4, ...ranking, ...calibration, ...interval(3, against("old")), ...ofCard].map(String),
    );
  });

  test("Clinical value", () => {
    const text = proseOf(sectionOf(paper.manuscript, "Clinical value")).replace(NET_BENEFIT, "");
    expect(numbersIn(text)).toEqual([
      "10",
      ...percents(own.flagged.estimate),
      ...[own.sensitivity, own.specificity, own.ppv, own.npv].flatMap(rate),
      ...percents((own.tp + own.tn) / main.rows, own.accuracy.lower, own.accuracy.upper),
      ...percents(...ends(main.sites.map(({ thresholds }) => thresholds[0].sensitivity.estimate))),
      ...percents(byCard.flagged.estimate),
      ...[byCard.sensitivity, byCard.specificity].flatMap(rate),
      "10",
    ]);
    const treatAll = main.events / main.rows - (1 - main.events / main.rows) / 9;
    expect(own.netBenefit - Math.max(0, treatAll)).toBeLessThan((0.02 * main.events) / main.rows);
    expect(text).toContain("At a threshold of 10%, the main model's net benefit was");
  });

  test("a claim of net benefit names just the sites and thresholds at which it fails", () => {
    const [claim] = proseOf(sectionOf(paper.manuscript, "Clinical value")).match(NET_BENEFIT);
    const [overall, exceptions] = claim.split("It did not do so in ");
    const inRanges = (text, threshold) =>
      [...text.matchAll(/([\d.]+)%(?: to (?:at least )?([\d.]+)%)?/g)].some(
        ([, from, to = from]) => from / 100 - 1e-9 <= threshold && threshold <= to / 100 + 1e-9,
      );
    const named = Object.fromEntries(
      exceptions.split(/(?=Aba|Bo|Caia|Dedza)/).map((part) => [part.split(" ")[0], part]),
    );
    expect(named).toHaveProperty("Dedza");
    for (const { name, curves } of main.sites) {
      const { threshold, netBenefit, treatAll } = curves.decision;
      const failing = threshold.filter(
        (t, i) => inRanges(overall, t) && netBenefit[i] <= Math.max(0, treatAll[i]) + 1e-12,
      );
      if (!named[name]?.includes("some from"))
        expect(
          threshold.filter((t) => inRanges(named[name] ?? "", t)),
          name,
        ).toEqual(failing);
      expect(proseOf(sectionOf(paper.manuscript, "Abstract")).includes(name), name).toBe(failing.length > 0);
    }
  });

  test.each([1, 2])("External validation, in %i cohorts", async (count) => {
    const files = ["north.csv", "south.csv"].slice(0, count);
    const readBytes = async (name) => {
      const k = files.indexOf(name);
      const rows = syntheticPatients(500, { seed: 20 + k, intercept: -2.5 + k });
      return new TextEncoder().encode(csvOf(rows.map((row) => ({ ...row, patient: `${name}${row.patient}` }))));
    };
    const { results: own } = await analysePatients(
      syntheticPatients(600),
      { validation: { external: files } },
      readBytes,
    );
    const { external, cohorts, cohort: all } = JSON.parse(JSON.stringify(own));
    const notableIn = ({ columns }) =>
      columns
        .map(({ againstFirst }) => againstFirst.standardisedDifference)
        .filter((size) => Math.abs(size) >= 0.1)
        .sort((a, b) => Math.abs(b) - Math.abs(a));
    expect(external).toHaveLength(count);
    expect(numbersIn(proseOf(sectionOf(buildPaper(own).manuscript, "External validation")))).toEqual(
      external.flatMap(({ rows, events, shift, performance: { logistic } }, k) => [
        ...percents(events / rows, all.events / all.rows),
        ...(count > 1 ? [...interval(3, logistic.auc), ...interval(2, logistic.observedExpected)] : []),
        ...interval(3, shift.membership),
        "0.5",
        "0.1",
        ...at(2, ...notableIn(cohorts[k + 1])),
      ]),
    );
  });

  test("Sensitivity analyses, which say when they are not of the main model", async () => {
    const own = await resultsOf(syntheticPatients(800, { missing: 0.05 }), {
      models: { all: { label: "Full model" }, few: { label: "Short model", predictors: ["age", "lactate"] } },
      validation: { holdout: { every: 2 } },
      variants: { complete: { missing: "complete-case" }, short: { missing: "complete-case", models: ["few"] } },
    });
    const { models, variants } = JSON.parse(JSON.stringify(own));
    const text = proseOf(sectionOf(buildPaper(own).manuscript, "Sensitivity analyses"));
    expect(numbersIn(text)).toEqual(
      [
        ["complete", "all"],
        ["short", "few"],
      ].flatMap(([variant, name]) => {
        const [after, before] = [variants[variant].models, models].map((each) => each[name].performance.holdout);
        return [...interval(3, after.auc), String(after.rows), ...at(3, before.auc.estimate), String(before.rows)];
      }),
    );
    expect(text.match(/the full model|the short model|not run for the main model/g)).toEqual([
      "the full model",
      "the short model",
      "not run for the main model",
    ]);
  });

  test("a failure at another horizon comes with the figure that shows it", () => {
    const own = structuredClone(overTime);
    Object.assign(own.models.cox.otherHorizons[0].performance.holdout.observedExpected, {
      estimate: 1.79,
      lower: 1.21,
      upper: 2.64,
    });
    expect(proseOf(sectionOf(buildPaper(own).manuscript, "Abstract"))).toMatch(
      /too low.* at 30 days \(ratio 1\.79, 1\.21 to 2\.64[;)]/,
    );
  });

  test("a comparison that came out otherwise in another test is given from both", async () => {
    const own = await resultsOf(syntheticPatients(800), {
      models: { all: { label: "Full model" }, few: { label: "Short model", predictors: ["age"] } },
      validation: { holdout: { every: 2 }, crossValidation: { folds: 5, repeats: 1 } },
    });
    const abstractWith = (holdout, crossValidation) => {
      for (const pair of own.comparisons) {
        const [difference, lower, upper] = { holdout, crossValidation }[pair.design] ?? holdout;
        Object.assign(pair.auc, { difference, lower, upper });
      }
      return proseOf(sectionOf(buildPaper(own).manuscript, "Abstract"));
    };
    expect(abstractWith([0.04, -0.03, 0.11], [0.041, 0.002, 0.08])).toMatch(
      /In cross-validation, the main .* 0\.041 \(0\.002 to 0\.080\) higher.*better than the short model in cross-validation \(an exploratory comparison\), but not clearly so in the held-out patients\./s,
    );
    expect(abstractWith([-0.01, -0.08, 0.06], [0.041, 0.002, 0.08])).toContain(
      "discriminated better than the short model in cross-validation (an exploratory comparison), but not in the held-out patients.",
    );
    expect(abstractWith([-0.05, -0.08, -0.02], [0.041, 0.002, 0.08])).toContain(
      "discriminated worse than the short model in the held-out patients, but better in cross-validation.",
    );
    expect(abstractWith([0.23, 0.19, 0.27], [0.08, 0.06, 0.1])).toContain("0.080 (0.060 to 0.100) higher");
    expect(abstractWith([0.09, 0.03, 0.15], [0.08, 0.06, 0.1])).not.toMatch(/in cross-validation/i);
  });

  test("a leaf whose held-out risk is clearly off is named", async () => {
    const own = await resultsOf(syntheticPatients(1500), {
      models: { m: { learner: "tree", maxDepth: 1, prune: "none" } },
      validation: { holdout: { every: 2 } },
    });
    const { tree, performance } = own.models.m;
    for (const k of [1, 2])
      performance.holdout.leaves[k].rate = { estimate: 0.99, lower: k === 1 ? 0 : 0.98, upper: 1 };
    expect(proseOf(sectionOf(buildPaper(own).manuscript, "The final model"))).toContain(
      `the observed risk was 99.0% (98.0 to 100.0) against a predicted ${percents(tree.nodes[2].risk)}% in leaf 2 (${performance.holdout.leaves[2].rows} patients).`,
    );
    expect(proseOf(sectionOf(buildPaper(own).manuscript, "Abstract"))).toContain(
      "The risks in 1 of its 2 leaves did not",
    );
  });

  test("a tree's counts are said to include patients who could not answer its questions", async () => {
    const notesWith = async (missing) => {
      const own = await resultsOf(syntheticPatients(1500, { missing }), {
        predictors: ["lactate"],
        models: { m: { learner: "tree", maxDepth: 1, prune: "none" } },
      });
      return ["rules m", "tree m"].map((name) => blockOf(buildPaper(own).manuscript, name).note);
    };
    for (const note of await notesWith(0.3)) expect(note).toMatch(/whose value was missing.* lactate \(\d\d\.\d%\)/);
    for (const note of await notesWith(0)) expect(note).not.toContain("missing");
  });

  test("a claim of net benefit says when few patients reach the top of its range", () => {
    const own = structuredClone(overTime);
    const { events, nonEvents } = own.models.cox.performance.holdout.curves.distribution;
    const claimWith = (count) => {
      for (const counts of [events, nonEvents]) counts.fill(0).fill(count, -1);
      return proseOf(sectionOf(buildPaper(own).manuscript, "Clinical value"));
    };
    expect(claimWith(9)).toContain("few patients had risks near the top");
    expect(claimWith(10)).not.toContain("few patients had risks near the top");
  });

  test("a claim of net benefit names a subgroup in which it fails", () => {
    const own = structuredClone(overTime);
    const found = own.models.cox.performance.holdout;
    const { decision } = found.curves;
    const harmful = { ...decision, netBenefit: decision.netBenefit.map(() => -0.01) };
    own.study.subgroups = { old: "age > 70" };
    const side = { ...found, isTooSmall: false };
    found.subgroups = { old: { inside: { ...side, curves: { ...found.curves, decision: harmful } }, outside: side } };
    expect(proseOf(sectionOf(buildPaper(own).manuscript, "Abstract"))).toContain(
      "but at none of these in the subgroup “old”.",
    );
  });

  test("a sample that is short only for the overall risk is not said to overfit", () => {
    const own = structuredClone(overTime);
    own.models.cox.sampleSize.isEnough = false;
    const limitsWith = (shrinkage) => {
      own.sampleSize.criteria = { shrinkage, optimism: 10, overallRisk: 5000 };
      return proseOf(sectionOf(buildPaper(own).manuscript, "Limitations"));
    };
    expect(limitsWith(10)).toContain("met the criteria against overfitting");
    expect(limitsWith(5000)).toContain("may be overfitted");
    Object.assign(own.sampleSize, { r2From: "validated", auc: 0.9, required: 6000 });
    expect(limitsWith(6000)).toContain("calculated afterwards, for a concordance index of 0.900; at a higher one");
    own.sampleSize.required = 5000;
    expect(limitsWith(10)).toContain("calculated afterwards, for a concordance index of 0.900.");
  });

  test("a subgroup whose events are clearly missed is reported, however small", () => {
    const own = structuredClone(results);
    const { inside } = own.models.full_1.performance.clusters.subgroups["Sex: female"];
    inside.isTooSmall = true;
    inside.thresholds[0].sensitivity = { estimate: 0.1, lower: 0.02, upper: 0.3 };
    expect(proseOf(sectionOf(buildPaper(own).manuscript, "Subgroups"))).toContain(
      `“Sex: female” was 10.0% (2.0 to 30.0), against ${percents(main.thresholds[0].sensitivity.estimate)}% overall.`,
    );
    const alone = structuredClone(own);
    for (const name of ["card_1", "old"]) delete alone.models[name];
    alone.comparisons = [];
    expect(proseOf(sectionOf(buildPaper(alone).manuscript, "Abstract"))).toContain("“Sex: female” was 10.0%");
  });

  test("for a time to an event, risks allow for censoring and each figure has its horizon", () => {
    const { manuscript } = buildPaper(overTime);
    const { cohort: all, models } = overTime;
    const [found, later] = [models.cox, models.cox.otherHorizons[0]].map(({ performance }) => performance.holdout);
    expect(numbersIn(proseOf(sectionOf(manuscript, "Main findings"))).slice(0, 10)).toEqual([
      "100",
      ...interval(3, found.auc),
      ...interval(2, found.observedExpected),
      ...interval(2, found.calibrationSlope),
    ]);
    expect(numbersIn(proseOf(sectionOf(manuscript, "Participants"))).slice(0, 6)).toEqual(
      [all.rows, all.events, 100, ...percents(all.observedRisk), all.holdout.rows, all.holdout.events].map(String),
    );
    expect(numbersIn(proseOf(sectionOf(manuscript, "Discrimination and calibration")))).toEqual([
      ...interval(3, found.brier),
      ...interval(3, found.concordance),
      "30",
      ...interval(3, later.auc),
      ...interval(2, later.observedExpected),
      "100",
      ...at(3, found.auc.estimate),
      ...interval(3, models.cox.performance.apparent.auc),
    ]);
    expect(proseOf(sectionOf(manuscript, "Methods"))).toMatch(
      /treated “moved” as a competing event.*partial likelihood/s,
    );
    expect(JSON.stringify(manuscript)).not.toMatch(/odds|DeLong|main model/i);
  });
});

test("the abstract says that calibration does not travel, and keeps that however much the author writes", () => {
  const wordy = Object.fromEntries(about.keyof().options.map((key) => [key, `${"Many words ".repeat(40)}here.`]));
  for (const words of [BY_SITE.about, wordy]) {
    const abstract = sectionOf(
      buildPaper({ ...results, study: { ...results.study, about: words } }).manuscript,
      "Abstract",
    );
    expect(abstract.blocks.flatMap(({ lead, text }) => `${lead} ${text}`.split(" ")).length).toBeLessThanOrEqual(300);
    expect(proseOf(abstract)).toMatch(
      /at a new site could be.*that of APS.*net benefit.*Dedza.*A points card.*\nConclusions\..*may be far wrong at a new site/,
    );
  }
});

test("a model that is no better than chance is called so", async () => {
  const { manuscript } = buildPaper(
    await resultsOf(syntheticPatients(500), { predictors: ["noise"], validation: { crossValidation: { folds: 3 } } }),
  );
  expect(proseOf(sectionOf(manuscript, "Abstract"))).toMatch(/better than chance\. It should not be used\./);
});

test("the prose has labels and words, and the author's fragments stand under headings", () => {
  const text = blocksOf(paper.manuscript.sections)
    .filter(({ isGap }) => !isGap)
    .flatMap(({ text, caption, note, header = [], rows = [] }) => [text, caption, note, ...header, ...rows.flat()])
    .join("\n");
  expect(text).not.toMatch(/LACT|SEX|_|`|==|>=|if\(|\brows?\b|NaN|undefined|null/);
  expect(text).toContain("The inclusion criterion was “age is 18 years or more”");
  expect(text).toContain("splines [3] were used for lactate (3 knots) and pulse (4 knots)");
  expect(proseOf(sectionOf(paper.manuscript, "Abstract"))).toMatch(/\nSetting\. Four hospitals\.\n/);
  expect(blockOf(paper.supplement, "derived").rows).toEqual([
    ["Old age", "yes if age is known and age is 70 years or more"],
  ]);
  expect(toHtml(buildDocument(results))).toContain("Odds ratios in the full model");
});

test.each([
  ["sites", results],
  ["a time to an event", overTime],
])("with %s, at most four tables and four figures are cited in order, and all else is in the supplement", (_, own) => {
  const { manuscript, supplement } = buildPaper(own);
  const text = proseOf({ blocks: [], subsections: manuscript.sections });
  const [here, there] = [manuscript, supplement].map((each) =>
    [...numberBlocks(each).values()].map(({ label }) => label),
  );
  for (const kind of ["Table", "Figure"]) {
    const labels = here.filter((label) => label.startsWith(kind));
    expect([...new Set(text.match(new RegExp(`${kind} \\d+`, "g")))]).toEqual(labels);
    expect(labels.length).toBeLessThanOrEqual(4);
  }
  for (const label of `${text} ${blockOf(supplement, "tripod checklist").rows}`.match(/(?:Table|Figure) S?\d+/g))
    expect([...here, ...there]).toContain(label);
  const cited = [...new Set(text.match(/(?<=\[[\d,]*)\d+/g))].map(Number);
  expect(cited).toEqual(sectionOf(manuscript, "References").blocks[0].items.map((_item, k) => k + 1));
  expect(text).not.toMatch(/\b(?:19|20)\d\d\)/);
  expect(blocksOf(supplement.sections).some(({ lines }) => /^log (odds|hazard) = /m.test(lines?.join("\n")))).toBe(
    true,
  );
  expect(Boolean(blockOf(supplement, "tripod cluster checklist"))).toBe(own === results);
});

describe("figures that stand side by side", () => {
  const report = buildDocument(results);
  const main = results.models.full_1.performance.clusters;

  test("subgroups stand under the figure for all patients, not the mean over sites", () => {
    const { rows, note } = blockOf(report, "subgroups");
    expect(rows.map(([label]) => label)).toEqual(["All", "Sex: female", "Sex: male"]);
    expect(rows[0][3]).toBe(main.calibrationSlope.pooled.toFixed(2));
    expect(rows[0][3]).not.toBe(main.calibrationSlope.estimate.toFixed(2));
    expect(note).toContain("not the means over sites");
  });

  test("a difference that is not the gap between two means says why", () => {
    expect(blockOf(paper.manuscript, "performance").note).toContain("mean of the sites' own differences");
  });

  test("the share flagged is rounded one way", () => {
    const [flagged] = percents(main.thresholds[0].flagged.estimate);
    expect(report.sections[0].blocks[0].answers.map(({ answer }) => answer)).toContain(`${flagged} flagged`);
    expect(blockOf(report, "per 100 patients").rows[1][1]).toBe(flagged);
  });
});

test("a U-shaped curve is compared at its dangerous ends", () => {
  const { curve, contrasts } = results.models.full_1.effects.pulse;
  const shown = blocksOf(paper.supplement.sections)
    .find(({ name, type }) => name === "odds ratios full_1" && type === "table")
    .rows.filter(([label]) => label.startsWith("Pulse"));
  expect(shown.map(([, text]) => text.split(" ")[0])).toEqual(
    at(2, ...[curve[0], ...contrasts, curve.at(-1)].map(({ oddsRatio }) => oddsRatio)),
  );
  expect(proseOf(sectionOf(paper.manuscript, "The final model"))).toContain(
    "Both low and high pulse were associated with a higher risk",
  );
});

test("each site's patients and gaps are counted, but not a level that few of them have", async () => {
  const adults = PATIENTS.filter(({ age, hospital }) => age >= 18 && hospital === "Bo");
  const lactate = results.sites[1].columns.find(({ name }) => name === "LACT");
  expect([results.sites[1].rows, lactate.missing]).toEqual([
    adults.length,
    adults.filter(({ LACT }) => LACT === null).length,
  ]);

  const marked = PATIENTS.map((each, i) => ({ ...each, hiv: i < 2 || (i >= 600 && i % 5 === 0) ? "yes" : "no" }));
  const { sites } = await resultsOf(marked, { predictors: ["age", "hiv"], validation: { clusters: "hospital" } });
  // The second site goes with the first, whose count could otherwise be had from the total.
  expect(sites.map(({ columns }) => Boolean(columns[1].levels))).toEqual([false, false, true, true]);
});

test("a list of columns gives a subgroup for each level or third, and names no rare level", async () => {
  const patients = syntheticPatients(400).map((each, i) => (i < 2 ? { ...each, ward: "isolation" } : each));
  const keys = { predictors: ["age", "lactate"], subgroups: ["ward", "smoker", "pulse"] };
  const { study, models } = await resultsOf(patients, keys);
  const rowsIn = (group) => models.logistic.performance.apparent.subgroups[group].inside.rows;
  const [low, high] = [133, 266].map((place) => patients.map(({ pulse }) => pulse).sort((a, b) => a - b)[place]);
  expect(Object.keys(study.subgroups)).toEqual([
    "ward: medical",
    "ward: surgical",
    "ward: trauma",
    "smoker: no",
    "smoker: yes",
    `pulse: below ${low}`,
    `pulse: ${low} to below ${high}`,
    `pulse: ${high} or more`,
  ]);
  expect(["smoker: yes", `pulse: below ${low}`].map(rowsIn)).toEqual(
    [({ smoker }) => smoker === "yes", ({ pulse }) => pulse < low].map((has) => patients.filter(has).length),
  );
  const refusals = await Promise.all(
    ["died", "patient", "wardd"].map((column) => mistakeIn(resultsOf(patients, { ...keys, subgroups: [column] }))),
  );
  expect(refusals.map(({ code }) => code)).toEqual(["grouped-by-outcome", "identifier-as-predictor", "unknown-column"]);
});

test("citations become numbers, and references are written for a journal and for a reference manager", () => {
  const text =
    "A forest (Breiman 2001; Malley et al. 2012), by Firth's (1993) method (AUC; DeLong et al. 1988) (after Breiman 2001) (Own A. J 2009).";
  const { sections, references } = numberCitations(
    [{ title: "", blocks: [{ type: "paragraph", text }] }],
    ["Own A. J 2009"],
  );
  expect(sections[0].blocks[0].text).toBe("A forest [1,2], by Firth's method [3] (AUC) [4] (after Breiman [1]) [5].");
  expect(vancouver(references[0])).toBe("Breiman L. Random forests. Mach Learn. 2001;45(1):5–32.");
  expect(toRis([references[0], references[4]]).split("\r\n")).toEqual([
    ...[
      "TY  - JOUR",
      "AU  - Breiman, L.",
      "TI  - Random forests",
      "PY  - 2001",
      "T2  - Mach Learn",
      "VL  - 45",
      "IS  - 1",
      "SP  - 5",
      "EP  - 32",
      "ER  - ",
      "",
    ],
    ...["TY  - GEN", "TI  - Own A. J 2009", "ER  - ", ""],
  ]);
});

test("the conclusion names a simpler model that did as well, and the limitations count those with no outcome", async () => {
  const patients = syntheticPatients(900).map((each, i) => (i < 40 ? { ...each, died: null } : each));
  const own = await resultsOf(patients, {
    predictors: ["age", "lactate", "noise"],
    models: { all: { label: "Full model" }, few: { label: "Short model", predictors: ["age", "lactate"] } },
    validation: { holdout: { every: 2 } },
  });
  const { manuscript, supplement } = buildPaper(own);
  for (const title of ["Abstract", "Interpretation"])
    expect(proseOf(sectionOf(manuscript, title))).toContain(
      "did not clearly discriminate better than the short model.",
    );
  expect(proseOf(sectionOf(manuscript, "Participants"))).toContain(
    "we excluded 40 (Figure 1), in each case for lack of a usable outcome",
  );
  expect(proseOf(sectionOf(manuscript, "Limitations"))).toContain("We excluded 40 records");
  expect(blockOf(manuscript, "performance curves holdout").caption).toBe(
    "Discrimination, calibration and net benefit, in the held-out patients",
  );
  expect(JSON.stringify([manuscript, supplement])).not.toMatch(/Validated:|Holdout: [a-z]+ [a-z]/);
});

test("cohorts are compared by their risks at the horizon, and not by their shares of events", () => {
  const { development, holdout } = overTime.cohort;
  const { rows } = blockOf(buildPaper(overTime).manuscript, "patients by cohort");
  expect(rows[1].slice(1)).toEqual([
    ...percents(development.observedRisk, holdout.observedRisk).map((risk) => `${risk}%`),
    "",
    "",
  ]);
});

test("a site with no benefit at any threshold is told from one that loses it at some", () => {
  const own = structuredClone(results);
  const [first] = own.models.full_1.performance.clusters.sites;
  first.curves.decision.netBenefit = first.curves.decision.netBenefit.map(() => 0);
  expect(proseOf(sectionOf(buildPaper(own).manuscript, "Abstract"))).toMatch(/but at none of these in Aba\b/);
});

test("a paper on an existing score also gives its update, each in its own test", async () => {
  const own = await resultsOf(syntheticPatients(600, { missing: 0.05 }), {
    models: {
      old: { label: "APS", points: "lactate" },
      local: { label: "Local APS", points: "lactate", update: "recalibrate" },
    },
    validation: { crossValidation: { folds: 3 } },
  });
  const { manuscript } = buildPaper(own);
  const [old, local] = [own.models.old.performance.allRows, own.models.local.performance.crossValidation];
  expect(numbersIn(proseOf(sectionOf(manuscript, "Main findings")))).toEqual([
    ...interval(3, old.auc),
    ...interval(3, local.auc),
    ...interval(2, local.observedExpected),
    ...interval(2, local.calibrationSlope),
  ]);
  expect(blockOf(manuscript, "performance").rows.map(([label]) => label)).toEqual([
    "In the whole cohort",
    "APS",
    "In cross-validation",
    "Local APS",
  ]);
  expect(proseOf(sectionOf(manuscript, "Results"))).toContain(
    `APS could not be computed for ${600 - old.rows} patients`,
  );
});

test("advice on using the program is in the report, and not in the paper", async () => {
  const own = await resultsOf(syntheticPatients(300), {
    models: { forest: { learner: "forest", trees: 20 }, old: { points: "age" } },
    validation: { crossValidation: { folds: 2 } },
  });
  own.models.forest.performance.crossValidation.resamples.notes.push({
    text: "The network was still improving at its limit of 5 epochs. Raise epochs or rate.",
    count: 1,
  });
  const [report, whole] = [toHtml(buildDocument(own)), JSON.stringify(buildPaper(own))];
  for (const advice of ["update the model", "an update would", "under explain", "Raise epochs"]) {
    expect(report).toContain(advice);
    expect(whole).not.toContain(advice);
  }
  expect(whole).toContain("Points without a risk can only rank patients.");
});

describe("with a holdout that is chosen by a rule, and a tree", async () => {
  const own = await resultsOf(
    syntheticPatients(900).map((each, i) => ({
      ...each,
      lactate: each.lactate + Math.sin(i) / 7,
      died: i < 9 ? null : each.died,
    })),
    {
      predictors: ["lactate"],
      models: {
        tree: { learner: "tree", maxDepth: 1, prune: "none" },
        line: { learner: "logistic", explain: { stability: 20 } },
        sign: { points: "if(age > 60, 1, 0)", update: "recalibrate" },
      },
      validation: { holdout: { where: 'ward == "surgical"' } },
      thresholds: [0.2, "youden"],
    },
  );
  const { manuscript, supplement } = buildPaper(own);
  const methods = proseOf(sectionOf(manuscript, "Methods"));

  test("the paper does not deny that sites were compared, since the rule may name one", () => {
    expect(methods).not.toContain("between sites");
    expect(proseOf(sectionOf(buildPaper(overTime).manuscript, "Methods"))).toContain("between sites");
  });

  test("the methods give a rule as a sentence, and the number of refits", () => {
    expect(methods).toContain(
      "calculated as 1 if age is over 60, otherwise 0. A new intercept and slope were fitted to its points",
    );
    expect(methods).toContain("refitting on 20 bootstrap samples");
  });

  test("a long cut is rounded, and its table says so", () => {
    const { rows, note } = blockOf(manuscript, "rules tree");
    expect(rows[0][1]).toBe(`lactate <\u00a0${Number(own.models.tree.tree.nodes[1].condition.below.toPrecision(4))}`);
    expect(note).toContain("rounded");
  });

  test("those with no outcome are not said to have had no events", () => {
    expect(blockOf(manuscript, "flow").panels[0].svg).toContain(">9 excluded<");
  });

  test("net benefit is compared only at a threshold that both models share", () => {
    const { header, rows } = blockOf(supplement, "threshold comparisons Holdout");
    const benefitAt = (rule) => rows.find(([label]) => label === rule)[header.indexOf("Net benefit")];
    expect(benefitAt("20%")).toMatch(/\d/);
    expect(benefitAt("Youden's index")).toBe("–");
  });

  test("a gain at a lone threshold counts in the table no more than in the verdict", () => {
    const lone = structuredClone(own);
    const { thresholds, curves } = lone.models.tree.performance.holdout;
    thresholds[0].netBenefit = 1;
    curves.decision.netBenefit = curves.decision.threshold.map((at) =>
      Math.abs(at - 0.2) < 1e-9 || at > 0.3 ? 1 : -1,
    );
    expect(blockOf(buildDocument(lone), "per 100 patients").rows[1].at(-1)).toBe("Not shown");
  });

  test("a figure's note is a journal's in the paper, and a beginner's in the report", () => {
    expect(blockOf(manuscript, "performance curves holdout").note).toMatch(/^\(A\) ROC curve/);
    expect(blockOf(buildDocument(own), "performance curves holdout").note).toContain("top left corner");
  });
});

test("an external cohort is in Table 1 though the table is long, and is not called by its file", async () => {
  const wide = (seed) =>
    syntheticPatients(200, { seed }).map(({ died }, i) => ({
      died,
      ...Object.fromEntries(
        Array.from({ length: 20 }, (_, j) => [`x${j}`, i % 21 === j ? null : Math.sin(seed + i * (j + 1))]),
      ),
    }));
  const { results: own } = await analysePatients(
    wide(1),
    { id: undefined, predictors: Object.keys(wide(1)[0]).slice(1), validation: { external: "b.csv" } },
    async () => new TextEncoder().encode(csvOf(wide(2))),
  );
  const [first] = sectionOf(buildPaper(own).manuscript, "Tables").blocks;
  expect(first.rows.length).toBeGreaterThan(36);
  expect(first.header).toContain("External cohort (200)");
});

test("a kind of patient whom the external cohort lacks is named in the abstract and the limitations", async () => {
  const elsewhere = syntheticPatients(400, { seed: 2 }).filter(({ ward }) => ward !== "surgical");
  const { results: own } = await analysePatients(
    syntheticPatients(600),
    { id: undefined, predictors: ["age", "ward"], validation: { external: "b.csv" } },
    async () => new TextEncoder().encode(csvOf(elsewhere)),
  );
  const { manuscript } = buildPaper(own);
  for (const title of ["Abstract", "Limitations"])
    expect(proseOf(sectionOf(manuscript, title))).toMatch(/No external patient had “ward: surgical” \([\d.]+% in dev/);
  expect(proseOf(sectionOf(manuscript, "External validation"))).toContain("0.1 or more for ward");
});

test("the sample size that a regression needs is not claimed for a forest, and a rival's wrong risks are told", async () => {
  const { manuscript, supplement } = buildPaper(
    await resultsOf(syntheticPatients(900), {
      columns: { age: { range: [0, 200] } },
      models: { m: { learner: "forest", trees: 20 }, old: { label: "APS", risk: "0.6 + age / 1000" } },
      validation: { holdout: { every: 2 } },
    }),
  );
  const methods = proseOf(sectionOf(manuscript, "Methods"));
  expect(methods).toContain("a regression with the candidate predictors of the main model needed");
  expect(methods).toContain("No value lay outside the plausible range");
  expect(methods).toContain("poor below an AUC of 0.7, moderate from 0.7");
  expect(methods).toContain("outside 0.8 to 1.25");
  expect(proseOf(sectionOf(supplement, "Required sample size"))).toContain("made for regression");
  expect(proseOf(sectionOf(manuscript, "Comparison of the models"))).toMatch(
    /risks from APS were too high.*\(ratio 0\./,
  );
});

test("with censoring, the supplement says whose follow-up it gives, and how its counts are found", () => {
  const { supplement } = buildPaper(overTime);
  expect(blockOf(supplement, "follow-up").rows[0]).toEqual(["Development"]);
  expect(blockOf(supplement, "per 100 patients").note).toContain("allowing for censoring");
  expect(proseOf(sectionOf(supplement, "Required sample size"))).toContain("a crude event proportion");
});

describe("external patients are called alike", () => {
  const files = {
    "same.csv": syntheticPatients(1500, { seed: 2, intercept: -2 }),
    "sicker.csv": syntheticPatients(1500, { seed: 3, intercept: -1 }),
    "older.csv": syntheticPatients(1500, { seed: 4, intercept: -2 }).map((each) => ({ ...each, age: each.age + 12 })),
  };
  const paperWith = async (...external) => {
    const { results: own } = await analysePatients(
      syntheticPatients(1500, { intercept: -2 }),
      { id: undefined, predictors: ["age", "lactate"], validation: { external } },
      async (name) => new TextEncoder().encode(csvOf(files[name])),
    );
    return (title) => proseOf(sectionOf(buildPaper(own).manuscript, title));
  };

  test("if their predictors and their risk are", async () => {
    const prose = await paperWith("same.csv");
    expect(prose("Limitations")).toContain("not a severe test");
    expect(prose("External validation")).toContain("No predictor's standardised difference");
  });

  test("not if their risk differs", async () => {
    const prose = await paperWith("sicker.csv");
    expect(prose("Limitations")).not.toContain("not a severe test");
    expect(prose("External validation")).toContain("alike in their predictors, though not in their risk");
  });

  test("and a fault of the cohorts together is not laid at the door of each", async () => {
    const prose = await paperWith("same.csv", "sicker.csv");
    expect(prose("Abstract")).toContain("too low over all cohorts together, though clearly so only in sicker.csv.");
    expect(prose("Interpretation")).toContain("recalibrated, in each setting before use");
  });

  test("not if only one cohort of two is", async () => {
    expect((await paperWith("same.csv", "older.csv"))("Limitations")).not.toContain("not a severe test");
  });
});

test("a few development patients in an external cohort are not said to be all of it", async () => {
  const ours = syntheticPatients(600);
  const { results: own } = await analysePatients(
    ours,
    { id: undefined, predictors: ["age", "lactate", "pulse"], validation: { external: "b.csv" } },
    async () => new TextEncoder().encode(csvOf([...ours.slice(0, 30), ...syntheticPatients(500, { seed: 2 })])),
  );
  const prose = (title) => proseOf(sectionOf(buildPaper(own).manuscript, title));
  expect(prose("Abstract")).toMatch(
    /not every patient in the test was new.*a test that included patients who had helped/s,
  );
  expect(prose("Limitations")).toContain(
    `at least ${own.external[0].overlap.identical} of its 530 records seem to have`,
  );
  expect(blockOf(buildDocument(own), "per 100 patients").rows.at(-1).at(-1)).toBe("No fair test");
  for (const name of ["performance", "at each threshold"])
    expect(blockOf(buildPaper(own).manuscript, name).note).toContain("external validation is not a fair test");
  expect(own.external[0].overlap.identical).toBeGreaterThan(20);
  expect(own.external[0].overlap.identical).toBeLessThanOrEqual(30);
});

test("the text points to every table of cohorts, when they need more than one", async () => {
  const files = ["north.csv", "south.csv", "east.csv"];
  const { results: own } = await analysePatients(
    syntheticPatients(400),
    { id: undefined, predictors: ["age", "lactate"], validation: { external: files } },
    async (name) => new TextEncoder().encode(csvOf(syntheticPatients(200, { seed: 30 + files.indexOf(name) }))),
  );
  const prose = proseOf(sectionOf(buildPaper(own).manuscript, "Results"));
  expect(prose).toMatch(/described in Table 1, Table S\d+ and Table S\d+/);
});

test("a bend in a predictor that was dropped is not said to spoil its ratios", async () => {
  const own = await resultsOf(syntheticPatients(600), {
    predictors: ["age", "pulse"],
    models: { m: { learner: "logistic" } },
  });
  own.models.m.selected = ["age"];
  const textWith = (column) => {
    own.models.m.bends = [{ column, above: 1, events: 20, expected: 5 }];
    return JSON.stringify(buildPaper(own));
  };
  expect(textWith("age")).toContain("its ratios may mislead");
  expect(textWith("pulse")).not.toContain("its ratios may mislead");
  expect(textWith("pulse")).toContain("takes as linear or leaves out");
});

test("the paper says that a missing input still gets a risk, and whether that was tested", async () => {
  const useWith = async (patients, keys) =>
    proseOf(sectionOf(buildPaper(await resultsOf(patients, keys)).manuscript, "Use and next steps"));
  const gappy = syntheticPatients(400, { missing: 0.05 });
  expect(await useWith(syntheticPatients(400))).toMatch(/still gets a risk.*such risks are untested/);
  expect(await useWith(gappy)).toMatch(/still gets a risk, with a note that names the input\.$/);
  expect(await useWith(gappy, { missing: "complete-case" })).toContain(
    "Nor does it give one if a predictor is missing",
  );
});

test("gaps in a predictor that a tree does not use are said to be a candidate's", async () => {
  const patients = syntheticPatients(600).map((each, i) => ({ ...each, noise: i % 2 ? null : each.noise }));
  const models = { m: { learner: "tree", maxDepth: 1, prune: "none" } };
  const { manuscript } = buildPaper(await resultsOf(patients, { predictors: ["age", "lactate", "noise"], models }));
  expect(proseOf(sectionOf(manuscript, "Limitations"))).toContain("At least one candidate predictor was missing in 50");
});
