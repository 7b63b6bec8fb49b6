import { expect, test } from "vitest";
import { render } from "../../app/jobs/render.ts";
import { write } from "../../app/jobs/write.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { LOG } from "../support/contracts.ts";
import { found, HONEST, paragraph, planned, point, reworded } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

const ABSENCE = "No toll is mentioned.";

async function written(sources, ruling) {
  const judge = (input) => ({
    verdicts: HONEST.judge(input).verdicts.map((each, at) =>
      input.sentences[at].sentence === ABSENCE ? { ...each, ...ruling } : each,
    ),
  });
  const planner = () => planned([{ question: "When did it open?", open: ["p1"] }]);
  const researcher = () => found([point(1, "p1")]);
  const { services } = setUp({ ...HONEST, planner, researcher, writer: [paragraph(reworded("p1s1"), ABSENCE)], judge });
  const result = await write(services, {
    task: TASK,
    sources,
    model: "compatible:m",
    maxRevisions: 0,
    readTokens: 4000,
  });
  return { result, clean: await render(services, { run: result.run_id, format: "md", citations: "none" }) };
}

test("an absence passes where the judge has read the whole source, cites that whole, and bears no mark in the clean copy", async () => {
  const { result, clean } = await written([BRIDGE], { verdict: "not_stated" });
  expect(result.status).toBe("approved");
  expect(result.sentences[1]).toMatchObject({
    verdict: "not_stated",
    evidence: [{ source: "bridge.md", location: "read whole" }],
  });
  expect(clean.trim().endsWith(ABSENCE)).toBe(true);
});

test("an absence fails where the judge has seen only part of what it speaks of", async () => {
  for (const speaks_of of [[], ["log.md"], ["no-such-file.md"]]) {
    const { result } = await written([BRIDGE, LOG], { verdict: "not_stated", speaks_of });
    expect(result.removed).toMatchObject([
      { text: ABSENCE, reason: expect.stringContaining("not all that it speaks of") },
    ]);
  }
});

test("after a look-up, a text may still say what wasn't found", async () => {
  const { result } = await written([BRIDGE, LOG], { verdict: "not_found" });
  expect([result.removed, result.sentences[1].verdict]).toEqual([[], "no_claim"]);
});

test("after a look-up, the result names a source that it never opened, and could not search in full", async () => {
  const long = { name: "fees.sql", text: `-- Fees\n\n${"toll ".repeat(1000)}` };
  const { result } = await written([BRIDGE, LOG, long], { verdict: "not_found" });
  expect(result.warnings).toContainEqual({
    code: "source_incomplete",
    message: expect.stringMatching(/couldn't be searched.*fees\.sql/),
  });
});
