import { DOMParser } from "@xmldom/xmldom";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { type Entry, fillForm, readForm, type Spot } from "../../src/office/forms/index.ts";
import { storable, XmlElement } from "../../src/office/xml.ts";
import { allSpots, changedParts, everyWordSpot, questionnaireForm, unpack, wordForm } from "../support/forms.ts";

const SEEDED = { seed: 29, numRuns: 40 };
const AWKWARD = [
  "=1+1",
  "@SUM(A1)",
  "-2",
  "</t><f>A1</f>",
  "<w:fldSimple/>",
  "&amp;",
  "]]>",
  "_x0041_x0042_",
  "$&",
  "[name]",
  "____",
  "\u0000\u001b",
  "\ud800",
  "\r\n",
  "\t",
  "日本語",
  "😀",
  " ",
];
const answerText = fc
  .array(fc.oneof(fc.constantFrom(...AWKWARD), fc.string(), fc.lorem({ maxCount: 30 })), { maxLength: 4 })
  .map((pieces) => `${pieces.join("")}.`);

function entriesFor(spots: readonly Spot[]): fc.Arbitrary<Entry[]> {
  const open = spots.filter(({ writable, text, isPrompt }) => writable && (!text || isPrompt));
  const entry = ({ id, choices }: Spot) =>
    fc.record({ spot: fc.constant(id), text: choices ? fc.constantFrom(...choices) : answerText });
  return fc.shuffledSubarray(open).chain((chosen) => fc.tuple(...chosen.map(entry)));
}

function elementNames(bytes: Uint8Array): string[] {
  const parser = new DOMParser({
    onError(_, message) {
      throw new Error(message);
    },
  });
  return Object.values(unpack(bytes)).flatMap((xml) =>
    [...parser.parseFromString(xml, "text/xml").getElementsByTagName("*")].map(({ tagName }) => tagName),
  );
}

describe.each([
  {
    name: "form.xlsx",
    bytes: questionnaireForm(["Is data encrypted at rest and in transit?", "State your RTO.", "Where?"]),
    mayChange: ["xl/styles.xml", "xl/worksheets/sheet1.xml"],
  },
  { name: "form.docx", bytes: everyWordSpot(), mayChange: ["word/document.xml"] },
])("$name", async ({ name, bytes, mayChange }) => {
  const spots = allSpots(await readForm(name, bytes));

  test("with no entries, every part stays as it was", async () => {
    expect(changedParts(bytes, await fillForm(name, bytes, []))).toEqual([]);
  });

  test("answers change only the parts that hold them", async () => {
    const property = fc.asyncProperty(entriesFor(spots), async (entries) => {
      expect(mayChange).toEqual(expect.arrayContaining(changedParts(bytes, await fillForm(name, bytes, entries))));
    });
    await fc.assert(property, SEEDED);
  });

  test("a filled form has the answers in the same spots, and all other spots as they were", async () => {
    const property = fc.asyncProperty(entriesFor(spots), async (entries) => {
      const expected = spots.map((spot) => {
        const text = entries.find((entry) => entry.spot === spot.id)?.text;
        return text === undefined
          ? spot
          : expect.objectContaining({ id: spot.id, place: spot.place, text: storable(text).trim() });
      });
      expect(allSpots(await readForm(name, await fillForm(name, bytes, entries)))).toEqual(expected);
    });
    await fc.assert(property, SEEDED);
  });

  test("no answer or note becomes a formula or markup", async () => {
    const property = fc.asyncProperty(entriesFor(spots), answerText, async (entries, note) => {
      const noted = entries.map((entry) => ({ ...entry, note }));
      const names = elementNames(await fillForm(name, bytes, noted));
      expect(names.filter((each) => each === "f" || each === "w:fldSimple")).toEqual([]);
    });
    await fc.assert(property, SEEDED);
  });

  test("a note alone leaves what every spot says", async () => {
    const filled = await fillForm(
      name,
      bytes,
      spots.map(({ id }) => ({ spot: id, note: "Open." })),
    );
    expect(allSpots(await readForm(name, filled))).toEqual(expect.arrayContaining(spots));
  });
});

test("an edit leaves all other markup as it was written", () => {
  const xml = `\ufeff<?xml version='1.0'?>\r\n<!-- <x> --><a  k = 'x>y' >\r\n<b></b ><![CDATA[<c>]]>&#13;<d e="f='1'" f='&quot;' /></a>\n`;
  const root = XmlElement.parse(xml);
  root.child("d")?.set("f", "<");
  expect(root.parent?.toString()).toBe(xml.replace("f='&quot;'", 'f="&lt;"'));
});

test.each([
  ["form.pdf", strToU8("%PDF"), /save it as \.xlsx/],
  ["form.xlsx", strToU8("not a zip"), /damaged.*save it again/],
  ["form.xlsx", everyWordSpot(), /not an Excel workbook/],
  ["form.docx", wordForm(["<w:p><w:r>"]), /damaged/],
  ["form.docx", wordForm([]), /empty/],
  [
    "form.docx",
    Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.from("EncryptedPackage", "utf16le")]),
    /password/,
  ],
  ["form.docx", zipSync({ "big.xml": new Uint8Array(51 * 1024 * 1024) }, { level: 0 }), /too large when unpacked/],
])("a file that can't be filled is refused with its cause and remedy (%#)", async (name, bytes, message) => {
  const reading = readForm(name, bytes);
  await expect(reading).rejects.toThrow(InputError);
  await expect(reading).rejects.toThrow(message);
});
