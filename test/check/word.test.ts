import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { render } from "../../app/jobs/render.ts";
import { runs } from "../../app/jobs/runs.ts";
import { isOwnOutput } from "../../src/sources/own-outputs.ts";
import { loadBytes } from "../../src/sources/snapshot.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { changedParts, paragraph, run, table, wordForm } from "../support/forms.ts";
import { scratch, setUp } from "../support/team.ts";
import {
  BOLD,
  charactersOf,
  commentedWords,
  commentsIn,
  footnote,
  noteMark,
  resolved,
  sentencesIn,
  trackedWords,
} from "../support/tracked.ts";

const FACTS = [
  "The firm’s headcount is 157.",
  "Leeds cost £412,000.",
  "The lease ends in 2031.",
  "Turnover fell to 9%.",
];
const SOURCES = [{ name: "hr.md", text: FACTS.join("\n\n") }];
const CORRECTIONS = {
  "The firm’s headcount is 142.": "The firm's headcount is 157.",
  "£421,000": "£412,000",
  "The lease ends in 2029.": "The lease ends in 2031.",
  "Morale is high.": "Morale is very high.",
};
const REPORT = wordForm(
  [
    paragraph("The firm’s headcount is ", run("142", BOLD), ".", noteMark(1), " Turnover fell to 9%. Morale is high."),
    table([
      ["Site", "Cost"],
      ["Leeds", "£421,000"],
    ]),
  ],
  { footnotes: footnote(1, "The lease ends in 2029.") },
);

function verdictOn({ id, sentence }, sources) {
  const about = CORRECTIONS[sentence]?.replace("'", "’") ?? sentence;
  const evidence = Object.keys(sources).find((key) => sources[key].includes(about));
  if (/^(?:Site|Cost|Leeds)$/.test(sentence)) return { id, reason: "A label.", verdict: "no_claim" };
  if (!evidence) return { id, reason: "No source has it.", verdict: "unsupported" };
  const verdict = about === sentence ? "supported" : "contradicted";
  return { id, reason: "So the note reads.", verdict, rests_on: [evidence] };
}

function withReport(bytes = REPORT) {
  const { services, calls } = setUp({
    judge: ({ sentences, sources }) => ({ verdicts: sentences.map((each) => verdictOn(each, sources)) }),
    fixer: ({ sentence }) => ({ sentence: CORRECTIONS[sentence] ?? sentence }),
  });
  const folder = scratch();
  const [file, out] = [join(folder, "report.docx"), join(folder, "out.docx")];
  writeFileSync(file, bytes);
  const checked = (options) => check(services, { files: [file], sources: SOURCES, model: "compatible:m", ...options });
  return { services, calls, folder, file, out, checked };
}

test("a Word file comes back as it was, with a comment on each failing sentence and cell", async () => {
  const { checked, out } = withReport();
  await checked({ out });
  const bytes = readFileSync(out);
  expect(charactersOf(bytes)).toEqual(charactersOf(REPORT));
  expect(changedParts(REPORT, bytes)).toEqual([
    "[Content_Types].xml",
    "word/_rels/document.xml.rels",
    "word/comments.xml",
    "word/document.xml",
  ]);
  expect(commentedWords(bytes)).toEqual(["The firm’s headcount is 142.", "", "Morale is high.", "£421,000"]);
  expect(commentsIn(bytes)[0]).toBe(
    "The sources say otherwise. So the note reads.\nhr.md, line 1: “The firm’s headcount is 157.”",
  );
});

test("with fix, each correction that passes is tracked, and what can't be mended keeps its comment", async () => {
  const { checked, out } = withReport();
  const result = await checked({ out, fix: true });
  const bytes = readFileSync(out);
  expect(trackedWords(bytes)).toEqual(["-142", "+157", "-421,000", "+412,000", "-2029", "+2031"]);
  expect(commentsIn(bytes)).toHaveLength(4);
  expect(charactersOf(resolved(bytes, "reject"))).toEqual(charactersOf(REPORT));
  expect(await sentencesIn(resolved(bytes, "accept"))).toEqual(
    expect.arrayContaining(result.fixes.map(({ after }) => after)),
  );
  expect(result.fixes.map(({ location }) => location)).toEqual(["paragraph 1", "paragraph 2", "footnote 1"]);
  expect(result.warnings).toEqual([]);
});

test("a stored run gives the same file after the original is gone, and takes its copy with it when deleted", async () => {
  const { services, checked, file, out, folder } = withReport();
  const { run_id: run } = await checked({ out, fix: true });
  await checked({ files: [], text: FACTS[3] });
  rmSync(file);
  await runs(services, { run, out: join(folder, "later.docx") });
  expect(readFileSync(join(folder, "later.docx"))).toEqual(readFileSync(out));
  expect(await render(services, { run, format: "docx" })).toEqual(readFileSync(out));
  const [{ stored }] = (await savedState(services, run)).files;
  expect(await loadBytes(services.store, stored)).toEqual(Buffer.from(REPORT));
  await runs(services, { run, delete: true });
  expect(await loadBytes(services.store, stored)).toBeUndefined();
});

test("a Word file is fixed in place, unless it changed meanwhile", async () => {
  const { checked, file } = withReport();
  const edited = wordForm(["Mine."]);
  await expect(
    checked({ out: file, fix: true, onEvent: ({ type }) => type === "verdict" && writeFileSync(file, edited) }),
  ).rejects.toThrow("changed during the check");
  writeFileSync(file, REPORT);
  await checked({ out: file, fix: true });
  expect(trackedWords(readFileSync(file))).toContain("+157");
});

test("a file with nothing wrong comes back byte for byte, and stays the user's own", async () => {
  const sound = wordForm([FACTS[3]]);
  const { services, checked, out } = withReport(sound);
  await checked({ out, fix: true });
  expect(readFileSync(out)).toEqual(Buffer.from(sound));
  expect(await isOwnOutput(services.store, sound)).toBe(false);
});

test("fixes that no output could hold are refused before any call", async () => {
  const { checked, calls, file, out, folder } = withReport();
  const second = join(folder, "second.docx");
  writeFileSync(second, REPORT);
  await expect(checked({ files: [file, second], out, fix: true })).rejects.toThrow("one Word file at a time");
  await expect(checked({ out: join(folder, "a.md"), fix: true })).rejects.toThrow("fixed as .docx");
  expect(calls).toEqual([]);
});
