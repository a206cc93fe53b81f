import { listed } from "../../base/words.ts";
import type { Grade } from "../../deploy/bedside-facts.ts";
import { isUnfair } from "../../study/results/designs.ts";
import type { Results } from "../../study/results/results.ts";
import type { Ranking, Standing, Verdict } from "../../study/results/verdict.ts";
import { isDoubted, standingIn } from "../../study/results/verdict.ts";
import { joined } from "../document.ts";
import { capitalised, percent, percentEstimateText } from "../format.ts";
import { endingsOf } from "../tree-rules.ts";
import { doubtWords } from "../verdict/headline.ts";
import { rivalsOf } from "../verdict/rivals.ts";
import { columnList, modelPhrase } from "../wording.ts";
import { failures, faultsInProse, pooledOnlyWords, troubleClaim } from "./claims.ts";
import { bothTestsClaim } from "./comparison-claims.ts";
import { countWords, mainPhrase } from "./names.ts";

export const SOME_EVIDENCE = 0.01;

const RANKED: Record<Ranking, string> = {
  unknown: "could not be judged",
  chance: "discriminated no better than chance",
  barely: "discriminated barely better than chance",
  unproven: "was not shown to discriminate better than chance",
  weak: "discriminated poorly",
  moderate: "discriminated moderately well",
  good: "discriminated well",
  excellent: "discriminated very well",
};

function extentWords({ troubles }: Verdict): string {
  const horizons = troubles.filter(({ horizon }) => horizon !== undefined).length;
  if (horizons === 0) return "in such patients";
  return horizons < troubles.length ? "in those cases" : horizons > 1 ? "at those horizons" : "at that horizon";
}

function endingOf(results: Results, verdict: Verdict): string {
  const { grade, faults, sitesVary, ranking, benefit, design } = verdict;
  const pooled = pooledOnlyWords(results, verdict);
  const wrong = `its risks were ${faultsInProse(faults)}${pooled && " over all cohorts together"}`;
  const doubt = isDoubted(verdict) ? `, but ${doubtWords(verdict)}` : "";
  const endings: Record<Grade, string> = {
    useless: `${ranking === "chance" || ranking === "barely" ? "" : benefit.length === 0 ? ", and did no better than treating all or none" : ", and its risks were no better than one risk for everyone"}. It should not be used.`,
    unvalidated: isUnfair(verdict)
      ? " in a test that included patients who had helped to make it, which may overstate performance. It should not be used until it has been validated without them."
      : " among patients who had helped to make it, which overstates performance. It should not be used until it has been validated.",
    unproven: ". It should not be used on this evidence.",
    suspect:
      ". Performance as high as was seen suggests that a predictor may reveal the outcome, which must be ruled out before any use.",
    weak: `${faults.length > 0 ? `, and ${wrong}` : ""}. It is a weak basis for decisions about individual patients.`,
    ranksOnly: ", but gives points and not risks, so its calibration and net benefit are unknown.",
    miscalibrated: pooled
      ? `, but ${[wrong, ...failures(results, verdict)].join("; ")}. Its risks should be checked, and if need be recalibrated, in each setting before use.`
      : `, but ${wrong}${sitesVary ? ", and may be far wrong at a new site" : ""}. It needs recalibration before use ${sitesVary ? "at each site" : "in such patients"}.`,
    noBenefit: ", but did no better than treating all or none at the thresholds examined.",
    uneven: sitesVary
      ? ", but its risks may be far wrong at a new site. They should be checked, and if need be recalibrated, at each site before use."
      : `, but ${listed(failures(results, verdict))}. It should not be relied on ${extentWords(verdict)}.`,
    provisional: `${doubt}. This is provisional, since questions about the data remain open.`,
    uncertain: `${doubt}. It needs further validation before use.`,
    promising:
      " and was reasonably well calibrated overall in internal validation. It needs external validation before use.",
    heldUp: ` and was reasonably well calibrated overall in ${design === "clusters" ? "internal-external" : "external"} validation. Whether its use improves care is untested.`,
  };
  return endings[grade];
}

