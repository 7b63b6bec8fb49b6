import { expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED } from "../support/bridge.ts";
import {
  drafted,
  found,
  HONEST,
  honestVerdict,
  paragraph,
  planned,
  point,
  reworded,
  rulings,
  sentence,
  thoroughJudge,
  untitled,
} from "../support/replies.ts";
import { runTeam, setUp } from "../support/team.ts";

const checked = (text, sources, { judge = HONEST.judge, fixer, ...options } = {}) => {
  const { services, calls } = setUp({ judge, ...(fixer && { fixer }) });
  return check(services, { text, sources, model: "compatible:m", ...options }).then((result) => ({ ...result, calls }));
};
/** An embedded judge that passes whatever it hears, so that only code can fail a sentence. */
function credulous(text, sources) {
  const { services } = setUp(
    {},
    { models: { entailment: async () => async () => ({ entailment: 0.999, neutral: 0.001, contradiction: 0 }) } },
  );
  return check(services, { text, sources, model: "none", judge: "local" });
}
const heard = (calls, text) =>
  calls.filter(({ role, input }) => role === "judge" && input.sentences.some((each) => each.sentence === text));

test("in a draft, a true sentence with the wrong citation is cited again, and needs no revision", async () => {
  const writer = [paragraph(reworded("p1s1"), sentence(REWORDED.p3s2, "p1s1"))];
  const { result } = await runTeam({ ...HONEST, writer, judge: thoroughJudge });
  expect(result).toMatchObject({ status: "approved", revisions: 0 });
  expect(result.sentences[1].evidence).toMatchObject([{ quote: FACTS.p3s2 }]);
});

test("where the judge sees only part of the sources, what is unsupported gets a second look, and what is contradicted none", async () => {
  const filler = Array.from({ length: 900 }, (_, at) => `## Log ${at}\n\nThe committee met in room ${at} and had tea.`);
  const long = { name: "log.md", text: filler.join("\n\n") };
  const planner = () => planned([{ question: "When did it open?", open: ["p1"] }]);
  const researcher = () => found([point(1, "p1")]);
  for (const [verdict, sources, looks] of [
    ["unsupported", [BRIDGE, long], 2],
    ["contradicted", [BRIDGE, long], 1],
    ["unsupported", [BRIDGE], 1],
  ]) {
    const judge = rulings((claim) => (claim.sentence === INVENTION ? verdict : honestVerdict(claim)));
    const writer = [paragraph(reworded("p1s1"), sentence(INVENTION, "p1s1"))];
    const { calls } = await runTeam(
      { ...HONEST, planner, researcher, writer, judge },
      { sources },
      { maxRevisions: 0, readTokens: 4000 },
    );
    expect(heard(calls, INVENTION)).toHaveLength(looks);
  }
});

test("`check` finds evidence that shares no word with a sentence, where the source fits", async () => {
  const judge = ({ sentences, sources }) => ({
    verdicts: HONEST.judge({ sentences, sources }).verdicts.map((ruling, at) =>
      sentences[at].sentence === "Someone examines it yearly." && sources.p3s2
        ? { ...ruling, verdict: "supported", rests_on: ["p3s2"] }
        : ruling,
    ),
  });
  const { sentences } = await checked("Someone examines it yearly.", [BRIDGE], { judge });
  expect(sentences).toMatchObject([{ verdict: "supported", evidence: [{ quote: FACTS.p3s2 }] }]);
});

test("`check` fails a true sentence that cites another place, naming the right one", async () => {
  const citing = (line) =>
    checked(`${REWORDED.p3s2}[^1]\n\n[^1]: bridge.md, line ${line}\n`, [BRIDGE], { judge: thoroughJudge });
  const right = await citing(13);
  expect([right.status, right.calls.length]).toEqual(["approved", 1]);
  expect((await citing(5)).sentences).toMatchObject([
    { failed: true, reason: expect.stringContaining("but bridge.md, Upkeep, line 13 does") },
  ]);
});

test("a passage stands once in a judge's prompt, however many sentences cite it", async () => {
  const { calls } = await runTeam(HONEST);
  const { messages } = calls.find(({ role }) => role === "judge");
  expect(JSON.stringify(messages).split(FACTS.p1s2)).toHaveLength(2);
});

const API = {
  name: "api.md",
  text: "# Pool\n\n## pool.clearQueue()\n\nDiscards the jobs that have not started. `pool.start()` starts them, and so does `tide --start`.\n",
};

test("inline code and calls that pass for the sources' own must occur in them, in an instruction too", async () => {
  const verdictsOf = async (text) =>
    (await credulous(text, [API])).sentences.map(({ failed, reason }) => failed && reason);
  expect(await verdictsOf("Call `pool.clearQueue()`, then `console.log()`. Run `tide --start`.")).toEqual([
    false,
    false,
  ]);
  expect(await verdictsOf("Call `pool.clearAll()`. Run `tide --begin`.")).toEqual([
    expect.stringContaining("`clearAll`"),
    expect.stringContaining("`--begin`"),
  ]);
  expect(await verdictsOf("```js\nconst mine = jobs.map(run);\npool.start();\n```\n\nKeep `mine`.")).toEqual([
    false,
    false,
  ]);
  expect(await verdictsOf("```js\npool.clearAll();\n```")).toEqual([expect.stringContaining("`pool.clearAll()`")]);
});

