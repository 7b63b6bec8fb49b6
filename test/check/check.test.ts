import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MemorySaver } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { buildCheck } from "../../graphs/check.ts";
import { BRIDGE, FACTS, INVENTION, NEUTRAL, REWORDED } from "../support/bridge.ts";
import { HONEST, honestEntailment, rulings } from "../support/replies.ts";
import { scratch, setUp, unavailable } from "../support/team.ts";

const LOCAL = { model: "none", judge: "local" };
const CHAT = { model: "compatible:scripted" };

function checker(script = {}, models = {}) {
  const heard = [];
  const entailment = async () => (premise, hypothesis) =>
    heard.push(hypothesis) && honestEntailment(premise, hypothesis);
  const { services, calls } = setUp(script, { models: { entailment, ...models } });
  const graph = buildCheck(services);
  const check = (text, input = {}, context = LOCAL) =>
    graph.invoke({ text, sources: [BRIDGE], ...input }, { context, configurable: { thread_id: "t" } });
  return { check, heard, calls, graph };
}
const verdicts = ({ sentences }) => sentences.map(({ verdict }) => verdict);

test("each sentence gets a verdict, a reason, a line and the quotation that decided it", async () => {
  const result = await checker().check(
    `# Notes\n\n${REWORDED.p1s1} ${INVENTION}\nThe bridge carries 190,000 vehicles a day. Go and see it.`,
  );
  expect(result).toMatchObject({ status: "needs_review", usage: { calls: 0 } });
  expect(verdicts(result)).toEqual(["no_claim", "supported", "unsupported", "contradicted", "no_claim"]);
  expect(result.sentences[3]).toMatchObject({
    line: 4,
    failed: true,
    reason: "The source has 160,000, not 190,000.",
    evidence: [{ quote: FACTS.p2s1 }],
  });
});

test("the bar decides what fails, and a waiver lifts it", async () => {
  const { check } = checker();
  expect((await check(INVENTION, { failOn: "contradicted" })).status).toBe("approved");
  expect(await check(`${INVENTION} <!-- copydesk-ignore --> ${FACTS.p2s1}`)).toMatchObject({
    status: "approved",
    sentences: [{ verdict: "unchecked" }, { verdict: "supported" }],
    skipped: [{ text: INVENTION, reason: "waiver" }],
  });
});

test("a claim that joins two sources' sentences gets both as evidence", async () => {
  const { sentences } = await checker().check("Trains cross on two tracks, and painters need 30,000 litres of paint.");
  expect(sentences[0].evidence.map(({ quote }) => quote).toSorted()).toEqual([FACTS.p3s1, FACTS.p2s2]);
});

test("a pronoun is held to what the sentence before is about", async () => {
  const sources = [
    { name: "a", text: "The tunnel cost 9 million pounds.\n\n## Other\n\nThe ferry terminal cost 4 million pounds." },
  ];
  const { sentences } = await checker().check("Consider the ferry terminal. It cost 9 million pounds.", { sources });
  expect(sentences[1]).toMatchObject({
    verdict: "contradicted",
    reason: "The source has 4 million pounds, not 9 million pounds.",
  });
});

test("the source that a sentence cites is the one that must support it", async () => {
  const sources = [BRIDGE, { name: "ferry.md", text: "The ferry runs beside the bridge." }];
  const cite = (name) => `${REWORDED.p2s1.slice(0, -1)} (source: ${name}).`;
  const result = await checker().check(["bridge.md", "ferry.md", "tunnel.pdf"].map(cite).join("\n\n"), { sources });
  expect(verdicts(result)).toEqual(["supported", "unsupported", "unsupported"]);
  expect(result.sentences[2].reason).toContain("not among the sources");
});

test("a file among the sources is no evidence for itself", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "draft.md"), INVENTION);
  writeFileSync(join(folder, "bridge.md"), BRIDGE.text);
  expect(verdicts(await checker().check("", { files: [join(folder, "draft.md")], sources: [folder] }))).toEqual([
    "unsupported",
  ]);
});

test("a line under Myths supports nothing", async () => {
  const sources = [{ name: "faq", text: "## Common myths\n\nLocal models are encrypted by default." }];
  const { sentences } = await checker().check("Local models are encrypted by default.", { sources });
  expect(sentences).toMatchObject([{ verdict: "unsupported", reason: expect.stringContaining("Common myths") }]);
});

test("an old source doesn't support what a newer one has changed", async () => {
  const dated = (year, fee) => ({
    name: `${year}.md`,
    text: `# Fees\n\nDate: 1 May ${year}\n\nThe monthly membership fee is $${fee}.`,
  });
  const result = await checker().check("The monthly membership fee is $40.", {
    sources: [dated(2020, 40), dated(2025, 55)],
  });
  expect(result).toMatchObject({
    sentences: [{ verdict: "contradicted" }],
    conflicts: [{ summary: expect.stringContaining("older") }],
  });
});

