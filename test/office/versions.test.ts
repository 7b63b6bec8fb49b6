import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { render } from "../../app/jobs/render.ts";
import { saveTrackedChanges } from "../../app/jobs/tracked-changes.ts";
import { write } from "../../app/jobs/write.ts";
import { trackVersions } from "../../src/office/versions/index.ts";
import { prefixed } from "../../src/sources/readers/xml.ts";
import { unpack } from "../support/forms.ts";
import { changes, HONEST, rulings } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";
import { elementsOf, resolved, trackedWords } from "../support/tracked.ts";

const SOURCE = {
  name: "sales.md",
  text: "North sold 120 saws.\n\n## South\n\nSouth sold 95 saws.\n\n## Drills\n\nNorth sold 40 drills and South 30.",
};
const CHART = '<chart type="bar" values="Saws">Saws by region</chart>';
const NARROW = "| Region | Saws |\n|---|---|\n| North | 120 [p1s1] |\n| South | 95 [p2s1] |";
const WIDE =
  "| Region | Saws | Drills |\n|---|---|---|\n| North | 120 [p1s1] | 40 [p3s1] |\n| South | 95 [p2s1] | 30 [p3s1] |";
const SWAPPED = "| Region | Saws |\n|---|---|\n| South | 95 [p2s1] |\n| North | 120 [p1s1] |\n| Drills | 40 [p3s1] |";

/** A team that writes what it is given, word for word, and passes it. */
function writing() {
  let text = "";
  const judge = rulings(({ sentence, cites }) => {
    if (!text.includes(sentence)) return "unsupported";
    return cites ? "supported" : "no_claim";
  });
  const { services } = setUp({ ...HONEST, writer: ({ draft }) => (draft ? changes() : text), judge });
  async function written(markdown, more = {}) {
    text = markdown;
    const result = await write(services, { task: "Report.", sources: [SOURCE], model: "compatible:scripted", ...more });
    return { result, file: await render(services, { run: result.run_id, format: "docx" }) };
  }
  return { services, written };
}

/** Each paragraph that shows anything: its style, its words, its charts, and in place of each mark the note that it leads to. */
function readerSees(bytes) {
  const wordsIn = (element) =>
    element
      .findAll("t")
      .map(({ text }) => text)
      .join("");
  const notes = elementsOf(bytes, ["word/footnotes.xml"]).filter(({ name }) => name === "footnote");
  const noteBy = new Map(notes.map((note) => [prefixed(note, "id"), wordsIn(note)]));
  const lines = [];
  let [bookmark, isInField] = ["", false];
  for (const element of elementsOf(bytes, ["word/document.xml"])) {
    const { name, text, attributes } = element;
    if (name === "p") lines.push([]);
    if (name === "bookmarkStart") bookmark = prefixed(element, "name");
    if (name === "footnoteReference") noteBy.set(bookmark, noteBy.get(prefixed(element, "id")));
    if (name === "fldChar") isInField = prefixed(element, "fldCharType") !== "end";
    if (name === "footnoteReference") lines.at(-1).push(`[${noteBy.get(bookmark)}]`);
    if (name === "instrText") lines.at(-1).push(`[${noteBy.get(text.trim().split(" ")[1])}]`);
    if (name === "docPr") lines.at(-1).push(attributes.descr);
    if (name === "t" && !isInField) lines.at(-1).push(text);
  }
  return lines.map((line) => line.join("")).filter(Boolean);
}

const withoutCharts = (bytes) => readerSees(bytes).filter((line) => !line.startsWith("Bar chart"));

test("a table that gains a column is tracked, with its footnotes and its chart", async () => {
  const { services, written } = writing();
  const { result: earlier, file: before } = await written(
    `# Saws\n\n${NARROW}\n\n${CHART}\n\n- North sold 120 saws. [p1s1]`,
  );
  const { result, file: after } = await written(
    `# Saws and drills\n\n${WIDE}\n\n${CHART.replace('"Saws"', '"Drills"')}\n\n## Notes\n\nSouth sold 95 saws. [p2s1]`,
  );
  const saved = join(scratch(), "changes.docx");
  await saveTrackedChanges(services, saved, { ...result, changes: [] }, earlier.run_id);
  const tracked = readFileSync(saved);
  expect(readerSees(resolved(tracked, "accept"))).toEqual(readerSees(after));
  expect(readerSees(resolved(tracked, "reject"))).toEqual(withoutCharts(before));
  expect(readerSees(after).join()).toMatch(/40\s\[ ?sales.md.*Bar chart/);
  expect(trackedWords(tracked)[0]).toBe("+ and drills");
  expect(Object.keys(unpack(tracked)).filter((path) => /charts\/chart/.test(path))).toHaveLength(1);
});

test("between any two texts, accepting gives the later and rejecting the earlier, each mark with its own note", async () => {
  const { written } = writing();
  const blocks = [
    "## Saws in the north",
    "## Saws in the south",
    "North sold 120 saws. [p1s1]",
    "North sold **120** saws in all. [p1s1] South sold 95 saws. [p2s1]",
    "South sold 95 saws. [p2s1] North sold 40 drills. [p3s1]",
    "- North sold 40 drills. [p3s1]\n- South sold 30 drills. [p3s1]",
    "1. South sold 30 drills. [p3s1]",
    NARROW,
    `${NARROW}\n\n${CHART}`,
    `${SWAPPED}\n\n${CHART}`,
    WIDE,
  ];
  const texts = fc.sample(fc.shuffledSubarray(blocks, { minLength: 3, maxLength: 6 }), { seed: 32, numRuns: 5 });
  const files = [];
  for (const text of texts) files.push((await written(text.join("\n\n"))).file);
  for (const before of files) {
    for (const after of files) {
      const tracked = await trackVersions(before, after, () => "Why.");
      expect(readerSees(resolved(tracked, "accept"))).toEqual(readerSees(after));
      expect(withoutCharts(resolved(tracked, "reject"))).toEqual(withoutCharts(before));
      if (before === after) expect(trackedWords(tracked)).toEqual([]);
    }
  }
});
