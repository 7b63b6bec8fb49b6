import { describe, expect, test } from "vitest";
import { FACTS, INVENTION, NEUTRAL, REWORDED } from "../support/bridge.ts";
import { LONG, notesWith, runNode, sentBack } from "../support/nodes.ts";
import {
  HONEST,
  honestVerdict,
  no,
  paragraph,
  reworded,
  rulings,
  sentence,
  thoroughJudge,
  YES,
} from "../support/replies.ts";
import { blocksOf, unavailable } from "../support/team.ts";

async function review(script, state, options) {
  const update = await runNode("reviewer", script, state, options);
  const [feedback] = update.feedback;
  return {
    ...update,
    ...feedback,
    failures: feedback.failed.map(({ text }) => text),
    codes: update.warnings?.map(({ code }) => code),
  };
}
const callOf = (wanted, { calls }) => calls.find(({ role }) => role === wanted);
const draftOf = (...blocks) => ({ by: "writer", round: 0, blocks: blocksOf(...blocks) });
const sound = [reworded("p1s1")];
const honest = { reviewer: [YES], judge: [HONEST.judge] };
const mixed = [paragraph(reworded("p1s1"), sentence(INVENTION, "p1s3"))];

test("a failed sentence sends the draft back, though the reviewer said yes", async () => {
  const update = await review(honest, { blocks: mixed });
  expect(update).toMatchObject({ final: false, failures: [INVENTION] });
  expect(update.events.filter(({ type }) => type === "verdict").map(({ verdict }) => verdict)).toEqual([
    "supported",
    "unsupported",
  ]);
});

test("an issue is acted on, even with a score of 4", async () => {
  const issues = [
    { sentence: "s1", problem: "Say where." },
    { sentence: "s99", problem: "Too dry." },
  ];
  expect(await review({ ...honest, reviewer: [{ score: 4, issues }] }, { blocks: sound })).toMatchObject({
    final: false,
    review: { approved: false, issues: [{ sentence: "s1" }, { sentence: null }] },
  });
});

test.each([
  [3, false],
  [4, true],
])("with no issue and a score of %i, approval is %s", async (score, approved) => {
  const update = await review({ ...honest, reviewer: [{ score, issues: [] }] }, { blocks: sound });
  expect(update.review.approved).toBe(approved);
});

test("a reviewer whose replies stay unusable is passed over with a warning, and the check still counts", async () => {
  const update = await review({ ...honest, reviewer: ["Fine.", "Fine!"] }, { blocks: mixed });
  expect(update).toMatchObject({ review: null, failures: [INVENTION], codes: ["invalid_reply"] });
});

test("it sees the sources beside the text, and what it asked for last time", async () => {
  const feedback = [sentBack({ review: no({ problem: "Too dry." }) })];
  const { input } = callOf("reviewer", await review(honest, { blocks: sound, feedback }));
  expect(input.sources).toEqual(FACTS);
  expect(input).toMatchObject({ text: `<s1> ${REWORDED.p1s1}`, you_asked_before: ["Too dry."] });
});

test("of a revised text it is told what was deleted", async () => {
  const drafts = [draftOf(paragraph(reworded("p1s1"), reworded("p2s1"))), draftOf(reworded("p1s1"))];
  const { input } = callOf("reviewer", await review(honest, { drafts, revising: { words: 20 } }));
  expect(input.change).toMatchObject({ changed: [], removed: [REWORDED.p2s1] });
});

test("a length that it reads in the task is kept, unless the user gave one", async () => {
  const script = { ...honest, reviewer: [{ ...YES, words_asked: 400 }] };
  expect((await review(script, { blocks: sound })).words).toBe(400);
  expect((await review(script, { blocks: sound, words: 90 })).words).toBe(90);
});

test("on a route that has no review it makes no call", async () => {
  expect(await review({}, { blocks: sound, route: "direct" })).toMatchObject({ review: null, final: true });
});

test("a no that names nothing to change costs no revision", async () => {
  const update = await review({ ...honest, reviewer: [no()] }, { blocks: [paragraph(reworded("p1s1"))] });
  expect(update.final).toBe(true);
});

test("no judge can pass a broken rule or an unknown id", async () => {
  const bad = {
    "The bridge opened in 1933.": ["p1s1"],
    [REWORDED.p2s1]: ["p2s1", "p9s9"],
    "See https://example.com/x.": ["p1s1"],
  };
  const judge = rulings((claim) => (claim.sentence in bad ? "supported" : honestVerdict(claim)));
  const cited = Object.entries(bad).map(([text, notes]) => sentence(text, ...notes));
  const update = await review(
    { reviewer: [YES], judge },
    { blocks: [paragraph(sentence(FACTS.p1s1, "p1s1"), ...cited)] },
  );
  expect(update).toMatchObject({ trust: "good", failures: Object.keys(bad) });
});

