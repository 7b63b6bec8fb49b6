import { expect, test } from "vitest";
import { FIVE_SENTENCES, WITH_RESEARCH } from "../support/long-way.ts";
import { changes, found, HONEST, honestVerdict, point, report, rulings, untitled } from "../support/replies.ts";
import { runTeam } from "../support/team.ts";

const TOLL = "What is the toll?";
const TRAFFIC = "How much traffic is there?";

const judge = rulings((claim) => ([TOLL, TRAFFIC].includes(claim.sentence) ? "no_claim" : honestVerdict(claim)));
const withGaps = (...gaps) => ({ ...HONEST, writer: [untitled(FIVE_SENTENCES, report({ gaps }))], judge });

test("a gap is listed as a question between the text and its sources", async () => {
  const { result } = await runTeam(withGaps(TOLL));
  expect(result).toMatchObject({ status: "approved", gaps: [{ question: TOLL }] });
  expect(result.final_output).toMatch(/an inspection\..*\n\n## .+\n\n- What is the toll\?\n\n## Sources/);
});

test("a question that the editor finds answered is no gap", async () => {
  const { result } = await runTeam({ ...withGaps(TRAFFIC, TOLL), editor: [{ ...changes(), gaps: [TOLL] }] });
  expect(result.gaps).toEqual([{ question: TOLL }]);
  expect(result.final_output).not.toContain(TRAFFIC);
});

test.each([
  ["stand if the writer reports none", HONEST, [TRAFFIC, TOLL]],
  ["give way to the writer's", withGaps(TOLL), [TOLL]],
])("a researcher's gaps %s", async (_, script, expected) => {
  const gaps = [TRAFFIC, TOLL].map((question) => ({ section: 2, question }));
  const researcher = [found([point(1, "p1"), point(2, "p2")], { gaps })];
  const { result } = await runTeam({ ...script, researcher, judge }, {}, WITH_RESEARCH);
  expect(result.gaps.map(({ question }) => question)).toEqual(expected);
});

test.each(["Why did wizards build it?", "No wizards are named."])(
  "a gap that makes a claim stays out of the text: %s",
  async (question) => {
    const { result } = await runTeam(withGaps(question));
    expect(result.gaps).toEqual([{ question }]);
    expect(result.final_output).not.toContain("wizards");
  },
);
