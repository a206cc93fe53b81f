import { DataError } from "../../../base/errors.ts";
import { fold, quoted } from "../../../base/words.ts";
import { readNumber } from "../../numbers.ts";
import { cellText } from "../../sheet.ts";
import type { ValueLabel } from "../labels.ts";
import type { Grid } from "../layout/grid.ts";

export interface Field {
  name: string;
  form: string;
  type: string;
  label: string;
  choices: ValueLabel[];
  /** REDCap lets in only a number, a date or a time. */
  isValidated: boolean;
  /** The least and greatest number that the form expects; NaN where it does not say. */
  range: number[];
  identifier: boolean;
  /** When the field is shown; empty if always. */
  logic: string;
}

/** A dictionary's columns have fixed places. Their headings differ between the download and the API. */
const COLUMNS = {
  name: [0, /field.name$/],
  form: [1, /^form.name/],
  type: [3, /^field.type/],
  label: [4, /^field.label/],
  choices: [5, /choices/],
  validation: [7, /validation.type/],
  least: [8, /validation.min/],
  most: [9, /validation.max/],
  identifier: [10, /^identifier/],
  logic: [11, /^branching/],
} as const;

const FIXED_CHOICES = new Map(Object.entries({ yesno: "1, Yes | 0, No", truefalse: "1, True | 0, False" }));

/** Labels may be rich text. A lone < is kept, as in "<5 years". */
const withoutTags = (text: string): string => text.replace(/<\/?[a-z][^<>]*>/gi, " ").replaceAll("&nbsp;", " ");

/** "1, Mild | 2, Severe, or worse": the code ends at the first comma. */
function readChoices(text: string): ValueLabel[] {
  return text.split(/\||\\n/).flatMap((choice) => {
    const comma = choice.indexOf(",");
    return comma < 0 ? [] : [[choice.slice(0, comma).trim(), withoutTags(choice.slice(comma + 1))] as const];
  });
}

/** A limit is typed as its field's values are, or as a spreadsheet has saved it. */
function limitOf(text: string, validation: string): number {
  const { point = Number.NaN, comma = Number.NaN } = readNumber(text) ?? {};
  const [likelier, other] = validation.includes("comma") ? [comma, point] : [point, comma];
  return Number.isNaN(likelier) ? other : likelier;
}

/** The headings stand within so many rows: a title, or Excel's `sep=` line, may come first. */
export const OPENING_ROWS = 5;

/** Or -1, if it has no such row. */
const headingsRow = ({ columns, rowCount, filled }: Grid): number =>
  filled
    .subarray(0, Math.min(rowCount, OPENING_ROWS))
    .findIndex((cells, row) => cells > 2 && COLUMNS.name[1].test(fold(cellText(columns[0], row))));

export const isRedcapDictionary = (grid: Grid): boolean =>
  grid.columns.length > COLUMNS.logic[0] && headingsRow(grid) >= 0;

/** A heading that is out of its place, as when a column was deleted in a spreadsheet. */
function movedHeading({ columns }: Grid, row: number): string | undefined {
  const headings = columns.map((column) => cellText(column, row));
  for (const [place, pattern] of Object.values(COLUMNS)) {
    const found = headings.findIndex((heading) => pattern.test(fold(heading)));
    if (found >= 0 && found !== place) return headings[found];
  }
  return undefined;
}

export function readFields(grid: Grid): Field[] {
  const { source, columns, rowCount } = grid;
  const first = Math.max(0, headingsRow(grid)) + 1;
  const moved = movedHeading(grid, first - 1);
  if (moved || rowCount <= first || !isRedcapDictionary(grid)) {
    throw new DataError({
      code: "not-a-dictionary",
      problem: moved
        ? `${source} has had columns moved, added or deleted: ${quoted(moved)} is not where REDCap puts it.`
        : `${source} is not a REDCap data dictionary.`,
      hint: 'Download it from the project\'s Dictionary page. It is a CSV file that starts with "Variable / Field Name".',
    });
  }
  return Array.from({ length: rowCount - first }, (_, index) => {
    const cell = (key: keyof typeof COLUMNS): string => cellText(columns[COLUMNS[key][0]], first + index);
    const type = fold(cell("type"));
    const hasChoices = ["radio", "dropdown", "checkbox"].includes(type);
    return {
      name: fold(cell("name")),
      form: fold(cell("form")),
      type,
      label: withoutTags(cell("label")),
      choices: readChoices(hasChoices ? cell("choices") : (FIXED_CHOICES.get(type) ?? "")),
      isValidated: ["calc", "slider"].includes(type) || /^(?:number|integer|date|time)/.test(cell("validation")),
      range: [cell("least"), cell("most")].map((limit) => limitOf(limit, cell("validation"))),
      identifier: index === 0 || fold(cell("identifier")) === "y",
      logic: cell("logic"),
    };
  });
}

/** The column that holds the ticks of one choice: −1 of `pain` is `pain____1`. */
export function checkboxName(field: string, code: string | number): string {
  return `${field}___${fold(String(code)).replace(/\W/g, "_")}`;
}
