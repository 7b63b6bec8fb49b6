import { expect, test } from "vitest";
import { found, HONEST, honestVerdict, point, rulings, YES } from "../support/replies.ts";
import { runTeam } from "../support/team.ts";

const TOLL = "What is the toll?";
const TRAFFIC = "How much traffic is there?";

const withGaps = (...questions) => ({
  ...HONEST,
  researcher: [
    found([point(1, "p1"), point(2, "p2")], { gaps: questions.map((question) => ({ section: 2, question })) }),
  ],
  judge: rulings((claim) => ([TOLL, TRAFFIC].includes(claim.sentence) ? "no_claim" : honestVerdict(claim))),
});

test("a gap is listed as a question between the text and its sources", async () => {
  const { result } = await runTeam(withGaps(TOLL));
  expect(result).toMatchObject({ status: "approved", gaps: [{ question: TOLL }] });
  expect(result.final_output).toMatch(/across the bridge\..*\n\n## .+\n\n- What is the toll\?\n\n## Sources/);
});

test("a question that the reviewer finds answered is no gap", async () => {
  const reviewer = ({ gaps }) => ({ ...YES, settled_gaps: [gaps.find(({ question }) => question === TRAFFIC).id] });
  const { result } = await runTeam({ ...withGaps(TRAFFIC, TOLL), reviewer });
  expect(result.gaps).toEqual([{ question: TOLL }]);
  expect(result.final_output).not.toContain(TRAFFIC);
});

test.each(["Why did wizards build it?", "No wizards are named."])(
  "a gap that makes a claim stays out of the text: %s",
  async (question) => {
    const { result } = await runTeam(withGaps(question));
    expect(result.gaps).toEqual([{ question }]);
    expect(result.final_output).not.toContain("wizards");
  },
);
