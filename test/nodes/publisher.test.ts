import { expect, test } from "vitest";
import { single } from "../../src/document/draft.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { claimsIn } from "../../src/verify/claims.ts";
import { FACTS, INVENTION, REWORDED } from "../support/bridge.ts";
import { runNode } from "../support/nodes.ts";
import { paragraph, reworded, sentence } from "../support/replies.ts";
import { blocksOf, NOTES } from "../support/team.ts";

const YES = { approved: true, score: 5, issues: [] };
const NO = { approved: false, score: 2, issues: [] };

const passed = (blocks, verdictOf = () => "supported") =>
  Object.fromEntries(
    claimsIn(blocksOf(...blocks), NOTES).map(({ key, sentence }) => [
      key,
      { verdict: verdictOf(sentence.text), reason: "Yes.", by: "model" },
    ]),
  );

const blocks = [paragraph(reworded("p1s1"), sentence(FACTS.p1s3, "p1s3"), reworded("p2s1"))];
const publish = (state) =>
  runNode("publisher", {}, { blocks, verdicts: passed(blocks), feedback: [{ review: YES }], ...state });
/** The state's part for a draft that no capable writer wrote. */
const keyless = (...own) => ({ drafts: [{ by: "writer", round: 0, blocks: blocksOf(...own) }] });

test("code builds the citations, and in a keyless text shows a copied sentence as a quotation", async () => {
  const result = await publish(keyless(...blocks));
  expect(result.status).toBe("approved");
  expect(result.final_output).toBe(
    `${REWORDED.p1s1} [1] “${FACTS.p1s3}” [1] ${REWORDED.p2s1} [2]\n\n## Sources\n\n1. The Harbour Bridge, bridge.md, Building, line 5\n2. The Harbour Bridge, bridge.md, Traffic, line 9\n`,
  );
  expect(result.sentences[0].evidence).toEqual([
    {
      source: "bridge.md",
      title: "The Harbour Bridge",
      location: "Building, line 5",
      quote: FACTS.p1s1,
      span: { start: 30, end: 94, line: 5 },
    },
  ]);
});

test("a capable writer's text is published as it was written", async () => {
  const { status, final_output } = await publish();
  expect(status).toBe("approved");
  expect(final_output).toContain(`${REWORDED.p1s1} [1] ${FACTS.p1s3} [1] ${REWORDED.p2s1} [2]`);
});

test("an edit can't inherit a verdict, and neither can the sentence after it", async () => {
  const verdicts = passed([paragraph(reworded("p3s2"), reworded("p1s1"), reworded("p2s1"))]);
  const edited = paragraph(reworded("p3s2"), sentence(INVENTION, "p1s1"), reworded("p2s1"));
  const [cut, quoted] = [
    await publish({ verdicts, blocks: [edited] }),
    await publish({ verdicts, ...keyless(edited) }),
  ];
  expect(cut.sentences.map(({ text }) => text)).toEqual([REWORDED.p3s2]);
  expect(quoted.sentences.map(({ text }) => text)).toEqual([REWORDED.p3s2, FACTS.p1s1, FACTS.p2s1]);
  for (const { removed, status } of [cut, quoted]) {
    expect(removed.map(({ text }) => text)).toEqual([INVENTION, REWORDED.p2s1]);
    expect(status).toBe("needs_review");
  }
});

test("keyless, a replacement that opens with a pronoun brings its antecedent", async () => {
  const result = await publish(keyless(sentence(INVENTION, "p1s2")));
  expect(result.sentences.map(({ text }) => text)).toEqual([`${FACTS.p1s1} ${FACTS.p1s2}`]);
});

test("keyless, if nothing survives, the notes are given as quotations", async () => {
  const result = await publish(keyless("# Wizards", INVENTION));
  expect(result.final_output).toContain(`> ${FACTS.p1s1}`);
  expect(result.final_output).not.toMatch(/wizard/i);
  expect(result.status).toBe("needs_review");
});

test("if nothing of a capable writer's text survives, there is none, and the check is given as the cause", async () => {
  expect(await publish({ blocks: ["# Wizards", INVENTION] })).toMatchObject({
    status: "insufficient_evidence",
    final_output: "",
    summary: expect.stringContaining("passed the check"),
  });
});

test("a writer's reason for declining is the summary", async () => {
  const summary = "The sources are about a bridge.";
  expect(await publish({ blocks: [], summary })).toMatchObject({ status: "insufficient_evidence", summary });
});

test("a text that a person rejected is not published", async () => {
  expect(await publish({ decision: "reject" })).toMatchObject({ status: "rejected", final_output: "" });
});

test.each([
  ["the reviewer said no", { feedback: [{ review: NO }] }],
  ["the reviewer abstained", { feedback: [{ review: null }] }],
  ["the judge was disqualified", { trust: "disqualified" }],
  ["a sentence was cut", { feedback: [{ review: YES, cut: 1 }] }],
  ["the budget ran out", { warnings: [{ code: "budget_spent", message: "Spent." }] }],
])("it is not approved if %s", async (_, state) => {
  expect((await publish(state)).status).toBe("needs_review");
});

test("with no notes nothing is written", async () => {
  expect(await publish({ blocks: undefined, research_notes: [] })).toMatchObject({
    status: "insufficient_evidence",
    final_output: "",
    sentences: [],
  });
});

test("analysis and examples are labelled", async () => {
  const own = [sentence("So the bridge is busy.", "p2s1"), "```\nprint(x)\n```", "The call prints."];
  const { final_output } = await publish({
    blocks: own,
    verdicts: passed(own, (text) => (text.startsWith("So") ? "inference" : "unchecked")),
  });
  expect(final_output).toContain("So the bridge is busy.† [1]");
  expect(final_output).toContain("\n*† Analysis: a conclusion drawn from the sources, and not stated in them.*\n");
  expect(final_output).toContain("*Example, unchecked: this code is in no source.*\n\n```\nprint(x)\n```");
  expect(final_output).toContain("*About the example, unchecked:* The call prints.");
});

test("the clean copy has no daggers", async () => {
  const own = [sentence("So the bridge is busy.", "p2s1")];
  const result = await publish({ blocks: own, verdicts: passed(own, () => "inference"), citations: "none" });
  expect(result.final_output).toBe("So the bridge is busy.\n");
});

test("a text far short of the length asked for says that the evidence ran out", async () => {
  expect((await publish({ words: 2000 })).warnings).toEqual([
    { code: "too_short", message: expect.stringContaining("ran out") },
  ]);
});

test("a model's markup stays text", async () => {
  const hostile = "# See <script>alert(1)</script> and ![x](http://127.0.0.1/x.png) in `a_b`.";
  const drafts = [{ by: "writer", round: 0, blocks: wellFormed([single("paragraph", hostile)]) }];
  const { final_output } = await publish({ route: "direct", drafts });
  expect(final_output).toBe("\\# See \\<script>alert(1)\\</script> and !\\[x]\\(http://127.0.0.1/x.png) in `a_b`.\n");
});

test("a question whose answer is not in the text is a gap", async () => {
  const answers = { p2s1: "How many lanes?", p3s1: "How much paint?" };
  const research_notes = NOTES.map((note) =>
    answers[note.id] ? { ...note, question: answers[note.id], answers: true } : note,
  );
  expect((await publish({ research_notes })).gaps).toEqual([{ question: "How much paint?" }]);
});
