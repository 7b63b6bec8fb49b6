import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { buildTeam } from "../../graphs/team.ts";
import { createServices } from "../../src/services.ts";
import { BRIDGE, FACTS, isTrue, NEUTRAL, REWORDED, TASK } from "../support/bridge.ts";
import { block, drafted, HONEST, honestEntailment, LIAR, sentence } from "../support/replies.ts";
import { standIn } from "../support/servers.ts";
import { overlapReranker, runTeam, scratch } from "../support/team.ts";

describe.each([
  ["invents facts and approves everything", LIAR],
  [
    "invents only a title and a heading, and approves the quotations that stand in",
    { ...LIAR, writer: () => ({ ...drafted(block("heading", sentence("Wizards"))), title: "Wizards" }) },
  ],
  ["never returns JSON", () => "Wizards built the bridge. I approve, 5 out of 5."],
])("over HTTP, a model that %s", (_, roles) => {
  test.each(["rules", "model"])("gets nothing published and no approval under --judge %s", async (judge) => {
    const { url } = await standIn(roles);
    const models = { reranker: async () => overlapReranker, entailment: async () => honestEntailment };
    const services = createServices({ COPYDESK_HOME: scratch(), COPYDESK_COMPATIBLE_URL: url }, models);
    onTestFinished(() => services.close());
    const result = await buildTeam(services).invoke(
      { task: TASK, sources: [BRIDGE] },
      { context: { model: "compatible:bad", judge } },
    );

    expect(result.final_output).not.toMatch(/wizard/i);
    expect(result.final_output).toMatch(/^# The Harbour Bridge\n[\s\S]*bridge\.md/);
    expect(result.status).toBe("needs_review");
  });
});

test("under an honest judge, no writer or editor gets an invention published", async () => {
  const truths = [...Object.values(FACTS), ...Object.values(REWORDED), ...NEUTRAL];
  const truth = fc.constantFrom(...truths);
  const text = fc.oneof(
    truth,
    fc.string().map((noise) => `wizard ${noise}`),
    fc
      .tuple(truth, fc.constantFrom(" ", "\n\n# ", " | ", ", "))
      .map(([start, joint]) => `${start}${joint}Wizards agree.`),
    truth.map((each) => each.replace(/bridge/i, "wizard")),
  );
  const written = fc.oneof(
    fc.record({ text, notes: fc.subarray([...Object.keys(FACTS), "p9s9"], { maxLength: 2 }) }),
    fc.constantFrom(...Object.entries(REWORDED).map(([id, each]) => ({ text: each, notes: [id] }))),
  );
  const kind = fc.constantFrom("paragraph", "paragraph", "heading", "item", "step", "row", "code");
  const some = (item, maxLength = 4) => fc.array(item, { maxLength });
  const blocks = some(fc.record({ kind, language: fc.constantFrom(null, "wizard"), sentences: some(written) }));
  const id = fc.integer({ min: 1, max: 8 }).map((n) => `s${n}`);
  const scenario = fc.record({
    draft: fc.record({ title: text, blocks }),
    edit: fc.record({
      blocks: some(
        fc.record({ kind, sentences: some(fc.record({ from: some(id, 2), text: fc.option(text, { freq: 2 }) })) }),
      ),
    }),
    revision: fc.record({
      changes: some(fc.record({ id, sentences: some(written) })),
      additions: some(fc.record({ after: id, blocks }), 1),
    }),
    context: fc.record({ judge: fc.constantFrom("model", "local", "rules"), maxRevisions: fc.nat(2) }),
  });

  let rewordingsPublished = 0;
  const property = fc.asyncProperty(scenario, async ({ draft, edit, revision, context }) => {
    const script = { ...HONEST, writer: ({ problems }) => (problems ? revision : draft), editor: () => edit };
    const { result } = await runTeam(script, {}, context);

    expect(result.final_output).not.toMatch(/wizard/i);
    for (const { text, verdict, evidence } of result.sentences) {
      if (verdict === "no_claim")
        expect([...NEUTRAL, "The Harbour Bridge", "Building", "Traffic", "Upkeep"]).toContain(text);
      else expect(isTrue(text, evidence.map(({ quote }) => quote).join(" ")), text).toBe(true);
    }
    if (result.status === "approved") expect(result.removed).toEqual([]);
    rewordingsPublished += result.sentences.filter(({ text }) => Object.values(REWORDED).includes(text)).length;
  });
  await fc.assert(property, { seed: 1932, numRuns: 120 });
  // Publishing nothing would pass all of the above.
  expect(rewordingsPublished).toBeGreaterThan(20);
});
