import { describe, expect, test } from "vitest";
import { teamNodes } from "../../graphs/roles.ts";
import { FACTS, INVENTION, NEUTRAL, REWORDED } from "../support/bridge.ts";
import { block, HONEST, honestVerdict, no, paragraph, reworded, rulings, sentence, YES } from "../support/replies.ts";
import { setUp, stateOf, textsOf, unavailable } from "../support/team.ts";

async function review(script, state, options) {
  const { services, calls, events, runtime } = setUp(script, options);
  const update = await teamNodes(services).reviewer(stateOf(state), runtime);
  const [feedback] = update.feedback;
  return {
    ...update,
    ...feedback,
    calls,
    events,
    failures: feedback.failed.map(({ text }) => text),
    codes: update.notices.map(({ code }) => code),
  };
}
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

test("a yes with a score of 3 is no approval", async () => {
  const update = await review(
    { ...honest, reviewer: [{ ...YES, score: 3, suggestions: ["Say more."] }] },
    { blocks: [paragraph(reworded("p1s1"))] },
  );
  expect(update.final).toBe(false);
});

test("a no that names nothing to change costs no revision", async () => {
  const update = await review({ ...honest, reviewer: [no()] }, { blocks: [paragraph(reworded("p1s1"))] });
  expect(update.final).toBe(true);
});

test("no judge can pass a broken rule or an unknown id", async () => {
  const bad = [
    sentence("The bridge opened in 1933.", "p1s1"),
    sentence(REWORDED.p2s1, "p2s1", "p9s9"),
    sentence("See https://example.com/x.", "p1s1"),
  ];
  const judge = rulings((claim) =>
    bad.some(({ text }) => text === claim.sentence) ? "supported" : honestVerdict(claim),
  );
  const update = await review(
    { reviewer: [YES], judge },
    { blocks: [paragraph(sentence(FACTS.p1s1, "p1s1"), ...bad)] },
  );
  expect(update.failures).toEqual(bad.map(({ text }) => text));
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

test("in the last round a failing sentence gives way to a quotation, and what follows is checked again", async () => {
  const blocks = [paragraph(sentence(INVENTION, "p1s3"), reworded("p2s1"))];
  const update = await review({ reviewer: [YES], judge: [HONEST.judge, HONEST.judge] }, { blocks, revisions: 2 });
  expect(textsOf(update.drafts[0].blocks)).toEqual([FACTS.p1s3, REWORDED.p2s1]);
  expect(update.cuts).toMatchObject([{ text: INVENTION, verdict: "unsupported" }]);
  expect(update.calls.at(-1).input.sentences).toContainEqual(
    expect.objectContaining({ sentence: REWORDED.p2s1, before: FACTS.p1s3 }),
  );
});

describe("a chat judge", () => {
  test("gets at least four probes that look like the other sentences", async () => {
    const { sentences } = (await review(honest, { blocks: mixed })).calls.find(({ role }) => role === "judge").input;
    expect(sentences.length).toBeGreaterThanOrEqual(6);
    for (const each of sentences) expect(Object.keys(each).join()).toMatch(/^id,kind,before,sentence,evidence/);
  });

  const wordMatcher = ({ sentence, evidence }) => {
    const words = sentence.toLowerCase().match(/\w+/g);
    const held = words.filter((word) => evidence.some(({ text }) => text.toLowerCase().includes(word)));
    return held.length / words.length > 0.65 ? "supported" : "unsupported";
  };
  test.each([
    ["passes everything", () => "supported"],
    ["only matches words", wordMatcher],
    [
      "calls whatever is uncited no claim",
      (claim) => (claim.evidence.length === 0 ? "no_claim" : honestVerdict(claim)),
    ],
  ])("that %s is disqualified, and the embedded judge takes over", async (_, decide) => {
    const update = await review({ reviewer: [YES], judge: [rulings(decide)] }, { blocks: mixed });
    expect(update).toMatchObject({ trust: "disqualified", failures: [INVENTION], codes: ["judge_disqualified"] });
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

  test("that fails a true probe is reported, and no embedded judge overrules it", async () => {
    const harsh = rulings(({ sentence }) => (NEUTRAL.includes(sentence) ? "no_claim" : "unsupported"));
    const update = await review(
      { reviewer: [YES], judge: [harsh] },
      { blocks: [...mixed, paragraph(sentence(NEUTRAL[2]))] },
    );
    expect(update).toMatchObject({ trust: "harsh", failures: [REWORDED.p1s1, INVENTION], codes: ["judge_harsh"] });
  });

  test("can't escape the probes by leaving them out", async () => {
    const evasive = ({ sentences }) =>
      rulings(() => "supported")({ sentences: sentences.filter(({ sentence }) => sentence === INVENTION) });
    expect((await review({ reviewer: [YES], judge: [evasive, evasive] }, { blocks: mixed })).failures).toEqual([
      INVENTION,
    ]);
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
      sentences.some(({ text }) => text === claim.sentence) ? verdict : honestVerdict(claim),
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
      block("code", sentence(code)),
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
