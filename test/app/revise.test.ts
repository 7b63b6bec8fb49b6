import { writeFileSync } from "node:fs";
import { join } from "node:path";
import mammoth from "mammoth";
import { expect, test } from "vitest";
import { read } from "../../app/jobs/read.ts";
import { render } from "../../app/jobs/render.ts";
import { revise } from "../../app/jobs/revise.ts";
import { runs } from "../../app/jobs/runs.ts";
import { write } from "../../app/jobs/write.ts";
import { ModelError } from "../../src/errors.ts";
import { BRIDGE, FACTS, INVENTION, REWORDED, TASK } from "../support/bridge.ts";
import { after, changes, found, HONEST, idOf, instead, no, point, reworded, sentence } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";

const textsOf = ({ sentences }) => sentences.map(({ text }) => text);
const idIn = ({ sentences }, text) => sentences.find((each) => each.text === text).id;
const rolesOf = (calls) => calls.map(({ role }) => role).sort();

/** A finished run. `reviser` answers the writer's later turns, and `calls` are those made after the run. */
async function finished({ reviser, ...script } = {}, options = {}, setting = {}) {
  const writer = (input) => (input.problems ? reviser(input) : HONEST.writer(input));
  const { services, calls } = setUp({ ...HONEST, writer, ...script }, setting);
  const parent = await write(services, { task: TASK, sources: [BRIDGE], model: "compatible:m", ...options });
  calls.length = 0;
  return { services, calls, parent, again: (change) => revise(services, { run: parent.run_id, ...change }) };
}

const adding =
  (added) =>
  ({ draft }) =>
    changes(after(idOf(draft, REWORDED.p2s2), added));

test("an instruction changes what it must, and only that is judged", async () => {
  const { parent, again, calls, services } = await finished({ reviser: adding(reworded("p3s2")) });
  const child = await again({ instruction: "Add the upkeep", name: "second" });
  expect(child).toMatchObject({ run_id: "second", parent: parent.run_id, status: "approved" });
  expect(child.sentences.slice(0, -1)).toEqual(parent.sentences);
  expect(child.sentences.at(-1)).toMatchObject({ text: REWORDED.p3s2, evidence: [{ quote: FACTS.p3s2 }] });
  expect(rolesOf(calls)).toEqual(["judge", "reviewer", "writer"]);
  const judged = calls.find(({ role }) => role === "judge").input.sentences.map((each) => each.sentence);
  expect(judged.filter((text) => textsOf(child).includes(text))).toEqual([REWORDED.p3s2]);
  expect((await runs(services, { run: parent.run_id })).result).toEqual(parent);
});

test("over long sources an instruction is researched by a search, and not by reading all again", async () => {
  const filler = Array.from({ length: 900 }, (_, at) => `## Day ${at}\n\nOn day ${at} the ferry left pier ${at} late.`);
  const planner = (input) =>
    input.request
      ? { research: [{ question: "How is it kept up?", queries: ["arch inspected"], open: [] }] }
      : HONEST.planner();
  function researcher({ also_asked, sources }) {
    if (also_asked) return found([point(1, "p3")]);
    return sources.p1s1 ? HONEST.researcher() : found([]);
  }
  const { again, calls } = await finished(
    { planner, researcher, reviser: adding(reworded("p3s2")) },
    { sources: [BRIDGE, { name: "log.md", text: filler.join("\n\n") }] },
  );
  expect(textsOf(await again({ instruction: "Add the upkeep" })).at(-1)).toBe(REWORDED.p3s2);
  expect(rolesOf(calls)).toEqual(["judge", "planner", "researcher", "reviewer", "writer"]);
  expect(Object.keys(calls.find(({ role }) => role === "researcher").input.sources).length).toBeLessThan(100);
});

test("more sources come after the parent's, and the writer is told which they are", async () => {
  const TOLL = "The toll is three pounds.";
  const { again, parent, calls } = await finished({ reviser: adding(sentence(TOLL, "p4s1")) });
  const child = await again({ sources: [{ name: "toll.md", text: TOLL }] });
  expect(textsOf(child)).toEqual([...textsOf(parent), TOLL]);
  expect(child.sentences.at(-1).evidence).toMatchObject([{ source: "toll.md" }]);
  expect(calls[0].input).toMatchObject({
    new_sources_start_at: "p4",
    problems: [{ problem: expect.stringContaining("new sources") }],
  });
});

test("a true edit costs two calls, keeps its id, and finds its own evidence", async () => {
  const { again, parent, calls } = await finished();
  const id = idIn(parent, REWORDED.p1s3);
  const child = await again({ edits: [{ sentence: id, text: REWORDED.p3s2 }] });
  expect([child.status, rolesOf(calls)]).toEqual(["approved", ["judge", "reviewer"]]);
  expect(child.sentences[2]).toMatchObject({
    id,
    edited: true,
    verdict: "supported",
    evidence: [{ quote: FACTS.p3s2 }],
  });
});

