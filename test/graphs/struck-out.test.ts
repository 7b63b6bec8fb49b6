import { expect, test } from "vitest";
import { resume } from "../../app/jobs/resume.ts";
import { revise } from "../../app/jobs/revise.ts";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import {
  changes,
  drafted,
  HONEST,
  idOf,
  instead,
  paragraph,
  planned,
  reworded,
  sentence,
  YES,
} from "../support/replies.ts";
import { setUp } from "../support/team.ts";

const SECTIONS = [
  { heading: "Opening", question: "When was the bridge opened?" },
  { heading: "Traffic", question: "What does the bridge carry?" },
  { heading: "Upkeep", question: "How is the bridge kept up?" },
];
const UPKEEP = "Upkeep: How is the bridge kept up?";
const withoutUpkeep = (outline) => outline.slice(0, outline.indexOf("## Upkeep"));

/** Its writer puts the upkeep under another heading, as a quotation, which no judge would fail. */
const TEAM = {
  ...HONEST,
  planner: ({ outline }) => planned(SECTIONS.slice(0, outline?.entries.length)),
  writer: ({ draft }) =>
    draft
      ? changes()
      : drafted(
          "## Opening",
          paragraph(reworded("p1s1"), reworded("p1s3")),
          "## Traffic",
          paragraph(reworded("p2s1"), sentence(FACTS.p3s1, "p3s1"), reworded("p2s2")),
        ),
  reviewer: ({ text, struck_out }) =>
    struck_out && text.includes(FACTS.p3s1) ? { ...YES, on_struck_out: [idOf(text, FACTS.p3s1)] } : YES,
};

async function writtenAfter(edit, script = {}) {
  const { services, calls } = setUp({ ...TEAM, ...script });
  const paused = await write(services, { task: TASK, sources: [BRIDGE], model: "compatible:m", pause: true });
  calls.length = 0;
  await resume(services, { run: paused.run_id, outline: { text: edit(paused.outline_text) } });
  return { services, calls, result: await resume(services, { run: paused.run_id, approve: true }) };
}

test("every role knows of a struck-out section, in a revision too, and what brings it back goes to the writer", async () => {
  function writer(input) {
    const { problems, draft } = input;
    if (!draft) return TEAM.writer(input);
    return changes(...problems.filter((each) => each.sentence).map((each) => instead(each.sentence)));
  }
  const { services, calls, result } = await writtenAfter(withoutUpkeep, { writer });
  expect([result.status, result.final_output.includes(FACTS.p3s1)]).toEqual(["approved", false]);
  const inputOf = (name) => calls.find(({ role }) => role === name).input;
  for (const name of ["planner", "researcher", "writer", "editor", "reviewer"])
    expect(inputOf(name).struck_out, name).toEqual([UPKEEP]);
  expect(inputOf("judge").request).toContain(UPKEEP);

  calls.length = 0;
  await revise(services, { run: result.run_id, instruction: "Make it longer." });
  expect(inputOf("writer").struck_out).toEqual([UPKEEP]);
});

test("what a writer won't take out is cut and listed, and the text is not approved", async () => {
  const { result } = await writtenAfter(withoutUpkeep);
  expect(result.final_output).not.toContain(FACTS.p3s1);
  expect(result.final_output).toContain(REWORDED.p2s2);
  expect(result).toMatchObject({
    status: "needs_review",
    removed: [{ text: FACTS.p3s1, reason: expect.stringContaining("struck out") }],
  });
});

test("a section whose question was moved under another heading is not struck out", async () => {
  const { result } = await writtenAfter((outline) => outline.replace("## Upkeep\n", ""));
  expect([result.status, result.final_output.includes(FACTS.p3s1)]).toEqual(["approved", true]);
});
