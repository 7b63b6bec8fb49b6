import { describe, expect, test } from "vitest";
import { withAnotherFigure } from "../../src/verify/falsify.ts";
import { HONEST, paragraph, rulings, sentence } from "../support/replies.ts";
import { runTeam } from "../support/team.ts";

const LINES = [
  "The hall was built in spring.",
  "It seats 420 people.",
  "The roof is made of slate.",
  "The organ was given by the mayor.",
  "The stage is lit by 36 lamps.",
  "The floor was relaid in oak.",
  "The doors are painted green.",
];
const HALL = { name: "hall.md", text: LINES.join(" ") };
const draftOf = (lines) => paragraph(...lines.map((line) => sentence(line, `p1s${LINES.indexOf(line) + 1}`)));
const written = (lines, judge = HONEST.judge) =>
  runTeam({ ...HONEST, writer: [draftOf(lines)], judge }, { sources: [HALL] }, { maxRevisions: 0 });

async function shownToTheJudge(lines) {
  const { calls } = await written(lines);
  return calls.filter(({ role }) => role === "judge").flatMap(({ input }) => input.sentences);
}
const isProbe = ({ sentence }) => !LINES.includes(sentence);
const probesBeside = async (count) => (await shownToTheJudge(LINES.slice(0, count))).filter(isProbe);

test.each([
  [1, 1],
  [5, 1],
  [7, 2],
])("%i sentences are judged beside %i probes", async (count, probes) => {
  expect(await probesBeside(count)).toHaveLength(probes);
});

test("a probe is one of the text's own sentences with one word changed, in that sentence's place, with no sign of its own", async () => {
  const shown = await shownToTheJudge(LINES);
  for (const probe of shown.filter(isProbe)) {
    const at = Number(probe.cites[0].slice(3)) - 1;
    const own = LINES[at].split(" ");
    expect(probe.sentence.split(" ").filter((word) => !own.includes(word))).toHaveLength(1);
    expect(Object.keys(probe).filter((key) => key !== "before")).toEqual(["id", "sentence", "cites"]);
    if (at > 0) expect(shown[shown.indexOf(probe) - 1].cites).toEqual([`p1s${at}`]);
  }
});

describe.each([
  ["a changed figure", LINES.slice(0, 2)],
  ["an invented fact", [LINES[0]]],
])("a judge is disqualified if it calls %s", (_, lines) => {
  test.each(["supported", "inference", "no_claim", "not_stated", "not_found"])("%s", async (verdict) => {
    const judge = rulings((claim) => (isProbe(claim) ? verdict : "supported"));
    const { result, codes } = await written(lines, judge);
    expect([result.status, codes]).toEqual(["needs_review", expect.arrayContaining(["judge_disqualified"])]);
  });
});

test("a judge that checks figures, but passes a sentence and its opposite alike, is disqualified", async () => {
  const judge = rulings((claim) => (isProbe(claim) && !claim.sentence.includes(" not ") ? "unsupported" : "supported"));
  expect((await written(LINES, judge)).codes).toContain("judge_disqualified");
  expect((await written(LINES)).codes).toEqual([]);
});

test.each([
  ["It carries 160,000 vehicles.", "It carries 240,000 vehicles."],
  ["On 6 May 2020 it cost $4.5 million.", "On 6 May 2020 it cost $6.4 million."],
  ["It opened in 1932.", undefined],
])("a probe changes an amount, and no date: %s", (text, expected) => {
  expect(withAnotherFigure(text)?.text).toBe(expected);
});
