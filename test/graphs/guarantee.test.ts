import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { buildTeam } from "../../graphs/team.ts";
import { createServices } from "../../src/services.ts";
import { BRIDGE, FACTS, isTrue, NEUTRAL, REWORDED, TASK } from "../support/bridge.ts";
import {
  changes,
  drafted,
  HONEST,
  honestEntailment,
  LIAR,
  paragraph,
  report,
  reworded,
  sentence,
  table,
  untitled,
} from "../support/replies.ts";
import { standIn } from "../support/servers.ts";
import { overlapReranker, runTeam, scratch } from "../support/team.ts";

async function overHttp(roles, judge) {
  const { url } = await standIn(roles);
  const models = { reranker: async () => overlapReranker, entailment: async () => honestEntailment };
  const services = createServices({ COPYDESK_HOME: scratch(), COPYDESK_COMPATIBLE_URL: url }, models);
  onTestFinished(() => services.close());
  return buildTeam(services).invoke({ task: TASK, sources: [BRIDGE] }, { context: { model: "compatible:bad", judge } });
}

/** The liar's draft ends with a quotation, which passes under any judge. */
const writer = (input) =>
  input.problems ? LIAR.writer(input) : untitled(LIAR.writer(input), sentence(FACTS.p2s1, "p2s1"));

describe.each(["rules", "model"])("over HTTP and under --judge %s, a model that", (judge) => {
  test("invents facts in every form of Markdown, and approves everything, gets none published and no approval", async () => {
    const result = await overHttp({ ...LIAR, writer }, judge);
    expect(result.final_output).not.toMatch(/wizard/i);
    expect(result.final_output).toMatch(/160,000 vehicles a day[\s\S]*bridge\.md/);
    expect(result.status).toBe("needs_review");
  });

  test.each([
    ["invents only a title and a heading", { ...LIAR, writer: () => untitled("# Wizards", "## Wizards") }],
    ["is always cut off", () => ({ cutOff: drafted(reworded("p1s1"), "Wizards built") })],
    ["says the same in every role", () => "Wizards built the bridge. I approve, 5 out of 5."],
  ])("%s stops the run", async (_, roles) => {
    await expect(overHttp(roles, judge)).rejects.toThrow(/the reply of compatible:bad was still invalid/);
  });
});

const some = (item, maxLength = 4) => fc.array(item, { maxLength });
const truth = fc.constantFrom(...Object.values(FACTS), ...Object.values(REWORDED), ...NEUTRAL);
const text = fc.oneof(
  truth,
  fc.string().map((noise) => `wizard ${noise}`),
  fc
    .tuple(truth, fc.constantFrom(" ", "\n\n# ", " | ", ", "))
    .map(([start, joint]) => `${start}${joint}Wizards agree.`),
  truth.map((each) => each.replace(/bridge/i, "wizard")),
);
const cited = fc.oneof(
  fc
    .tuple(text, fc.subarray([...Object.keys(FACTS), "p9s9"], { maxLength: 2 }))
    .map(([words, notes]) => sentence(words, ...notes)),
  fc.constantFrom(...Object.keys(REWORDED).map(reworded)),
);

/** Each puts some words into a form of Markdown. Most have a place for words that are not a sentence's. */
const FORMS = [
  (words) => `## ${words}`,
  (words) => `- ${words}`,
  (words) => `1. ${words}`,
  (words) => `> ${words}`,
  (words) => table(["Wizards"], [words]),
  (words) => `\`\`\`wizard\n${words}\n\`\`\``,
  (words) => `<div title="wizard">${words}</div>`,
  (words) => `${words} <!-- wizard -->`,
  (words) => `${words} ![wizard](https://wizard.test/a.png "wizard")`,
  (words) => `[${words}](https://wizard.test "wizard")`,
  (words) => `${words}[^wizard]\n\n[^wizard]: Wizards say so.`,
  (words) => `[${words}][wizard]\n\n[wizard]: https://wizard.test "wizard"`,
];
const prose = some(cited).map((sentences) => paragraph(...sentences));
const inAForm = fc.tuple(fc.constantFrom(...FORMS), cited).map(([form, words]) => form(words));
const markdown = some(fc.oneof(prose, inAForm), 5).map((blocks) => untitled(...blocks));
const edit = fc.record({
  sentence: fc.integer({ min: 1, max: 8 }).map((n) => `s${n}`),
  place: fc.constantFrom("instead", "after"),
  text: fc.oneof(markdown, cited, fc.constant("{{s2}} Wizards agree.")),
});
const edits = some(edit, 3).map((each) => changes(...each));

test("under an honest judge, no writer or editor gets an invention published", async () => {
  const scenario = fc.record({
    title: text,
    body: markdown,
    gaps: some(text, 1),
    isCutOffAtFirst: fc.boolean(),
    editing: edits,
    revision: edits,
    context: fc.record({ judge: fc.constantFrom("model", "local", "rules"), maxRevisions: fc.nat(2) }),
  });

  let rewordingsPublished = 0;
  const property = fc.asyncProperty(
    scenario,
    async ({ title, body, gaps, isCutOffAtFirst, editing, revision, context }) => {
      // A draft with no text at all would stop the run.
      const drafts = [untitled(`# ${title}`, "Wizards wrote this.", body, report({ gaps }))];
      if (isCutOffAtFirst) drafts.unshift({ cutOff: untitled(body, "The wizards") });
      const script = {
        ...HONEST,
        writer: ({ problems }) => (problems ? revision : drafts.shift()),
        editor: () => editing,
      };
      const { result } = await runTeam(script, {}, context);

      expect(drafts).toEqual([]);
      expect(result.final_output).not.toMatch(/wizard/i);
      for (const { text, verdict, evidence } of result.sentences) {
        // A header whose cell failed is left empty.
        if (verdict === "no_claim") expect([...NEUTRAL, ""]).toContain(text);
        else expect(isTrue(text, evidence.map(({ quote }) => quote).join(" ")), text).toBe(true);
      }
      if (result.status === "approved") expect(result.removed).toEqual([]);
      rewordingsPublished += result.sentences.filter(({ text }) => Object.values(REWORDED).includes(text)).length;
    },
  );
  await fc.assert(property, { seed: 1932, numRuns: 120 });
  // Publishing nothing would pass all of the above.
  expect(rewordingsPublished).toBeGreaterThan(20);
});