/** The clear bends that it misses, with any others for which a test in the study gave some evidence. */
export function bentWords(results: Results, { name, bends }: Verdict): string {
  const { boxTidwell = {}, nonlinearity: ownCurves = {} } = results.models[name].diagnostics ?? {};
  const tests = [
    boxTidwell,
    ...Object.values(results.models).map(({ diagnostics }) => diagnostics?.nonlinearity ?? {}),
  ];
  const others = Object.keys(boxTidwell).filter(
    (column) =>
      !bends.includes(column) && !ownCurves[column] && tests.some((test) => (test[column]?.p ?? 1) < SOME_EVIDENCE),
  );
  return `${columnList(results, bends, 3)}${others.length > 0 ? `, and probably of ${columnList(results, others, 3)}` : ""}`;
}

/** A tree that is right on average may be wrong in the very leaves that it is read for. */
export function leavesOff(results: Results, { name, found }: Verdict): string[] {
  return endingsOf(results.models[name].tree?.nodes ?? []).flatMap(({ index, node: { risk } }, k) => {
    const seen = found.leaves?.[index];
    const isOff = seen && risk !== undefined && (risk < (seen.rate.lower ?? 0) || risk > (seen.rate.upper ?? 1));
    return isOff
      ? `${percentEstimateText(seen.rate)} against a predicted ${percent(risk)} in leaf ${k + 1} (${countWords(results, seen.rows)})`
      : [];
  });
}

const SAYS_ITS_DOUBTS: Grade[] = ["unvalidated", "provisional", "uncertain"];

/**
 * The verdict, as a paper would put it.
 *
 * @param inFull - Whether to name the models that it beat, too.
 */
export function conclusionOf(results: Results, verdict: Verdict, inFull = false): string {
  const { existing, better, simpler } = rivalsOf(results, verdict);
  const { hasEnough, grade } = verdict;
  const pairs = [existing, better, simpler].filter((pair) => pair !== undefined);
  const contested = pairs.map((pair) => bothTestsClaim(results, pair));
  const standingAs = (...standings: Standing[]): string[] =>
    pairs.flatMap((pair, k) =>
      standings.includes(standingIn(pair)) && !contested[k] ? modelPhrase(results, pair.b) : [],
    );
  const [level, ahead] = [standingAs("level"), standingAs("worse", "slightlyWorse")];
  const beaten = inFull ? standingAs("better") : [];
  const subject = capitalised(mainPhrase(results));
  const off = leavesOff(results, verdict).length;
  return joined(
    `${subject} ${RANKED[verdict.ranking]}${endingOf(results, verdict)}`,
    grade === "unvalidated" && isUnfair(verdict) && troubleClaim(results, { ...verdict, faults: [] }, false),
    grade !== "suspect" &&
      verdict.bends.length > 0 &&
      `The model does not capture non-linearity in the effect of ${bentWords(results, verdict)}.`,
    off > 0 &&
      `The risks in ${off} of its ${results.models[verdict.name].tree?.leaves} leaves did not hold in validation.`,
    beaten.length > 0
      ? `${subject} discriminated better than ${listed(beaten)}${level.length > 0 ? `, but not clearly better than ${listed(level, "or")}` : ""}.`
      : level.length > 0 && `${subject} did not clearly discriminate better than ${listed(level, "or")}.`,
    ahead.length > 0 && `${capitalised(listed(ahead))} discriminated better.`,
    pairs[0]?.exploratory && beaten.length + ahead.length > 0 && "Such comparisons are exploratory.",
    ...contested,
    !(hasEnough.toDevelop && hasEnough.toValidate) &&
      !SAYS_ITS_DOUBTS.includes(grade) &&
      "The sample was too small for firm conclusions.",
  );
}
