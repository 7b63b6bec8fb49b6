import { expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { differencesBetween } from "../../src/keyless/differences.ts";
import { asProse } from "../../src/keyless/entries.ts";
import { notesOf, setUp } from "../support/team.ts";

const SALES = "test/fixtures/cases/word-two-row-header/sales.docx";
const STAFF = { name: "staff.md", text: "The company had 410 staff at the close of the period." };

/** The verdict of an embedded judge whose classifier passes everything, so that only code can fail a sentence. */
async function judged(text, source) {
  const entailment = async () => async () => ({ entailment: 0.999, neutral: 0.001, contradiction: 0 });
  const { services } = setUp({}, { models: { entailment } });
  return (await check(services, { text, sources: [source], model: "none", judge: "local" })).sentences[0];
}

test.each([
  ["Aldby sold 620 loaves.", "Aldby sold 620 cakes."],
  ["620 loaves were sold in 2024.", "620 cakes were sold in 2024."],
  ["Aldby sold 620 in 2025.", "Aldby sold 620 in 2024."],
  ["Aldby sold 4,100 cakes and 620 loaves in 2024.", "Aldby sold 620 cakes and 4,100 loaves in 2024."],
  ["Aldby's sales of loaves rose from 620 to 710.", "Aldby's sales of cakes rose from 620 to 710 in 2025."],
])("under a header of two rows, “%s” fails and “%s” passes", async (wrong, right) => {
  expect(await judged(wrong, SALES)).toMatchObject({
    verdict: "contradicted",
    reason: expect.stringContaining("stands under 2024"),
  });
  expect((await judged(right, SALES)).verdict).toBe("supported");
});

test.each(["2.1 The company had 410 staff.", "Step 3: The company had 410 staff (see clause 4.2)."])(
  "the embedded judge reads past the numbering in “%s”",
  async (text) => {
    expect((await judged(text, STAFF)).verdict).toBe("supported");
    expect((await judged(text.replace("410", "480"), STAFF)).reason).toContain("480");
  },
);

test("the embedded judge can't tell which clause says a thing, so the evidence must have its number", async () => {
  const text = "Clause 9 says that the company had 410 staff.";
  expect((await judged(text, STAFF)).failed).toBe(true);
  expect((await judged(text, { ...STAFF, text: `## Clause 9\n\n${STAFF.text}` })).failed).toBe(false);
});

test("a row in thousands of pounds is put to the classifier in pounds, which may be money or weight", () => {
  const row = notesOf("In thousands of pounds\n\n| | 2025 | 2024 |\n|---|---|---|\n| Catch | 1,300 | 1,150 |").at(-1);
  expect(asProse(row, "The catch was 1.3 million lb.")).toBe("Catch in 2025 was 1.3 million pounds.");
  expect(asProse(row, "The catch was 1.3 billion lb.")).toBe(row.text);
  expect(differencesBetween("Catch in 2025: 1.3 million", row.text)).toEqual([]);
});

test("a sheet's plain number is grouped as the claim groups it, and no other is", () => {
  const row = { kind: "row", text: "Region: North; Orders: 1200; Code: 4711; Since: 2019" };
  expect(asProse(row, "North (Orders): 1,200")).toBe("Region: North; Orders: 1,200; Code: 4711; Since: 2019");
});

test.each([
  ["4.5 Americans in ten own a dog.", "A survey found that 3.5 Americans in ten own a dog."],
  ["4.5 Americans in ten own a dog.", "Of Americans, 35% own a dog."],
  ["4.5 Americans buy a dog each minute.", "3.5 Americans buy a dog each minute."],
  ["4.5 Olympic pools leak away each day.", "Each day 3.5 Olympic pools leak away."],
])("“%s” opens with a figure and no numbering, beside “%s”", async (text, source) => {
  expect((await judged(text, { name: "a.md", text: source })).reason).toContain("4.5");
  expect((await judged(text, { name: "a.md", text: source.replace("3.5", "4.5") })).failed).toBe(source.includes("%"));
});

test.each([
  "Members agreed to the plan.",
  "In 2020 Members agreed to the plan.",
  "3.3 The chair spoke.\n\n3.4 Members agreed to the plan.",
])("a number before a plural is still numbering beside “%s”", async (text) => {
  expect((await judged("2.1 Members agreed to the plan.", { name: "a.md", text })).failed).toBe(false);
});

test.each(["Revenue at Leeds was £720,000.", "| Site | Revenue |\n|---|---|\n| Leeds | £720,000 |"])(
  "a cell under “£000” goes to the classifier as this evidence has it: %s",
  async (source) => {
    const sameAmount = async (premise, claim) => {
      const isSame = [premise, claim].every((text) => text.includes("£720,000"));
      return { entailment: isSame ? 0.999 : 0, neutral: 0.001, contradiction: isSame ? 0 : 0.999 };
    };
    const { services } = setUp({}, { models: { entailment: async () => sameAmount } });
    async function fails(value) {
      const text = `| Site | Revenue (£000) |\n|---|---|\n| Leeds | ${value} |`;
      const sources = [{ name: "a.md", text: source }];
      return (await check(services, { text, sources, model: "none", judge: "local" })).sentences.at(-1).failed;
    }
    expect([await fails("720"), await fails("270")]).toEqual([false, true]);
  },
);
