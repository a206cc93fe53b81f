import { expect, test } from "vitest";
import { readSheet } from "../../../src/table/read/file.ts";
import { csvLine } from "../../../src/table/write-csv.ts";
import { cellsOf, sheetOf, sourceOf, valuesOf } from "../helpers.ts";

const field = (
  name,
  form,
  type,
  { label = name, choices = "", identifier = "", logic = "", valid = ["", "", ""] } = {},
) => csvLine([name, form, "", type, label, choices, "", ...valid, identifier, logic]);

const dictionary = (logic) =>
  [
    field("Variable / Field Name", "Form Name", "Field Type"),
    field("record_id", "entry", "text"),
    field("surname", "entry", "text", { identifier: "y" }),
    field("sex", "entry", "radio", { label: "<b>Sex</b> at birth", choices: "0, Female | 1, Male, or other" }),
    field("age", "entry", "text"),
    field("pregnancy", "entry", "checkbox", { choices: "1, Eclampsia", logic }),
    field("signs", "exam", "checkbox", { label: "Signs", choices: "0, Fits | -1, Coma" }),
    field("score", "exam", "calc", { choices: "sum([a], [b])" }),
    field("died", "exam", "yesno"),
  ].join("");

const DATA = `record_id,surname,sex,age,pregnancy___1,entry_complete,signs___0,signs____1,signs___unk,score,died,exam_complete
1,A,0,30,1,2,1,0,0,1,1,0
2,B,0,9,0,2,0,0,0,0,,2
3,C,1,40,0,2,0,0,0,0,,0
4,D,,50,0,2,0,0,0,0,0,0
5,E,0,,0,2,0,0,1,0,0,2
`;

function read(data, fields = dictionary("[sex] = '0'")) {
  const files = { "data.csv": data, "fields.csv": fields };
  return readSheet({ file: "data.csv", dictionary: "fields.csv" }, async (file) =>
    new TextEncoder().encode(files[file]),
  );
}

test("takes labels and identifiers from the dictionary", async () => {
  const sheet = await read(DATA);
  expect(valuesOf(sheet, "sex")).toEqual(["Female", "Female", "Male, or other", "", "Female"]);
  expect(valuesOf(sheet, "died")).toEqual(["yes", "", "", "no", "no"]);
  expect(sheet.columns.filter(({ identifier }) => identifier).map(({ name }) => name)).toEqual([
    "record_id",
    "surname",
  ]);
  expect([2, 6, 7].map((j) => sheet.columns[j].label)).toEqual(["Sex at birth", "Signs: Fits", "Signs: Coma"]);
});

test("an empty checkbox is no on a form that was worked on, and missing on one that was not", async () => {
  const sheet = await read(DATA);
  // Ticked; marked complete; untouched but for a calculation; another answer given; marked unknown.
  expect(valuesOf(sheet, "signs___0")).toEqual(["yes", "no", "", "no", ""]);
  expect(valuesOf(sheet, "signs____1")).toEqual(["no", "no", "", "no", ""]);
});

test.each([
  ["[sex] = '0'", ["yes", "no", "", "", "no"]],
  ['[sex]="0" AND [age] >= 12', ["yes", "", "", "", ""]],
  ["([sex] <> 1 and [age] > 45) or [age] < 10", ["yes", "no", "", "no", ""]],
  ["[age] = ''", ["yes", "", "", "", "no"]],
  ["[signs(-1)] = '1'", ["yes", "", "", "", ""]],
])("a checkbox that %s hides is missing", async (logic, expected) => {
  expect(valuesOf(await read(DATA, dictionary(logic)), "pregnancy___1")).toEqual(expected);
});

test("says when it cannot follow the logic", async () => {
  const sheet = await read(DATA, dictionary("datediff([dob], 'today', 'y') > 12"));
  expect(valuesOf(sheet, "pregnancy___1")).toEqual(["yes", "no", "no", "no", "no"]);
  expect(sheet.notes.join(" ")).toContain('branching logic of "pregnancy"');
});

test("events and repeated forms are not patients", async () => {
  const sheet =
    await sheetOf(`record_id,redcap_event_name,redcap_repeat_instrument,redcap_repeat_instance,age,weight,lactate,died
1,day_7_arm_1,,,,61,,1
2,entry_arm_1,,,40,70,,
2,day_7_arm_1,,,,68,,0
2,entry_arm_1,labs,2,,,9.9,
2,entry_arm_1,labs,1,,,2.5,
3,entry_arm_2,,,50,80,,
`);
  expect(cellsOf(sheet)).toEqual({
    record_id: ["1", "2", "3"],
    age: ["", "40", "50"],
    weight: ["", "70", "80"],
    weight__day_7: ["61", "68", ""],
    lactate: ["", "2.5", ""],
    died: ["1", "0", ""],
  });
  expect(Array.from(sheet.lines)).toEqual([2, 3, 7]);
  expect(sheet.notes.join(" ")).toMatch(/6 REDCap rows into 3 patients.*skipped 1 later row.*"weight" \(entry\)/);
});

