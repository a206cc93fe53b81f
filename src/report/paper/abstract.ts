import { groupBy } from "../../base/arrays.ts";
import { counted, listed } from "../../base/words.ts";
import type { About } from "../../study/keys/about.ts";
import { isUnfair } from "../../study/results/designs.ts";
import type { Results } from "../../study/results/results.ts";
import { verdictOn } from "../../study/results/verdict.ts";
import type { Block, Paragraph, Section, Sentence } from "../document.ts";
import { joined, said } from "../document.ts";
import { columnList, modelPhrase } from "../wording.ts";
import { authorsWords, under } from "./author.ts";
import { benefitClaim } from "./benefit-claims.ts";
import {
  calibrationClaim,
  cardClaim,
  missedClaims,
  rankingClaim,
  siteRangeClaim,
  troubleClaim,
  updateClaims,
} from "./claims.ts";
import { caseMixClaims, cohortWords, testedWords } from "./cohort-words.ts";
import { otherTestClaims, rivalsClaim } from "./comparison-claims.ts";
import { conclusionOf } from "./conclusion.ts";
import { aimWords, kindWords, ofTheOnlyModel, predictorsUsed, withArticle } from "./names.ts";
import { competingWords } from "./time-words.ts";

const MOST_WORDS_IN_ABSTRACT = 300;
const MOST_PREDICTORS_NAMED = 12;

/** A sentence under a heading. If the abstract is too long, those of the highest `spare` go first. */
interface Line {
  heading: string;
  text: Sentence;
  spare: number;
  isGap?: boolean;
}

export const wordsIn = (blocks: readonly Block[]): number =>
  blocks.flatMap((block) => (block.type === "paragraph" ? (joined(block.lead, block.text).match(/\S+/g) ?? []) : []))
    .length;

const firstSentence = (text: string | undefined): string | undefined =>
  text?.split(/(?<=[\p{Ll})]{3}[.?!])\s+(?=\p{Lu})/u)[0].replace(/\s+/g, " ");

function linesOf(results: Results): Line[] {
  const { mainModel, models, cohort, validation } = results;
  const [model, main] = [models[mainModel], verdictOn(results, mainModel)];
  const line = (heading: string, spare: number, ...texts: Sentence[]): Line[] =>
    texts.map((text) => ({ heading, text: text && ofTheOnlyModel(results, text), spare }));
  const authors = (heading: string, spare: number, key: keyof About): Line[] => {
    const text = firstSentence(authorsWords(results, key));
    return [text ? { heading, text, spare } : { heading, text: "[To be written.]", spare, isGap: true }];
  };
  const used = predictorsUsed(model);
  const kind = `The main model was ${model.origin ? modelPhrase(results, mainModel) : `${withArticle(kindWords(results, mainModel))} with ${counted(used.length, "predictor")}`}${model.search ? `, ${model.search.candidates.some(({ settings }) => "learner" in settings) ? "chosen" : "with its settings chosen"} among ${model.search.candidates.length} candidates` : ""}.`;
  const we = validation.clusters ? `At ${counted(validation.clusters.sites, "site")}, we` : "We";
  const siteRange = main && siteRangeClaim(main);
  return [
    ...authors("Background", 4, "background"),
    ...line("Objective", 0, `To ${aimWords(results)}.`),
    ...authors("Setting", 3, "setting"),
    ...line("Participants", 6, firstSentence(authorsWords(results, "eligibility"))),
    ...line(
      "Participants",
      0,
      `${we} studied ${cohortWords(results, cohort, cohort.patients)}.`,
      ...testedWords(results),
    ),
    ...line("Outcome", 5, firstSentence(authorsWords(results, "outcome"))),
    ...line("Methods", 1, kind),
    ...line("Methods", 3, competingWords(results)),
    ...line(
      "Methods",
      8,
      !model.origin &&
        used.length > 0 &&
        used.length <= MOST_PREDICTORS_NAMED &&
        `The ${used.length > 1 ? "predictors were" : "predictor was"} ${columnList(results, used)}.`,
    ),
    ...line(
      "Methods",
      1,
      main?.isValidated
        ? `We measured ${listed(said("discrimination (area under the ROC curve, AUC)", main.calibration !== "unknown" && "calibration", main.found.curves.decision && "net benefit"))}.`
        : `We measured the area under the ROC curve (AUC), but ${main && isUnfair(main) ? "not every patient in the test was new" : "not on new patients"}.`,
    ),
    ...line("Methods", 2, main?.design === "clusters" && "Means are from random-effects meta-analysis."),
    ...(main
      ? [
          ...line("Results", 0, rankingClaim(results, main), siteRange),
          ...line("Results", siteRange ? (main.faults.length > 0 ? 2 : 7) : 0, calibrationClaim(results, main)),
          // With its figures, a list of several would be too long to keep.
          ...line("Results", 2, troubleClaim(results, main, main.troubles.length === 1)),
          ...line("Results", 1, rivalsClaim(results, main)),
          ...line("Results", 1, benefitClaim(results, main)),
          ...line("Results", 3, ...missedClaims(results)),
          ...line("Results", 1, cardClaim(results, main)),
          // What follows a sentence about another test would be read as being of that test.
          ...line("Results", 1, ...otherTestClaims(results, main)),
          ...line("Results", 3, ...updateClaims(results, main)),
          ...line("Results", 3, ...caseMixClaims(results)),
          ...line("Conclusions", 0, conclusionOf(results, main)),
        ]
      : line("Results", 0, "The main model gave no patient a prediction.")),
    ...authors("Registration", 5, "registration"),
  ].filter(({ text }) => text);
}

function paragraphsOf(lines: readonly Line[]): Paragraph[] {
  return [...groupBy(lines, ({ heading }) => heading)].flatMap(([heading, own]) =>
    under(heading, ...own.map(({ text }) => text)).map((each) => ({ ...each, isGap: own[0].isGap, isAuthors: true })),
  );
}

/** The findings stay, and what the body of the paper repeats gives way. */
export function abstractSection(results: Results): Section {
  const lines = linesOf(results);
  const kept = new Set<Line>();
  const blocksWith = (more?: Line): Paragraph[] =>
    paragraphsOf(lines.filter((line) => kept.has(line) || line === more));
  for (const line of lines.toSorted((a, b) => a.spare - b.spare))
    if (wordsIn(blocksWith(line)) <= MOST_WORDS_IN_ABSTRACT) kept.add(line);
  return { title: "Abstract", startsPage: true, blocks: blocksWith() };
}