test("a true sentence that cites the wrong place in long sources is cited again, and needs no revision", async () => {
  const update = await review(
    { reviewer: [YES], judge: thoroughJudge },
    { ...LONG, research_notes: notesWith("p1s1"), blocks: [sentence(REWORDED.p3s2, "p1s1")] },
  );
  expect(update).toMatchObject({ final: true, failures: [], research_notes: [{ id: "p3s2" }] });
});

test("a quotation that leans is not passed by code after another sentence", async () => {
  const after = (id) => ({
    blocks: [paragraph(sentence(FACTS[id], id), sentence(FACTS.p1s2, "p1s2"))],
    run: { judge: "rules" },
  });
  expect((await review({ reviewer: [YES] }, after("p1s1"))).failures).toEqual([]);
  expect((await review({ reviewer: [YES] }, after("p3s2"))).failures).toEqual([FACTS.p1s2]);
});

test("a sentence that kept its verdict is not judged again", async () => {
  const { verdicts } = await review(honest, { blocks: mixed });
  expect((await review({ reviewer: [YES] }, { blocks: mixed, verdicts })).failures).toEqual([INVENTION]);
});

test("missing evidence becomes a question, unless it was asked before", async () => {
  const reviewer = [
    no(
      { problem: "Upkeep?", missing_evidence: "Who paints it?" },
      { problem: "More.", missing_evidence: "The bridge" },
    ),
  ];
  expect((await review({ ...honest, reviewer }, { blocks: mixed })).questions).toEqual(["Who paints it?"]);
});

describe("in the last round", () => {
  const script = { reviewer: [YES], judge: [HONEST.judge, HONEST.judge] };
  const text = paragraph(sentence(INVENTION, "p1s3"), reworded("p2s1"));

  test("a failing sentence is cut, and what follows is checked again", async () => {
    const update = await review(script, { blocks: [text], revisions: 2 });
    expect(update).toMatchObject({ final: true, cut: 1, texts: [REWORDED.p2s1] });
    expect(update.removed).toMatchObject([{ text: INVENTION, verdict: "unsupported" }]);
    expect(update.calls.at(-1).input.sentences.map(({ sentence }) => sentence)).toContain(REWORDED.p2s1);
  });

  test("of a keyless text it gives way to a quotation", async () => {
    const update = await review(script, { drafts: [draftOf(text)], revisions: 2 });
    expect(update.texts).toEqual([FACTS.p1s3, REWORDED.p2s1]);
    expect(update.removed).toMatchObject([{ text: INVENTION, verdict: "unsupported" }]);
    expect(update.calls.at(-1).input.sentences).toContainEqual(
      expect.objectContaining({ sentence: REWORDED.p2s1, before: FACTS.p1s3 }),
    );
  });
});