test.each(["sep=,\n", "Fever study: dictionary\nSaved in March,,\n\n"])(
  "reads a dictionary under %j",
  async (above) => {
    expect(await read(DATA, above + dictionary("[sex] = '0'"))).toEqual(await read(DATA));
  },
);

test("refuses a dictionary whose columns have moved, since they are read by their places", async () => {
  const withoutChoices = `field_name,form_name,section_header,field_type,field_label,field_note,validation_type,min,max,identifier,branching_logic,required_field
record_id,entry,,text,ID,,,,,,,
surname,entry,,text,Surname,,,,,y,,`;
  await expect(read(DATA, withoutChoices)).rejects.toThrow(/"validation_type" is not where REDCap puts it/);
});

test("refuses a wrong dictionary, and events with no record ID", async () => {
  await expect(read(DATA, DATA)).rejects.toThrow(/not a REDCap data dictionary/);
  await expect(read("Record ID,Sex at birth\n1,Female\n")).rejects.toThrow(/raw data, not labels/);
  await expect(sheetOf("redcap_event_name,age\nentry_arm_1,3\n")).rejects.toThrow(/record ID/);
});

const CODED = [
  field("Variable / Field Name", "Form Name", "Field Type"),
  field("record_id", "exam", "text"),
  field("hb", "exam", "text", { valid: ["number", "1", "25"] }),
  field("pulse", "exam", "text", { valid: ["integer", "", ""] }),
  field("coma", "exam", "yesno"),
  field("cause", "exam", "radio", { choices: "1, Malaria | OTH, Other" }),
  field("village", "exam", "text"),
  field("signs", "exam", "checkbox", { choices: "1, Fits" }),
].join("");

test("missing data codes are gaps, unless they are among a field's answers", async () => {
  const data = "record_id,hb,coma,cause,village\n1,UNK,NASK,OTH,NI\n2,9.5,1,NI,Keneba\n3,NASK,0,1,Keneba\n";
  const sheet = await read(data, CODED);
  expect(valuesOf(sheet, "hb")).toEqual(["", "9.5", ""]);
  expect(valuesOf(sheet, "coma")).toEqual(["", "yes", "no"]);
  expect(valuesOf(sheet, "cause")).toEqual(["Other", "", "Malaria"]);
  expect(valuesOf(sheet, "village")).toEqual(["NI", "Keneba", "Keneba"]);
  expect(sheet.notes).toEqual([
    `Read 4 cells of "hb", "coma" and "cause" as missing: they hold REDCap's missing data codes.`,
  ]);
  expect(sourceOf(sheet).recipeFor(["hb"]).columns.hb.missing).toEqual(["UNK", "NASK"]);
});

test("a project's own codes are known from its checkboxes and choices, and spare real measurements", async () => {
  const rows = [1, 2, 3, 4, 5].map((id) => `${id},99,99,99,PERDU,0,0\n`).join("");
  const sheet = await read(`record_id,hb,pulse,coma,cause,signs___1,signs____999\n${rows}6,8,-999,1,2,1,0\n`, CODED);
  const gaps = Array(5).fill("");
  expect(cellsOf(sheet)).toMatchObject({
    hb: [...gaps, "8"],
    pulse: [...Array(5).fill("99"), ""],
    coma: [...gaps, "1"],
    // A choice that was deleted from the dictionary is still an answer.
    cause: [...gaps, "2"],
  });
});

test("the standard codes are gaps without a dictionary too", async () => {
  const sheet = await sheetOf("record_id,hb,exam_complete\n1,NASK,2\n2,9.5,2\n3,ASKU,0\n");
  expect(cellsOf(sheet).hb).toEqual(["", "9.5", ""]);
});

test.each([
  ["number", "25.5"],
  ["number", "25,5"],
  ["number_comma_decimal", "25,500"],
])("a %s field's limit of %s shows 99 to be a code", async (kind, most) => {
  const fields = [
    field("Variable / Field Name", "Form Name", "Field Type"),
    field("record_id", "entry", "text"),
    field("hb", "entry", "text", { valid: [kind, "1", most] }),
    field("fever", "entry", "yesno"),
  ].join("");
  const rows = ["1,9,1", "2,99,0", "3,25,99", "4,8,99", "5,7,99", "6,9,99", "7,6,99"];
  const sheet = await read(`record_id,hb,fever\n${rows.join("\n")}\n`, fields);
  expect(cellsOf(sheet).hb).toEqual(["9", "", "25", "8", "7", "9", "6"]);
});

test("a column that the dictionary lacks is named, but not those that REDCap adds", async () => {
  const named = async (data) => (await read(data)).notes.filter((note) => note.startsWith("Not in the dictionary"));
  expect(await named(DATA)).toEqual([]);
  expect(await named(DATA.replace("pregnancy___1", "Eclampsia"))).toEqual([expect.stringContaining('"Eclampsia"')]);
});
