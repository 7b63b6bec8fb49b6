import { expect, test } from "vitest";
import { withAnotherFigure } from "../../src/verify/falsify.ts";
import { REWORDED } from "../support/bridge.ts";
import { HONEST, honestVerdict, paragraph, reworded, rulings } from "../support/replies.ts";
import { runTeam } from "../support/team.ts";

const OWN = Object.values(REWORDED);
const draftOf = (count) =>
  paragraph(...Array.from({ length: count }, (_, at) => reworded(Object.keys(REWORDED)[at % OWN.length])));

async function probesBeside(count) {
  const { calls } = await runTeam({ ...HONEST, writer: [draftOf(count)] });
  const shown = calls.filter(({ role }) => role === "judge").flatMap(({ input }) => input.sentences);
  return shown.filter(({ sentence }) => !OWN.includes(sentence));
}

test.each([
  [1, 1],
  [5, 1],
  [7, 2],
])("%i sentences are judged beside %i probes", async (count, probes) => {
  expect(await probesBeside(count)).toHaveLength(probes);
});

test("a probe is one of the text's own sentences with one error, and cites what that cites", async () => {
  const wordsOf = (text) => text.match(/\w+/g);
  for (const { sentence, cites } of await probesBeside(7)) {
    const own = wordsOf(REWORDED[cites[0]]);
    expect(own.filter((word) => !wordsOf(sentence).includes(word)).length).toBeLessThanOrEqual(1);
  }
});

test.each(["supported", "inference", "no_claim", "not_stated", "not_found"])(
  "a judge that calls an invented fact %s is disqualified",
  async (verdict) => {
    const judge = rulings((claim) => (honestVerdict(claim) === "unsupported" ? verdict : honestVerdict(claim)));
    const { result, codes } = await runTeam({ ...HONEST, judge }, {}, { maxRevisions: 0 });
    expect([result.status, codes]).toEqual(["needs_review", expect.arrayContaining(["judge_disqualified"])]);
  },
);

test("a judge that sees inventions, but passes a sentence and its opposite alike, is disqualified", async () => {
  const isInvented = ({ sentence }) => OWN.some((own) => sentence.startsWith(`${own.slice(0, -1)}, `));
  const judge = rulings((claim) => (isInvented(claim) ? "unsupported" : "supported"));
  const { codes } = await runTeam({ ...HONEST, writer: [draftOf(7)], judge }, {}, { maxRevisions: 0 });
  expect(codes).toContain("judge_disqualified");
});

test.each([
  ["It carries 160,000 vehicles.", "It carries 240,000 vehicles."],
  ["On 6 May 2020 it cost $4.5 million.", "On 6 May 2020 it cost $6.4 million."],
  ["It opened in 1932.", undefined],
])("a probe changes an amount, and no date: %s", (text, expected) => {
  expect(withAnotherFigure(text)).toBe(expected);
});