describe("a chat judge", () => {
  const longer = [...mixed, paragraph(...["p1s3", "p2s1", "p2s2", "p3s2"].map(reworded))];

  test.each([
    [1, 2, mixed],
    [2, 6, longer],
  ])("gets %i probes among %i sentences, and they look like the others", async (probes, own, blocks) => {
    const { sentences } = callOf("judge", await review(honest, { blocks })).input;
    expect(sentences).toHaveLength(own + probes);
    for (const each of sentences) expect(Object.keys(each).join()).toMatch(/^id,(before,)?sentence,cites/);
  });

  test("whose replies stay unusable stops the run", async () => {
    const script = { reviewer: [YES], judge: ["Fine.", "Fine!"] };
    await expect(review(script, { blocks: mixed })).rejects.toThrow(/judge.*compatible:scripted/);
  });

  const wordMatcher = ({ sentence, evidence }) => {
    const words = sentence.toLowerCase().match(/\w+/g);
    const held = words.filter((word) => evidence.some(({ text }) => text.toLowerCase().includes(word)));
    return held.length / words.length > 0.65 ? "supported" : "unsupported";
  };
  test.each([
    ["passes everything", () => "supported"],
    ["only matches words", wordMatcher],
    ["finds no claim in anything", () => "no_claim"],
  ])("that %s is disqualified, and the embedded judge takes over", async (_, decide) => {
    const update = await review({ reviewer: [YES], judge: [rulings(decide)] }, { blocks: longer });
    expect(update).toMatchObject({ trust: "disqualified", failures: [INVENTION], codes: ["judge_disqualified"] });
  });

  test("can't pass an uncited invention by calling whatever is uncited no claim", async () => {
    const judge = rulings((claim) => (claim.evidence.length === 0 ? "no_claim" : honestVerdict(claim)));
    const update = await review({ reviewer: [YES], judge }, { blocks: [paragraph(reworded("p1s1"), INVENTION)] });
    expect(update.failures).toEqual([INVENTION]);
  });

  test("loses its earlier verdicts too when it is disqualified", async () => {
    const first = [paragraph(sentence(NEUTRAL[2]), reworded("p1s1"))];
    const { verdicts, failures } = await review(honest, { blocks: first });
    expect(failures).toEqual([]);
    const later = await review(
      { reviewer: [YES], judge: [rulings(() => "supported")] },
      { blocks: [...first, paragraph(reworded("p2s1"))], verdicts },
    );
    expect(later.failures).toEqual([NEUTRAL[2]]);
  });

  test("leaves only quotations passing if it is disqualified and the embedded judge can't be loaded", async () => {
    const update = await review(
      { reviewer: [YES], judge: [rulings(() => "supported")] },
      { blocks: mixed },
      { models: { entailment: unavailable } },
    );
    expect(update.failures).toEqual([REWORDED.p1s1, INVENTION]);
    expect(update.codes).toContain("model_unavailable");
  });

  test("that fails a true sentence is not overruled by the embedded judge", async () => {
    const harsh = rulings(({ sentence }) => (NEUTRAL.includes(sentence) ? "no_claim" : "unsupported"));
    const update = await review(
      { reviewer: [YES], judge: [harsh] },
      { blocks: [...mixed, paragraph(sentence(NEUTRAL[2]))] },
    );
    expect(update).toMatchObject({ trust: "good", failures: [REWORDED.p1s1, INVENTION], codes: [] });
  });

  test("can't escape the probes by leaving them out", async () => {
    const evasive = ({ sentences, sources }) =>
      rulings(() => "supported")({ sources, sentences: sentences.filter(({ sentence }) => sentence === INVENTION) });
    const script = { reviewer: [YES], judge: [evasive, evasive] };
    await expect(review(script, { blocks: [sentence(INVENTION, "p1s3")] })).rejects.toThrow(/exactly one verdict/);
  });

  test("never judges alone if it is embedded", async () => {
    const fooled = rulings((claim) => (claim.sentence === INVENTION ? "supported" : honestVerdict(claim)));
    const update = await review({ reviewer: [YES], judge: [fooled] }, { blocks: mixed, run: { model: "local:tiny" } });
    expect(update).toMatchObject({ trust: "good", failures: [INVENTION] });
  });

  test.each([
    ["no_claim", [sentence("Ask the mayor of Atlantis."), sentence("Count to 8 first.", "p2s1")]],
    ["supported", [sentence("Bridges are sturdy.")]],
    ["inference", [sentence("So bridges are sturdy.")]],
    ["example", [sentence("The loop prints a value.")]],
  ])("can't give %s where code sees that it doesn't apply", async (verdict, sentences) => {
    const judge = rulings((claim) =>
      sentences.some((cited) => cited.split(" [")[0] === claim.sentence) ? verdict : honestVerdict(claim),
    );
    expect(
      (await review({ reviewer: [YES], judge: [judge] }, { blocks: [paragraph(...sentences)] })).failures,
    ).toHaveLength(sentences.length);
  });

  test("may pass conclusions, and a code example with its walk-through", async () => {
    const own = {
      "So the bridge is busy.": "inference",
      "So the bridge is useful.": "inference",
      "print(x)": "example",
      "The call prints a value.": "example",
    };
    const [busy, useful, code, walk] = Object.keys(own);
    const blocks = [
      paragraph(sentence(busy, "p2s1"), sentence(useful, "p2s1")),
      `\`\`\`\n${code}\n\`\`\``,
      paragraph(sentence(walk)),
    ];
    const judge = rulings((claim) => own[claim.sentence] ?? honestVerdict(claim));
    expect((await review({ reviewer: [YES], judge: [judge] }, { blocks })).failures).toEqual([]);
  });
});

test("in small steps it abstains, with no call and no warning", async () => {
  const update = await review({}, { blocks: [paragraph(reworded("p1s1"))], run: { steps: "small", judge: "local" } });
  expect(update).toMatchObject({ review: null, final: true, failures: [], codes: [] });
});
