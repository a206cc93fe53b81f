import { attempt } from "../../base/errors.ts";
import { isModelText } from "../../deploy/model-file.ts";
import { StudyText } from "../../study/keys/study-text.ts";
import { scanCsv } from "../../table/read/csv/index.ts";
import { formatOf } from "../../table/read/format.ts";
import { isRedcapDictionary, OPENING_ROWS } from "../../table/read/redcap/dictionary.ts";
import { decodeText } from "../../table/read/text.ts";

export type FileKind = "table" | "dictionary" | "model" | "score" | "study" | "wording" | "results";

/** No study, score or wording is larger, and a large table must not be parsed as one. */
const MOST_YAML_BYTES = 2e6;
const STARTS_WITH_A_KEY = /^(?:\s*(?:#.*|---)\r?\n)*\s*(?:\{|"?\$?\w+"?:\s)/;
const IS_NAMED_AS_YAML = /\.ya?ml$/i;

function kindOfKeys(keys: object): FileKind | undefined {
  if ("texts" in keys) return "wording";
  if ("items" in keys) return "score";
  if ("versions" in keys && "cohort" in keys) return "results";
  return ["data", "outcome", "models", "predictors"].some((key) => key in keys) ? "study" : undefined;
}

/** A header row ends within this many bytes, and so does a model file's mark. */
const OPENING_BYTES = 4000;

/**
 * What a file holds, by its content. Its name counts only for a study too broken to be known.
 *
 * @throws DataError for a file of a kind that cannot be read.
 */
export async function kindOfFile(bytes: Uint8Array, name: string): Promise<FileKind> {
  const opening = new TextDecoder().decode(bytes.subarray(0, OPENING_BYTES));
  if (isModelText(opening)) return "model";
  if (STARTS_WITH_A_KEY.test(opening) && bytes.length < MOST_YAML_BYTES) {
    const { value: keys } = attempt(() => new StudyText(decodeText(bytes, name), name).value);
    const kind = keys && typeof keys === "object" ? kindOfKeys(keys) : undefined;
    if (kind) return kind;
  }
  if (IS_NAMED_AS_YAML.test(name)) return "study";
  if (formatOf(bytes, name) !== "text") return "table";
  // Each line is read alone, since a later cell may be cut short.
  for (const line of opening.split(/[\r\n]+/, OPENING_ROWS)) {
    const grid = await scanCsv(new TextEncoder().encode(line), name).catch(() => undefined);
    if (grid && isRedcapDictionary(grid)) return "dictionary";
  }
  return "table";
}