test("an edit that fails stays, flagged in every output and in every child, whatever a model wants", async () => {
  const reviser = ({ draft }) => changes(instead(idOf(draft, INVENTION)));
  const { again, parent, services } = await finished({ reviser });
  const child = await again({ edits: [{ sentence: idIn(parent, REWORDED.p1s3), text: INVENTION }], citations: "none" });
  const grandchild = await revise(services, { run: child.run_id, instruction: "Shorter" });
  for (const { status, final_output, removed, warnings, run_id: run } of [child, grandchild]) {
    expect([status, removed]).toEqual(["needs_review", []]);
    expect(final_output).toContain(`*Failed the check:* ${INVENTION}`);
    expect(final_output).not.toMatch(/\[1\]|Sources/);
    expect(warnings.map(({ code }) => code)).toContain("edit_failed");
    const word = await mammoth.extractRawText({ buffer: await render(services, { run, format: "docx" }) });
    for (const output of [
      word.value,
      await render(services, { run, format: "md" }),
      await render(services, { run, format: "html" }),
    ])
      expect(output).toContain("Failed the check:");
  }
  expect(grandchild.warnings.map(({ code }) => code)).toContain("edit_kept");
});

test("a reviewer's no after an edit changes no word", async () => {
  const { again, parent } = await finished({ reviewer: [HONEST.reviewer, no({ problem: "Too short." })] });
  const child = await again({ edits: [{ sentence: idIn(parent, REWORDED.p2s2), text: "" }] });
  expect([child.status, textsOf(child)]).toEqual(["needs_review", textsOf(parent).slice(0, -1)]);
});

test.each([
  ["none is asked for", { model: "none", judge: "local" }],
  ["the parent's can't be had", {}],
])("edits are checked with no chat model where %s, and the rest keeps its verdicts", async (_, options) => {
  const { again, parent, services, calls } = await finished();
  services.models.chat = () => Promise.reject(new ModelError("There is no key."));
  const edits = [
    { sentence: idIn(parent, REWORDED.p1s1), text: REWORDED.p3s2 },
    { sentence: idIn(parent, REWORDED.p2s1), text: INVENTION },
  ];
  const child = await again({ edits, ...options });
  expect(child.sentences.map(({ verdict }) => verdict)).toEqual([
    "no_claim",
    "supported",
    "supported",
    "unsupported",
    "supported",
  ]);
  expect([child.status, calls]).toEqual(["needs_review", []]);
});

test("keyless, an instruction adds quotations under its question and leaves the rest", async () => {
  const { again, parent } = await finished();
  const child = await again({ instruction: "How much paint do painters need?", model: "none" });
  expect(textsOf(child).slice(0, 7)).toEqual([...textsOf(parent), "How much paint do painters need?", FACTS.p3s1]);
  expect(child.warnings.map(({ code }) => code)).toContain("feedback_limited");
});

test("a run that found nothing is written afresh from more sources", async () => {
  const { again, parent } = await finished(
    {},
    { model: "none", sources: [{ name: "tea.md", text: "Tea grows in Assam." }] },
  );
  expect(parent.status).toBe("insufficient_evidence");
  await expect(again({ edits: [{ sentence: "s1", text: "x" }] })).rejects.toThrow("no text to edit");
  expect(await again({ sources: [BRIDGE] })).toMatchObject({
    parent: parent.run_id,
    final_output: expect.stringContaining(FACTS.p1s1),
  });
});

test("a change that can't be made is refused, and leaves no run behind", async () => {
  const { again, services, calls } = await finished();
  await expect(again({})).rejects.toThrow("Say what to change");
  await expect(again({ edits: [{ sentence: "s99", text: "x" }] })).rejects.toThrow('no sentence "s99"');
  await expect(again({ run: "nobody", instruction: "Shorter" })).rejects.toThrow('no run named "nobody"');
  expect([(await runs(services, {})).runs.length, calls]).toEqual([1, []]);
});

test("a server revises only runs whose sources lie within its roots, and doesn't tell what else exists", async () => {
  const [inside, outside, COPYDESK_HOME] = [scratch(), scratch(), scratch()];
  for (const folder of [inside, outside]) writeFileSync(join(folder, "bridge.md"), BRIDGE.text);
  const { services: own } = setUp({}, { env: { COPYDESK_HOME } });
  const given = { inside: [inside], outside: [outside], pasted: [BRIDGE] };
  for (const [run, sources] of Object.entries(given)) await write(own, { task: TASK, model: "none", run, sources });
  const { services } = setUp({}, { env: { COPYDESK_HOME, COPYDESK_ROOTS: inside }, served: true });
  await write(services, { task: TASK, model: "none", run: "served", sources: [BRIDGE] });
  const asked = (run) => revise(services, { run, instruction: "Who inspects the arch?" });
  for (const run of ["inside", "served"]) expect((await asked(run)).parent).toBe(run);
  for (const run of ["outside", "pasted", "missing"])
    await expect(asked(run)).rejects.toThrow(`There is no written text named "${run}" whose sources all lie within`);
});

test("a result's offsets and spans slice out their own text, and its events are stored in order", async () => {
  const events = [];
  const { parent, services } = await finished({}, { onEvent: (event) => events.push(event) });
  const { text: source } = await read(services, { source: BRIDGE });
  for (const { start, end, text, evidence } of parent.sentences) {
    expect(parent.final_output.slice(start, end)).toBe(text);
    for (const { span, quote } of evidence) expect(source.slice(span.start, span.end)).toBe(quote);
  }
  expect((await runs(services, { run: parent.run_id, events: true })).events).toEqual(events);
  expect(events.map(({ number }) => number)).toEqual(events.map((_, at) => at + 1));
  const verdicts = events.filter(({ type }) => type === "verdict");
  expect(verdicts.map((each) => [each.sentence, each.total]).sort()).toEqual(parent.sentences.map(({ id }) => [id, 5]));
});
