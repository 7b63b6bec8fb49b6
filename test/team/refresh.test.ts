import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { refresh } from "../../app/jobs/refresh.ts";
import { render } from "../../app/jobs/render.ts";
import { resume } from "../../app/jobs/resume.ts";
import { revise } from "../../app/jobs/revise.ts";
import { ModelError } from "../../src/errors.ts";
import { CONTRACTS } from "../support/contracts.ts";
import { gridOf, setUpQuestions } from "../support/questions.ts";
import { found, HONEST, planned, rulings } from "../support/replies.ts";
import { fact, NO_BOATS, reported, reporter, setUpReport, textsOf } from "../support/reporting.ts";
import { scratch } from "../support/team.ts";
import { commentsIn, resolved, sentencesIn } from "../support/tracked.ts";

const FILES = { "a.md": [fact("Ash", 12), fact("Elm", 30)], "b.md": [fact("Oak", 7)] };
const AS_WRITTEN = [reported("Ash", 12), reported("Elm", 30), reported("Oak", 7)];

describe("refresh", () => {
  test("with nothing changed makes no call, says so, and still saves the text", async () => {
    const { write, refresh, calls } = setUpReport(FILES);
    const first = await write();
    const [before, out] = [calls.length, join(scratch(), "again.md")];
    expect(await refresh(first, { out })).toMatchObject({
      run_id: first.run_id,
      changes: [],
      summary: expect.stringContaining("No source has changed"),
    });
    expect([calls.length, readFileSync(out, "utf8")]).toEqual([before, expect.stringContaining(AS_WRITTEN[0])]);
  });

  test("changes only what rests on a changed figure, and lists it with its source, also on the evidence page", async () => {
    const { write, refresh, save, folder, services } = setUpReport(FILES);
    const first = await write();
    save("a.md", [fact("Ash", 12), fact("Elm", 31)]);
    const result = await refresh(first);
    expect(textsOf(result)).toEqual([AS_WRITTEN[0], reported("Elm", 31), AS_WRITTEN[2]]);
    expect(result).toMatchObject({ status: "approved", parent: first.run_id });
    expect(result.changes).toMatchObject([
      { before: AS_WRITTEN[1], after: reported("Elm", 31), sources: [join(folder, "a.md")] },
    ]);
    expect(await render(services, { run: result.run_id, format: "html" })).toContain("What changed");
  });

  test("after one figure of a long source, shows and judges only what it touches", async () => {
    const depots = Array.from({ length: 40 }, (_, at) => `D${"abcdefghij"[at % 10]}${"klmn"[Math.floor(at / 10)]}`);
    const paragraphs = (last) =>
      depots.map(
        (depot, at) => `${fact(depot, at === 39 ? last : 100 + at)} ${"The yard is swept daily. ".repeat(25)}`,
      );
    const { write, refresh, save, calls } = setUpReport({ "a.md": paragraphs(5) });
    const first = await write();
    const sizeOf = (all) => all.reduce((sum, { messages }) => sum + messages[1].content.length, 0);
    const writing = sizeOf(calls.splice(0));
    save("a.md", paragraphs(6));
    expect((await refresh(first)).changes).toHaveLength(1);
    expect(calls.flatMap(({ input }) => input.sentences ?? []).length).toBeLessThan(10);
    expect(sizeOf(calls)).toBeLessThan(writing / 5);
  });

  test("an added amendment overturns the old term, and a finding of absence", async () => {
    const { write, refresh, save } = setUpReport(FILES, reporter({ absence: true }));
    const first = await write();
    expect(textsOf(first)).toContain(NO_BOATS);
    save("c.md", [fact("Oak", 9), "Depot Oak now has boats."]);
    expect(textsOf(await refresh(first))).toEqual([...AS_WRITTEN.slice(0, 2), reported("Oak", 9)]);
  });

  test("--source replaces the file of its name and --without drops one, for later refreshes too", async () => {
    const { write, refresh } = setUpReport(FILES);
    const newer = join(scratch(), "a.md");
    writeFileSync(newer, `${fact("Ash", 13)}\n\n${fact("Elm", 30)}`);
    const second = await refresh(await write(), { sources: [newer], without: ["b.md"] });
    expect(textsOf(second)).toEqual([reported("Ash", 13), AS_WRITTEN[1]]);
    expect(second.changes.at(-1)).toMatchObject({
      before: AS_WRITTEN[2],
      after: null,
      sources: [expect.stringContaining("b.md")],
    });
    expect((await refresh(second)).run_id).toBe(second.run_id);
    await expect(refresh(second, { without: ["z.md"] })).rejects.toThrow("must name one of the run's sources");
  });

  test("a named file that has gone is an error with its remedy", async () => {
    const { write, refresh, folder } = setUpReport(FILES);
    const first = await write({ sources: [join(folder, "a.md"), join(folder, "b.md")] });
    rmSync(join(folder, "b.md"));
    await expect(refresh(first)).rejects.toThrow("--without");
    expect(textsOf(await refresh(first, { without: ["b.md"] }))).toEqual(AS_WRITTEN.slice(0, 2));
  });

  test("never rewrites a person's own sentence, but checks it again", async () => {
    const { write, refresh, save, services } = setUpReport({
      "a.md": [fact("Ash", 12), fact("Elm", 30), fact("Oak", 30)],
    });
    const first = await write();
    const edited = await revise(services, {
      run: first.run_id,
      edits: [{ sentence: first.sentences[2].id, text: reported("Elm", 30) }],
    });
    save("a.md", [fact("Ash", 12), fact("Elm", 31), fact("Oak", 30)]);
    const result = await refresh(edited);
    expect(result.sentences.slice(1)).toMatchObject([
      { text: reported("Elm", 31) },
      { text: reported("Elm", 30), edited: true, verdict: "contradicted" },
    ]);
    expect(result.status).toBe("needs_review");
  });

  test("runs the queries again and recomputes the formulas, and tells the writer their results", async () => {
    const sheet = (last) =>
      `Shop,Cost\n${Array.from({ length: 30 }, (_, at) => `S${at},${at === 29 ? last : 10}`).join("\n")}`;
    const idOf = (sources, start) => Object.keys(sources).find((id) => sources[id].startsWith(start));
    const script = {
      ...HONEST,
      planner: () => planned(["Total?"]),
      researcher: () =>
        found([], { sql: [{ section: 1, about: "Total", sql: "SELECT sum(cost) AS cost FROM costs" }] }),
      writer({ draft, sources, problems }) {
        const [ash, elm, sum] = [idOf(sources, "Depot Ash"), idOf(sources, "Depot Elm"), idOf(sources, "cost")];
        const texts = (vans) => [
          `It cost ${/\d+/.exec(sources[sum])}. [${sum}]`,
          `There are ${12 + vans} vans. [${ash}, ${elm}] [= ${ash}('12') + ${elm}('${vans}')]`,
        ];
        return draft
          ? { edits: problems.slice(1).map(({ sentence }, at) => ({ sentence, text: texts(31)[at] })) }
          : texts(30).join("\n\n");
      },
      judge: rulings(({ sentence }) =>
        /^(It cost 3[01]0|There are 4[23] vans)\.$/.test(sentence) ? "supported" : "unsupported",
      ),
    };
    const { write, refresh, save, folder, calls } = setUpReport({ "a.md": FILES["a.md"] }, script);
    writeFileSync(join(folder, "costs.csv"), sheet(10));
    const first = await write();
    writeFileSync(join(folder, "costs.csv"), sheet(20));
    save("a.md", [fact("Ash", 12), fact("Elm", 31)]);
    calls.length = 0;
    expect(textsOf(await refresh(first))).toEqual(["It cost 310.", "There are 43 vans."]);
    expect(calls[0].role).toBe("writer");
    expect(JSON.stringify(calls[0].input.problems)).toMatch(/cost: 310.*12 \+ 31 = 43/);
  });

  test("keyless, it replaces a quotation whose source changed, and cuts one whose source went", async () => {
    const { write, refresh, save, folder, calls } = setUpReport(FILES, {});
    const first = await write({ model: "none", task: "How many vans does each depot hold?" });
    expect(textsOf(first)).toEqual(expect.arrayContaining([fact("Elm", 30), fact("Oak", 7)]));
    save("a.md", [fact("Ash", 12), fact("Elm", 31)]);
    rmSync(join(folder, "b.md"));
    const texts = textsOf(await refresh(first));
    expect(texts).toContain(fact("Elm", 31));
    expect(texts.join()).not.toMatch(/30|Oak/);
    expect(calls).toEqual([]);
  });

  test("keyless, it repeats no sentence, names what it didn't take in, and leaves a model's text alone", async () => {
    const budget = (spent) => [`The budget for the move is £80,000. So far £${spent} has been spent.`];
    const { write, refresh, save } = setUpReport({ "a.md": budget("52,000") }, {});
    const first = await write({ model: "none", task: "What is the budget, and how much has been spent?" });
    save("a.md", budget("61,000"));
    save("news.md", ["The movers have withdrawn."]);
    const result = await refresh(first);
    expect(
      textsOf(result)
        .join(" ")
        .match(/£[\d,]+\d/g),
    ).toEqual(["£80,000", "£61,000"]);
    expect(result.warnings).toContainEqual({ code: "source_changed", message: expect.stringContaining("news.md") });

    const capable = setUpReport(FILES);
    const written = await capable.write();
    capable.save("b.md", [fact("Oak", 8)]);
    await expect(capable.refresh(written, { model: "none" })).rejects.toThrow("needs a capable model");
  });

  test("a job that always names the first run pays once for each change, and never cites its own output", async () => {
    const { write, refresh, save, folder, calls } = setUpReport(FILES);
    const first = await write();
    save("b.md", [fact("Oak", 8)]);
    const second = await refresh(first, { out: join(folder, "report.docx") });
    const paid = calls.length;
    expect([(await refresh(first)).run_id, calls.length]).toEqual([second.run_id, paid]);
    save("b.md", [fact("Oak", 9)]);
    expect((await refresh(first)).changes).toMatchObject([{ before: reported("Oak", 8), after: reported("Oak", 9) }]);
  });

  test("a follow-up is told of files that have come or gone", async () => {
    const { write, save, folder } = setUpReport(FILES);
    const { run_id: after } = await write();
    save("c.md", [fact("Fir", 2)]);
    rmSync(join(folder, "b.md"));
    const { warnings } = await write({ after, sources: [] });
    expect(warnings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/gone: .*b\.md/),
      expect.stringContaining("new: c.md"),
    ]);
  });

  test("its changes are saved as tracked changes, from the old text to the new", async () => {
    const { write, refresh, save } = setUpReport(FILES);
    const first = await write();
    save("a.md", [fact("Elm", 31)]);
    const trackChanges = join(scratch(), "changes.docx");
    await refresh(first, { trackChanges });
    const bytes = readFileSync(trackChanges);
    expect(await sentencesIn(resolved(bytes, "reject"))).toEqual(AS_WRITTEN);
    expect(await sentencesIn(resolved(bytes, "accept"))).toEqual([reported("Elm", 31), AS_WRITTEN[2]]);
    expect(JSON.stringify(commentsIn(bytes))).toContain("From a.md.");
  });

  test("resumes after an outage", async () => {
    let isDown = false;
    const script = reporter();
    const { write, refresh, save, services } = setUpReport(FILES, {
      ...script,
      judge: (input) => (isDown ? Promise.reject(new ModelError("Down.")) : script.judge(input)),
    });
    const first = await write();
    save("b.md", [fact("Oak", 8)]);
    isDown = true;
    await expect(refresh(first, { name: "again" })).rejects.toThrow("copydesk resume again");
    isDown = false;
    expect((await resume(services, { run: "again" })).changes).toMatchObject([{ after: reported("Oak", 8) }]);
  });

  test("after any changes, no passing sentence cites text that the sources no longer hold, even if the models pass all", async () => {
    const paragraphs = fc.array(fc.tuple(fc.constantFrom("Ash", "Elm", "Oak", "Yew"), fc.integer({ min: 2, max: 5 })), {
      minLength: 1,
      maxLength: 4,
    });
    const files = fc.dictionary(fc.constantFrom("a.md", "b.md", "c.md"), paragraphs, { minKeys: 1 });
    const asFacts = (all) =>
      Object.fromEntries(
        Object.entries(all).map(([name, own]) => [name, own.map(([depot, vans]) => fact(depot, vans))]),
      );
    const honest = reporter();
    const idle = {
      ...honest,
      writer: (input) => (input.draft ? { edits: [] } : honest.writer(input)),
      judge: rulings(({ sentence }) =>
        /^There are [2-5] vans at depot \w+\.$/.test(sentence) ? "supported" : "unsupported",
      ),
    };
    await fc.assert(
      fc.asyncProperty(files, files, fc.boolean(), async (before, after, isHonest) => {
        const { write, refresh, save, folder } = setUpReport(asFacts(before), isHonest ? honest : idle);
        const first = await write();
        for (const name of readdirSync(folder)) rmSync(join(folder, name));
        for (const [name, own] of Object.entries(asFacts(after))) save(name, own);
        const result = await refresh(first);
        const held = readdirSync(folder)
          .map((name) => readFileSync(join(folder, name), "utf8"))
          .join();
        for (const { quote } of result.sentences.flatMap(({ evidence }) => evidence)) expect(held).toContain(quote);
      }),
      { seed: 31, numRuns: 25 },
    );
  });

  test("of a table pays only for the changed document, and lists the cells that moved", async () => {
    const folder = scratch();
    for (const { name, text } of CONTRACTS.slice(0, 3)) writeFileSync(join(folder, name), text);
    const { table, services } = setUpQuestions();
    const first = await table({ sources: [folder] });
    writeFileSync(join(folder, CONTRACTS[3].name), CONTRACTS[3].text);
    const result = await refresh(services, { run: first.run_id });
    expect(gridOf(result)[2]).toEqual(["cedar.md", 750_000, "not_stated"]);
    expect(result.changes).toMatchObject([
      { place: "cedar.md, Cap", before: "£100,000", after: "£750,000", sources: [join(folder, "scan_0042.md")] },
    ]);
    expect(result.usage.calls).toBe(4);
  });
});