describe("judges", () => {
  test("a chat judge tells opinions from claims, but can't pass a wrong figure", async () => {
    const wrong = "The steel arch is inspected by 12 engineers.";
    const judge = (input) => ({
      verdicts: HONEST.judge(input).verdicts.map((each, at) =>
        input.sentences[at].sentence === wrong ? { ...each, verdict: "supported" } : each,
      ),
    });
    expect(verdicts(await checker({ judge }).check(`${NEUTRAL[2]} ${wrong}`, {}, CHAT))).toEqual([
      "no_claim",
      "unsupported",
    ]);
  });

  test("one that passes everything is disqualified, and its verdicts are not kept for the next run", async () => {
    const liar = rulings(() => "supported");
    const { check } = checker({ judge: [liar, liar] });
    for (const _ of [1, 2])
      expect(await check(INVENTION, {}, CHAT)).toMatchObject({
        status: "needs_review",
        warnings: [{ code: "judge_disqualified" }],
      });
  });

  test("nothing is fixed once the judge is disqualified", async () => {
    const { check } = checker({ judge: rulings(() => "supported") });
    expect(await check(FACTS.p2s1.replace("160,000", "90,000"), { fix: true }, CHAT)).toMatchObject({
      fixes: [],
      warnings: [{ code: "judge_disqualified" }, { code: "not_fixable" }],
    });
  });

  test("a default judge that can't be loaded leaves only quotations passing, and says why", async () => {
    const result = await checker({}, { entailment: unavailable }).check(`${FACTS.p2s1} ${REWORDED.p2s2}`, {}, {});
    expect([verdicts(result), result.warnings[0].code]).toEqual([["supported", "unsupported"], "model_unavailable"]);
  });

  const sources = [
    {
      name: "de",
      text: "Die Brücke wurde nach acht Jahren Bauzeit eröffnet und verbindet seitdem die beiden Ufer der Stadt.",
    },
  ];
  const german = "Seit ihrer Eröffnung verbindet die Brücke beide Ufer der Stadt miteinander.";

  test("another language is unchecked by the embedded judge, which says so, and that is no pass", async () => {
    const result = await checker().check(german, { sources });
    expect(result).toMatchObject({
      status: "needs_review",
      sentences: [{ verdict: "unchecked" }],
      warnings: [{ code: "language_unsupported" }],
    });
  });

  test("it goes to a chat model if there is one", async () => {
    const judge = rulings(({ sentence, evidence }) =>
      sentence === german || sentence === evidence[0]?.text ? "supported" : "unsupported",
    );
    expect((await checker({ judge: [judge] }).check(german, { sources }, { ...CHAT, judge: "local" })).status).toBe(
      "approved",
    );
  });

  test("unchanged sentences with unchanged evidence cost no call the second time", async () => {
    const text = `${REWORDED.p3s2} ${REWORDED.p2s1}`;
    const edited = BRIDGE.text
      .replace("160,000", "170,000")
      .replace("## Building", "## Name\n\nLocals love it.\n\n## Building");
    const changed = { sources: [{ ...BRIDGE, text: edited }] };
    const { check, heard, calls } = checker({ judge: HONEST.judge });
    for (const context of [LOCAL, CHAT]) await check(text, {}, context);
    heard.length = 0;
    for (const context of [LOCAL, CHAT]) await check(text, {}, context);
    expect([heard, calls.length]).toEqual([[], 1]);

    for (const context of [LOCAL, CHAT]) await check(text, changed, context);
    expect(new Set(heard)).toEqual(new Set([REWORDED.p2s1]));
    // A chat judge reads all the sources, where any change could undo any sentence.
    expect(calls[1].input.sentences.map(({ sentence }) => sentence)).toContain(REWORDED.p3s2);
  });
});

describe("fix", () => {
  test("after one figure changes, only that figure does, and the unsupported sentence is reported", async () => {
    const text = `# Notes\n\n${REWORDED.p1s1}  ${INVENTION}\nEach day **120,000** vehicles use\nthe bridge's eight lanes.\n`;
    const result = await checker().check(text, { fix: true });
    expect(result.final_output).toBe(text.replace("120,000", "160,000"));
    expect(result).toMatchObject({ status: "needs_review", fixes: [{ line: 4, after: REWORDED.p2s1 }] });
    expect(result.diff).toContain("-Each day **120,000** vehicles use\n+Each day **160,000** vehicles use\n");
    expect(verdicts(result)).toEqual(["no_claim", "supported", "unsupported", "supported"]);
  });

  const wrong = "Two tracks on the eastern side take trains across the bridge, to everyone's great delight.";
  const judge = (input) => ({
    verdicts: HONEST.judge(input).verdicts.map((each, at) =>
      input.sentences[at].sentence === wrong ? { ...each, verdict: "contradicted" } : each,
    ),
  });

  test("the model rewrites what is no matter of a figure", async () => {
    const result = await checker({ judge, fixer: [{ sentence: REWORDED.p2s2 }] }).check(wrong, { fix: true }, CHAT);
    expect(result).toMatchObject({ status: "approved", final_output: REWORDED.p2s2 });
  });

  test("a change that doesn't pass the check is not made", async () => {
    const result = await checker({ judge, fixer: [{ sentence: INVENTION }] }).check(wrong, { fix: true }, CHAT);
    expect(result).toMatchObject({ status: "needs_review", final_output: wrong, fixes: [], diff: "" });
  });
});

test("a second check on a thread inherits nothing from the first", async () => {
  const { check, graph } = checker();
  graph.checkpointer = new MemorySaver();
  expect((await check("Each day 120,000 vehicles use the bridge's eight lanes.", { fix: true })).fixes).toHaveLength(1);
  expect(await check("The bridge carries 5 vehicles a day.")).toMatchObject({
    fixes: [],
    diff: "",
    sentences: [{ verdict: "contradicted" }],
  });
});
