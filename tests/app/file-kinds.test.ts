import { expect, test } from "vitest";
import { kindOfFile } from "../../src/app/engine/file-kinds.ts";

const kindOf = (text) => kindOfFile(new TextEncoder().encode(text), "export.csv");

test.each(["", "sep=,\r\n", "Fever study\r\n\r\n"])("a dictionary under %j is told from a table", async (above) => {
  const rest = `${",heading".repeat(12)}\r\nrecord_id${",".repeat(12)}\r\n`;
  expect(await kindOf(`${above}Variable / Field Name${rest}`)).toBe("dictionary");
  expect(await kindOf(`${above}Patient${rest}`)).toBe("table");
});