describe("revise", () => {
  test("replaces a file that the run already has, and says what it changed", async () => {
    const { write, save, folder, services } = setUpReport(FILES);
    const first = await write();
    save("b.md", [fact("Oak", 8)]);
    const result = await revise(services, { run: first.run_id, sources: [join(folder, "b.md")] });
    expect(result.changes).toMatchObject([{ before: AS_WRITTEN[2], after: reported("Oak", 8) }]);
    expect([result.read.of, result.warnings]).toEqual([2, []]);
  });

  test("says after one call that it can't cut a person's own sentence", async () => {
    const script = reporter();
    const writer = (input) =>
      input.draft ? { edits: [], cannot: "That sentence is your own." } : script.writer(input);
    const { write, services } = setUpReport(FILES, { ...script, writer });
    const first = await write();
    const edited = await revise(services, {
      run: first.run_id,
      edits: [{ sentence: first.sentences[2].id, text: AS_WRITTEN[0] }],
    });
    expect(await revise(services, { run: edited.run_id, instruction: "Cut the last sentence." })).toMatchObject({
      status: "needs_review",
      usage: { calls: 1 },
      changes: [],
      warnings: [{ code: "request_not_met", message: "That sentence is your own." }],
    });
  });
});

test("a keyless refresh gives a renamed file's heading the new name", async () => {
  const { write, refresh, folder } = setUpReport({}, {});
  const save = (name, text) => writeFileSync(join(folder, name), text);
  save("north.md", fact("Ash", 12));
  save("south.md", fact("Oak", 7));
  const first = await write({ model: "none", task: "How many vans does each depot hold?" });
  expect(first.final_output).toContain("## south");
  rmSync(join(folder, "south.md"));
  save("coast.md", fact("Oak", 7));
  save("north.md", fact("Ash", 13));
  const { final_output, removed } = await refresh(first);
  expect([final_output, removed]).toEqual([expect.stringContaining("## coast"), []]);
});
