import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Document, HeadingLevel, Packer, Paragraph } from "docx";
import { expect, test } from "vitest";
import { resume } from "../../app/jobs/resume.ts";
import { write } from "../../app/jobs/write.ts";
import { outlineOf, storedOutline } from "../../src/document/outline.ts";
import { lengthIn } from "../../src/keyless/topic.ts";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import { WITH_RESEARCH } from "../support/long-way.ts";
import { changes, found, HONEST, idOf, instead, planned, point, reworded, untitled } from "../support/replies.ts";
import { runTeam, scratch, setUp } from "../support/team.ts";

const OUTLINE = `# Bridge report 2031

For councillors.

## Use
### Traffic
How many vehicles and trains does the bridge carry?

## Ghosts
Which ghosts haunt castles in Spain?

## History
When was the bridge opened?
`;

const headingsIn = ({ final_output }) => final_output.match(/^#+ .*/gm);
const HEADINGS = ["# Bridge report 2031", "## Use", "### Traffic", "## Ghosts", "## History", "## Sources"];
const read = async (given, roots) => outlineOf(await storedOutline(given, { roots }));

const TEAM = {
  ...HONEST,
  planner: () => planned(["Traffic?", "Ghosts?", "History?"]),
  researcher: () => found([point(1, "p2"), point(3, "p1")]),
  writer: () => untitled("# Another title", "## HISTORY", reworded("p1s1"), "## Traffic", reworded("p2s1")),
};

test.each([
  ["handed over", () => untitled(TEAM.writer(), "## Ghosts"), {}],
  ["researched", TEAM.writer, WITH_RESEARCH],
])(
  "sources %s, an outline fixes the title, the sections and their order, and an empty section says so",
  async (_, writer, context) => {
    const { result, calls } = await runTeam({ ...TEAM, writer }, { outline: { text: OUTLINE } }, context);
    expect(headingsIn(result)).toEqual(HEADINGS);
    expect(result.final_output).toContain(
      `### Traffic\n\n${REWORDED.p2s1} [1]\n\n## Ghosts\n\nNot found in the sources.\n\n## History\n\n${REWORDED.p1s1}`,
    );
    expect(result.status).toBe("approved");
    expect(calls.find(({ role }) => role === "writer").input).toMatchObject({
      guidance: "For councillors.",
      outline: [{ heading: "Traffic", about: expect.stringContaining("trains") }, {}, {}],
    });
  },
);

test("a writer that rewords a heading is asked again, and so is an editor that drops a section", async () => {
  const astray = untitled("## Cars", reworded("p2s1"), "## History", reworded("p1s1"));
  const hasty = ({ draft }) => changes(instead(idOf(draft, REWORDED.p1s1)));
  const { result, calls } = await runTeam(
    { ...TEAM, writer: [astray, TEAM.writer], editor: [hasty, HONEST.editor] },
    { outline: { text: OUTLINE } },
    { instructions: { researcher: "{default}", editor: "{default}" } },
  );
  expect(calls.map(({ messages }) => messages.at(-1).content).join()).toMatch(
    /lacks the heading "Traffic".*the section "History"/s,
  );
  expect(headingsIn(result)).toEqual(HEADINGS);
});

test("where no researcher has said which sections are empty, the writer must give every heading", async () => {
  const writer = [TEAM.writer, untitled(TEAM.writer(), "## Ghosts")];
  const { calls } = await runTeam({ ...TEAM, writer }, { outline: { text: OUTLINE } });
  expect(calls[1].messages.at(-1).content).toContain('"Ghosts"');
});

test("keyless, each section's guidance is its question", async () => {
  const { result } = await runTeam({}, { outline: { text: OUTLINE } }, { model: "none" });
  expect(headingsIn(result)).toEqual(HEADINGS);
  const [, traffic, ghosts, history] = result.final_output.split(/^#+ (?:Traffic|Ghosts|History|Sources)$/m);
  expect([traffic, ghosts.trim(), history]).toEqual([
    expect.stringContaining(FACTS.p2s1),
    "No passage was found for this section.",
    expect.stringContaining(FACTS.p1s1),
  ]);
});

test("a paused plan can be edited as an outline, which approves it", async () => {
  const { services } = setUp({ ...TEAM, planner: [HONEST.planner, TEAM.planner] });
  const paused = await write(services, { task: TASK, sources: [BRIDGE], model: "compatible:m", pause: true });
  expect(paused.outline_text).toContain("## What does the bridge carry?\n\nAbout 200 words.");
  const run = paused.run_id;
  await expect(resume(services, { run, outline: { text: "No headings." } })).rejects.toThrow("has no headings");
  const draft = await resume(services, { run, outline: { text: OUTLINE } });
  expect([draft.awaiting, headingsIn(draft)]).toEqual(["draft", HEADINGS]);
  await expect(resume(services, { run, outline: "faq" })).rejects.toThrow("takes no outline");
});

test("an outline reads the same from Word, and from Markdown as people type it", async () => {
  const folder = scratch();
  const levels = [HeadingLevel.HEADING_1, HeadingLevel.HEADING_2, HeadingLevel.HEADING_3];
  const children = OUTLINE.split("\n").map(
    (line) => new Paragraph({ text: line.replace(/^#+ /, ""), heading: levels[line.match(/^#*/)[0].length - 1] }),
  );
  const files = {
    "a.docx": await Packer.toBuffer(new Document({ sections: [{ children }] })),
    "b.MD": `\ufeff\r\n${OUTLINE.replaceAll("\n", " \r\n")}`,
    "c.txt": OUTLINE.replace("### ", "##### "),
  };
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), content);
    expect(await read(join(folder, name)), name).toEqual(await read({ text: OUTLINE }));
  }
  await expect(read(join(folder, "c.txt"), [scratch()])).rejects.toThrow("COPYDESK_ROOTS");
});

test("outlines come by name, and a wrong name or too many sections is refused", async () => {
  for (const name of ["Minutes", "briefing", "faq", "timeline", "comparison", "how-to"])
    expect((await read(name)).sections[0].guidance).toContain("?");
  await expect(read("agenda")).rejects.toThrow("one of briefing, comparison, faq, how-to, minutes, timeline");
  await expect(read({ text: "## A\n".repeat(41) })).rejects.toThrow("the most is 40");
});

test("a long report's summary is written last and stands first, and each writer knows what the others cover", async () => {
  const sections = [
    { question: "In short?", sums_up: true, words: 100 },
    { question: "History?", words: 600 },
    { question: "Traffic?", words: 600 },
  ];
  const texts = { "In short?": "p2s2", "History?": "p1s1", "Traffic?": "p2s1" };
  const writer = ({ write_only: [own] }) => reworded(texts[own]);
  const { result, calls } = await runTeam({ ...HONEST, planner: () => planned(sections), writer }, { words: 1300 });
  expect(result.sentences.map(({ text }) => text)).toEqual(Object.values(texts).map((id) => REWORDED[id]));
  expect(calls.find(({ role }) => role === "researcher").input.sections).toHaveLength(2);
  const [first, , last] = calls.filter(({ role }) => role === "writer").map(({ input }) => input);
  expect(JSON.stringify(first.outline[2].leads)).toContain("See p2.");
  expect(last.sum_up_or_conclude_from).toContain(REWORDED.p2s1);
});

test("keyless, a source's length is not the text's, and a question for one fact gets a short answer", async () => {
  expect(lengthIn("Summarise this 5,000-word report in 100 words")).toBe(100);
  expect(lengthIn("Summarise this 5,000-word report")).toBeUndefined();
  const { result } = await runTeam({}, { task: "When was the Harbour Bridge opened?" }, { model: "none" });
  expect(result.final_output).toContain(FACTS.p1s1);
  expect(result.final_output).not.toContain(FACTS.p3s2);
});

test("keyless, feedback on a draft under an outline adds to it and takes nothing away", async () => {
  const { services } = setUp();
  const task = "What does the Harbour Bridge carry?";
  const outline = { name: "plan.md", text: `## ${task}` };
  const { run_id: run } = await write(services, { task, sources: [BRIDGE], outline, model: "none", pause: true });
  const before = await resume(services, { run, approve: true });
  expect(headingsIn(before)).toEqual([`## ${task}`, "## Sources"]);
  const after = await resume(services, { run, feedback: before.sentences.at(-1).text });
  expect(after.sentences.map(({ text }) => text)).toEqual(
    expect.arrayContaining(before.sentences.map(({ text }) => text)),
  );
});
