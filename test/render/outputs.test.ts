import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { runs } from "../../app/jobs/runs.ts";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { scratch, setUp } from "../support/team.ts";

const read = (file) => readFileSync(file, "utf8");
/** The words of a page's body, with its headings and items marked. */
const wordsOf = (file) =>
  read(file)
    .replace(/^.*<body>|<script.*/gs, "")
    .replace(/<(h\d|li|mark|del|ins)\b[^>]*>/g, "[$1]")
    .replace(/<[^>]+>/g, "");

function earlierHome() {
  const home = scratch();
  copyFileSync("test/fixtures/format-1/runs.sqlite", join(home, "runs.sqlite"));
  return { services: setUp({}, { env: { COPYDESK_HOME: home } }).services, file: (name) => join(home, name) };
}

test.each([
  ["finished", ["Approved", REWORDED.p1s1, `[mark]${FACTS.p1s1}`, "[h2]Timeline", "[h2]Cost"]],
  ["paused", ["Paused", REWORDED.p1s1, `[mark]${FACTS.p1s1}`]],
  ["checked", ["Needs review", "Contradicted", "[mark]"]],
])("the %s run of format 1 gets a page, with no empty section", async (run, expected) => {
  const { services, file } = earlierHome();
  await runs(services, { run, out: file("a.html") });
  for (const words of expected) expect(wordsOf(file("a.html"))).toContain(words);
  expect(wordsOf(file("a.html"))).not.toContain("Conflicts");
});

test("runs saves a text in each format, and says why where it can't", async () => {
  const { services, file } = earlierHome();
  const { result } = await runs(services, { run: "finished", out: ["a.md", "a.json", "a.docx"].map(file) });
  expect(read(file("a.md"))).toContain(`${REWORDED.p1s1}[^1]`);
  expect(JSON.parse(read(file("a.json")))).toEqual(result);
  expect(read(file("a.docx"))).toContain("word/footnotes.xml");
  await expect(runs(services, { run: "stopped", out: file("b.html") })).rejects.toThrow(/copydesk resume stopped/);
  await expect(runs(services, { out: file("b.html") })).rejects.toThrow(/Name a run/);
});

test("a run with no text gets a page that says so, and leaves an earlier text alone", async () => {
  const [page, text] = ["a.html", "a.md"].map((name) => join(scratch(), name));
  writeFileSync(text, "Earlier.");
  await write(setUp().services, { task: "Quantum computing", sources: [BRIDGE], model: "none", out: [page, text] });
  expect(wordsOf(page)).toMatch(/Not enough evidence.*\[h1\]Quantum computing.*No text was published/s);
  expect(read(text)).toBe("Earlier.");
});

test("footnoted Markdown passes a check against its sources", async () => {
  const { services } = setUp();
  const [out, sources] = [join(scratch(), "a.md"), [{ ...BRIDGE, name: "_the_bridge.md" }]];
  await write(services, { task: TASK, sources, model: "none", out });
  expect(read(out)).toContain("[^1]: ");
  expect((await check(services, { files: [out], sources })).status).toBe("approved");
});

test("a check's Word file has a footnote where a sentence is supported, and a comment where it is not", async () => {
  const out = join(scratch(), "memo.docx");
  const text = `${FACTS.p1s1} ${FACTS.p2s1.replace("160,000", "120,000")}`;
  await check(setUp().services, { text, sources: [BRIDGE], model: "none", out });
  const part = (name) => strFromU8(unzipSync(readFileSync(out))[`word/${name}.xml`]);
  expect(part("document")).toMatch(/of work\..*footnoteReference.*commentRangeStart.*120,000.*commentRangeEnd/s);
  expect(part("comments")).toMatch(/contradicted: .*Traffic, line 9: .*160,000/s);
  expect(part("footnotes")).not.toContain("Traffic");
});

test("a check's page keeps each file's structure, and shows failures, fixes and passages", async () => {
  const [first, second, out] = ["a.md", "b.txt", "a.html"].map((name) => join(scratch(), name));
  writeFileSync(first, `## Notes\n\n- ${FACTS.p2s1.replace("160,000", "120,000")}\n`);
  writeFileSync(second, INVENTION);
  const result = await check(setUp().services, { files: [first, second], sources: [BRIDGE], fix: true, out });
  const page = wordsOf(out);
  expect(page).toMatch(
    /a\.md\s*\[h4\]Notes\[li\]The bridge carries 160,000[^[]*Fixed.*b\.txt.*wizards\.[^[]*Unsupported/s,
  );
  expect(page).toContain("[del]120,000 [ins]160,000");
  expect(page).toContain(`[mark]${FACTS.p2s1} ${FACTS.p2s2}`);
  expect(result.sentences[1]).not.toHaveProperty("passages");
});

test("a check's report never replaces the file that is checked", async () => {
  const file = join(scratch(), "a.html");
  writeFileSync(file, `<p>${FACTS.p1s1}</p>`);
  await expect(check(setUp().services, { files: [file], sources: [BRIDGE], out: file })).rejects.toThrow(
    /files to check/,
  );
});
