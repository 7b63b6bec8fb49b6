// What the writer and the reviewer are told.
import { expect, test } from "vitest";
import { teamNodes } from "../../graphs/roles.ts";
import { BRIDGE, FACTS } from "../support/bridge.ts";
import { drafted, HONEST, no, paragraph, planned, reworded, shownIn, YES } from "../support/replies.ts";
import { NOTES, setUp, snapshotted, stateOf } from "../support/team.ts";

async function inputOf(role, script, state, sources = [BRIDGE]) {
  const { services, calls, runtime } = setUp(script);
  await teamNodes(services)[role](stateOf({ sources: await snapshotted(services, ...sources), ...state }), runtime);
  return calls.find((call) => call.role === role).input;
}
const drafts = { writer: [drafted(paragraph(reworded("p1s1")))] };
const approves = { reviewer: [YES], judge: HONEST.judge };
const plan = { goal: "", parts: ["The bridge"], subject: "", sections: planned(["The bridge"]).sections };

test("a writer is held to the user's length, and not to the planner's guess at length and form", async () => {
  const open = await inputOf("writer", drafts, { plan });
  expect([open.length, open.outline[0].form]).toEqual([undefined, undefined]);
  expect(await inputOf("writer", drafts, { plan, words: 150 })).toMatchObject({
    length: "150 words",
    outline: [{ form: "prose" }],
  });
});

test("a revision sees the passage that the reviewer misses, though no point leads to it", async () => {
  const filler = { name: "more.md", text: "Ferries sail hourly from the quay.\n\n".repeat(400) };
  const state = {
    research_notes: NOTES.slice(0, 1),
    blocks: [paragraph(reworded("p1s1"))],
    feedback: [{ questions: [], failed: [], review: no({ problem: `Add this: ${FACTS.p3s2}` }) }],
    run: { readTokens: 1000 },
  };
  const input = await inputOf("writer", { writer: [{ changes: [], additions: [] }] }, state, [BRIDGE, filler]);
  expect(shownIn(input)).toHaveProperty("p3s2");
});

test("a reviewer is told which points went unused, and what it asked for last time", async () => {
  const input = await inputOf("reviewer", approves, {
    research_notes: NOTES.filter(({ id }) => ["p1s1", "p3s2"].includes(id)),
    blocks: [paragraph(reworded("p1s1"))],
    feedback: [{ questions: [], failed: [], review: no({ problem: "Too dry." }) }],
  });
  expect(input).toMatchObject({ points: [FACTS.p1s1], unused_points: [FACTS.p3s2], earlier_issues: ["Too dry."] });
});

test("the reviewer of a revised text is told what was deleted", async () => {
  const [before, after] = [["p1s1", "p2s1"], ["p1s1"]].map(
    (ids) => stateOf({ blocks: [paragraph(...ids.map((id) => reworded(id)))] }).drafts[0],
  );
  const input = await inputOf("reviewer", approves, { drafts: [before, after], revising: { words: 20 } });
  expect(input).toMatchObject({ changed: [], removed: [reworded("p2s1").text] });
});

test("a writer sees the opening of a long source, and what stands between passages that were picked close together", async () => {
  const entries = Array.from({ length: 300 }, (_, n) =>
    `Entry ${n} records calm weather and light traffic. `.repeat(7),
  );
  const log = { name: "log.md", text: entries.join("\n\n") };
  const research_notes = [50, 53, 100].map((passage) => ({ ...NOTES[0], id: `p${passage}s1` }));
  const shown = Object.keys(shownIn(await inputOf("writer", drafts, { research_notes }, [log])));
  expect([...new Set(shown.map((id) => id.split("s")[0]))]).toEqual(["p1", "p2", "p50", "p51", "p52", "p53", "p100"]);
});