test("a step is judged with its own code, and an example whose names all occur in the sources gets one closing note", async () => {
  const steps = [
    ["Start it.", "pool.start();"],
    ["Empty it.", "pool.clearQueue();"],
    ["Log it.", "log.write(pool);"],
    ["Wipe it.", "pool.clearAll();"],
  ];
  const listed = steps.map(([step, code], at) => `${at + 1}. ${step}\n\n   \`\`\`\n   ${code}\n   \`\`\``);
  const writer = [untitled(sentence("Discards the jobs that have not started.", "p1s1"), ...listed)];
  const judge = rulings((claim) =>
    claim.kind === "code"
      ? "example"
      : steps.some(([step]) => step === claim.sentence)
        ? "no_claim"
        : honestVerdict(claim),
  );
  const { result, calls } = await runTeam({ ...HONEST, writer, judge }, { sources: [API] }, { maxRevisions: 0 });
  expect(heard(calls, "Empty it.")[0].input.sentences).toContainEqual(
    expect.objectContaining({ sentence: "Empty it.", code: "pool.clearQueue();" }),
  );
  expect(result.removed).toMatchObject([{ text: "pool.clearAll();" }]);
  expect(result.final_output.match(/Example, unchecked.*\s+```\s+.*|The examples were not run/g)).toEqual([
    expect.stringContaining("log.write"),
    "The examples were not run",
  ]);
});

const ACCOUNTS = {
  name: "accounts.md",
  text: "# Accounts\n\n(in millions)\n\n| | 2022 | 2021 |\n|-|-|-|\n| Operating profit | 11,512 | 11,162 |\n",
};
const PAPERS = {
  name: "papers.md",
  text: "[1] Orlin (2019). Cordgrass after breaching. [2] Pardoe (2021). Sediment budgets. https://doi.org/10.5555/ep.0970\n",
};

test("the embedded judge takes no figure from the next column, and no DOI from the next entry", async () => {
  const failed = async (text, source) => (await credulous(text, [source])).sentences.filter((each) => each.failed);
  expect(await failed("Operating profit was $11,512 million in 2022.", ACCOUNTS)).toEqual([]);
  expect(await failed("Operating profit was $11,162 million in 2022.", ACCOUNTS)).toMatchObject([
    { verdict: "contradicted", reason: "The source has 11,512 under 2022. 11,162 stands under 2021." },
  ]);
  expect(await failed("The paper on sediment budgets is at https://doi.org/10.5555/ep.0970.", PAPERS)).toEqual([]);
  expect(
    await failed("The paper on cordgrass after breaching is at https://doi.org/10.5555/ep.0970.", PAPERS),
  ).toMatchObject([{ reason: expect.stringContaining("belongs to another entry") }]);
});

test("the embedded judge says which words lack support, and what the source has", async () => {
  const { services } = setUp();
  const text = "The steel arch is inspected by a secret committee.";
  const [{ reason }] = (await check(services, { text, sources: [BRIDGE], model: "none", judge: "local" })).sentences;
  expect(reason).toBe(`Nothing was found for “secret committee”. The nearest it comes is: “${FACTS.p3s2}”`);
});

test("with a capable model, --fix trims an unsupported sentence to what the sources bear", async () => {
  const text = "Every spring the steel arch gets an inspection by wizards.";
  const { fixes, status } = await checked(text, [BRIDGE], { fix: true, fixer: [{ sentence: REWORDED.p3s2 }] });
  expect([status, fixes]).toMatchObject(["approved", [{ before: text, after: REWORDED.p3s2 }]]);
});

test("a figure that is cited to the request passes `check` as the author's own", async () => {
  const text = "Ask for three coats of paint.";
  const judge = rulings((claim) => (claim.sentence === text ? "supported" : honestVerdict(claim)));
  const writer = [drafted(paragraph(sentence(text, "p3s1")))];
  const { result } = await runTeam({ ...HONEST, writer, judge }, { task: "Say how to order three coats" });
  expect(result.final_output).toContain("line 13. the request, “three”");
  expect((await checked(result.final_output, [BRIDGE], { judge })).status).toBe("approved");
  expect((await checked(result.final_output.replace(". the request, “three”", ""), [BRIDGE], { judge })).status).toBe(
    "needs_review",
  );
});

test("of a request, only the figures that a sentence uses are published", async () => {
  const text = "You suppose 12 coats of paint.";
  const judge = rulings((claim) => (claim.sentence === text ? "supported" : honestVerdict(claim)));
  const writer = [paragraph(reworded("p1s1"), text)];
  const { result } = await runTeam(
    { ...HONEST, writer, judge },
    { task: "Suppose 12 coats, and keep Ana's exit secret" },
  );
  expect(result.sentences[1].evidence).toMatchObject([{ source: "the request", quote: "12" }]);
  expect(JSON.stringify(result)).not.toContain("Ana");
});
