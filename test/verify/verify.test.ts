import { expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED } from "../support/bridge.ts";
import { block, drafted, HONEST, honestVerdict, paragraph, reworded, rulings, sentence } from "../support/replies.ts";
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
  const { result } = await runTeam({
    ...HONEST,
    writer: [drafted(paragraph(reworded("p1s1"), sentence(REWORDED.p3s2, "p1s1")))],
  });
  expect(result).toMatchObject({ status: "approved", revisions: 0 });
  expect(result.sentences[2].evidence).toMatchObject([{ quote: FACTS.p3s2 }]);
});

test("what is unsupported gets one second look, and what is contradicted gets none", async () => {
  for (const [verdict, looks] of [
    ["unsupported", 2],
    ["contradicted", 1],
  ]) {
    const judge = rulings((claim) => (claim.sentence === INVENTION ? verdict : honestVerdict(claim)));
    const writer = [drafted(paragraph(reworded("p1s1"), sentence(INVENTION, "p1s1")))];
    const { calls } = await runTeam({ ...HONEST, writer, judge }, {}, { maxRevisions: 0 });
    expect(heard(calls, INVENTION)).toHaveLength(looks);
  }
});

test("`check` finds evidence that shares no word with a sentence, where the source fits", async () => {
  const judge = ({ sentences, passages }) => ({
    verdicts: HONEST.judge({ sentences, passages }).verdicts.map((ruling, at) =>
      sentences[at].sentence === "Someone examines it yearly." && passages.p3
        ? { ...ruling, verdict: "supported", rests_on: ["p3s2"] }
        : ruling,
    ),
  });
  const { sentences } = await checked("Someone examines it yearly.", [BRIDGE], { judge });
  expect(sentences).toMatchObject([{ verdict: "supported", evidence: [{ quote: FACTS.p3s2 }] }]);
});

test("`check` reads the cited place first, and fails a true sentence that cites another, naming the right one", async () => {
  const citing = (line) => checked(`${REWORDED.p3s2}[^1]\n\n[^1]: bridge.md, line ${line}\n`, [BRIDGE]);
  const right = await citing(13);
  expect([right.status, right.calls.map(({ input }) => Object.keys(input.passages))]).toEqual(["approved", [["p3"]]]);
  expect((await citing(5)).sentences).toMatchObject([
    { failed: true, reason: expect.stringContaining("but bridge.md, Upkeep, line 13 does") },
  ]);
});

test("a passage stands once in a judge's prompt, however many sentences cite it", async () => {
  const { calls } = await runTeam(HONEST);
  const { passages, sentences } = calls.find(({ role }) => role === "judge").input;
  expect(Object.keys(passages)).toEqual(["p1", "p2"]);
  expect(JSON.stringify(sentences)).not.toContain(`${FACTS.p1s1} ${FACTS.p1s2}`);
});

test("a judge that lets a false conclusion through is disqualified", async () => {
  const judge = rulings((claim) => (claim.sentence.startsWith("It follows") ? "inference" : honestVerdict(claim)));
  expect((await runTeam({ ...HONEST, judge }, {}, { maxRevisions: 0 })).codes).toContain("judge_disqualified");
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
  const writer = [
    {
      title: "",
      blocks: [
        paragraph(sentence("Discards the jobs that have not started.", "p1s1")),
        ...steps.flatMap(([step, code]) => [block("step", sentence(step)), block("code", sentence(code))]),
      ],
    },
  ];
  const judge = rulings((claim) =>
    claim.kind === "code" ? "example" : claim.kind === "step" ? "no_claim" : honestVerdict(claim),
  );
  const { result, calls } = await runTeam(
    {
      ...HONEST,
      researcher: () => ({ points: [{ section: 1, about: "All.", passages: ["p1"] }] }),
      editor: [{ blocks: null }],
      writer,
      judge,
    },
    { sources: [API] },
    { maxRevisions: 0 },
  );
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
