import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { render } from "../../app/jobs/render.ts";
import { revise } from "../../app/jobs/revise.ts";
import { write } from "../../app/jobs/write.ts";
import { readSubject, saveGivenText } from "../../src/document/given/given-text.ts";
import { leafFindings } from "../../src/result.ts";
import { BRIDGE, FACTS, REWORDED, TASK } from "../support/bridge.ts";
import { CONTRACTS, LOG } from "../support/contracts.ts";
import {
  after,
  changes,
  found,
  HONEST,
  paragraph,
  planned,
  reworded,
  sentence,
  table,
  thoroughJudge,
  untitled,
} from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";

const MODEL = { model: "compatible:m" };
const idWith = (sources, words) => Object.keys(sources).find((id) => sources[id].includes(words));

/** Rules by a table of sentences. Each entry has a verdict and the words of its evidence, which the prompt must show. */
const judgeOf = (table) => (input) => ({
  verdicts: input.sentences.map(({ id, sentence: text, kind, row }) => {
    const [verdict, words, more] = table[text] ?? [kind === "header" || row === "" ? "no_claim" : "unsupported"];
    const evidence = words && idWith(input.sources, words);
    if (words && !evidence) return { id, reason: "Not shown.", verdict: "unsupported", ...more };
    return { id, reason: "So it reads.", verdict, rests_on: evidence ? [evidence] : [], ...more };
  }),
});

async function checked(text, sources, rulings, { fixer, ...options } = {}) {
  const { services, calls } = setUp({ judge: judgeOf(rulings), ...(fixer && { fixer }) });
  const result = await check(services, { text, sources, ...MODEL, ...options });
  return { ...result, calls, prompt: calls[0]?.messages.at(-1).content };
}
const verdictsIn = ({ sentences }) => leafFindings(sentences).map(({ verdict }) => verdict);

describe.each([
  ["that fit one prompt", CONTRACTS],
  ["that are searched", [...CONTRACTS, LOG]],
])("against contracts %s", (_, sources) => {
  test("the judge sees whose cap each is, and the amendment that replaced one", async () => {
    const rulings = {
      "Alder's liability is capped at £400,000.": ["contradicted", "£250,000"],
      "Cedar's liability is capped at £100,000.": ["contradicted", "£750,000"],
      "Birch's liability is capped at £400,000.": ["supported", "£400,000"],
      "Cedar's liability is capped at £750,000.": ["supported", "£750,000"],
    };
    const result = await checked(Object.keys(rulings).join(" "), sources, rulings);
    expect(verdictsIn(result)).toEqual(["contradicted", "contradicted", "supported", "supported"]);
    expect(result.sentences[1].evidence).toMatchObject([{ source: "scan_0042.md" }]);
    expect(result.prompt).toMatch(/file="birch\.md"(?:(?!<\/source>).)*Birch Ltd(?:(?!<\/source>).)*£400,000/s);
  });

  test("an absence passes only once the judge has read the whole file that it speaks of", async () => {
    const text = "Birch's agreement has no governing law.";
    const about = (file) => checked(text, sources, { [text]: ["not_stated", undefined, { speaks_of: [file] }] });
    expect((await about("birch.md")).sentences).toMatchObject([
      { verdict: "not_stated", evidence: [{ source: "birch.md", location: "read whole" }] },
    ]);
    if (sources.includes(LOG)) expect(verdictsIn(await about("log.md"))).toEqual(["unsupported"]);
  });
});

test("a second look searches for the judge's own words", async () => {
  const text = "Someone examines it yearly.";
  const verdictWith = async (look_for) =>
    verdictsIn(await checked(text, [BRIDGE, LOG], { [text]: ["supported", "inspected", { look_for }] }));
  expect([await verdictWith(["arch inspected"]), await verdictWith([])]).toEqual([["supported"], ["unsupported"]]);
});

test("a pass that code overrules goes back to the judge once, with the reason", async () => {
  const text = "Birch's cap is £400,000.";
  const judge = (input) => {
    const wasTold = input.sentences.some((each) => each.code_refused_a_pass_because?.includes("400,000"));
    return judgeOf({ [text]: ["supported", wasTold ? "£400,000" : "Alder Ltd"] })(input);
  };
  const { services, calls } = setUp({ judge });
  const { status } = await check(services, { text, sources: CONTRACTS, ...MODEL });
  expect([status, calls.length]).toEqual(["approved", 2]);
});

test("a quotation goes to the judge too, and fails if it drops a condition", async () => {
  const saving = "The move would save £180,000 a year.";
  const sources = [{ name: "review.md", text: `${saving} This depends on a lease that was refused.` }];
  expect(await checked(saving, sources, { [saving]: ["misleading", "lease"] })).toMatchObject({
    status: "needs_review",
    sentences: [{ verdict: "misleading", failed: true, evidence: [{ quote: expect.stringContaining("lease") }] }],
  });
  expect(
    (await checked(saving, [{ name: "review.md", text: saving }], { [saving]: ["supported", "save"] })).status,
  ).toBe("approved");
});

test("only the model declares a conflict", async () => {
  const report = (name, staff) => ({
    name,
    text: `# Annual report\n\nThe company had ${staff} employees at the end of the year.`,
  });
  const sources = [report("a.md", "92,000"), report("b.md", "77,300")];
  const text = "The company had 92,000 employees.";
  expect((await checked(text, sources, { [text]: ["supported", "92,000"] })).conflicts).toEqual([]);
  expect(
    (await checked(text, sources, { [text]: ["supported", "92,000", { disputed_by: ["p2s1"] }] })).conflicts,
  ).toMatchObject([{ evidence: [{ source: "a.md" }, { source: "b.md" }] }]);
});

describe("a row with one wrong cell", () => {
  const rows = (cap) => `${table(["Supplier", "Buyer", "Cap"], ["Alder", "Northway Foods", cap])}\n`;
  const rulings = {
    "Northway Foods": ["supported", "Alder Ltd"],
    "£250,000": ["supported", "£250,000"],
    "£275,000": ["contradicted", "£250,000"],
  };

  test("fails in that cell alone, at its own place", async () => {
    const text = rows("£275,000");
    const [, row] = (await checked(text, CONTRACTS, rulings)).sentences;
    expect(row).toMatchObject({ failed: true, cells: [{ failed: false }, { failed: false }, { failed: true }] });
    expect(text.slice(row.cells[2].start, row.cells[2].end)).toBe("£275,000");
    expect(row.cells[2].evidence).toMatchObject([{ quote: expect.stringContaining("£250,000") }]);
  });

  test("has that cell fixed", async () => {
    const fixer = () => ({ sentence: "£250,000" });
    expect(await checked(rows("£275,000"), CONTRACTS, rulings, { fix: true, fixer })).toMatchObject({
      status: "approved",
      final_output: rows("£250,000"),
    });
  });

  test("is found and fixed with no chat model too", async () => {
    const sites = (output) =>
      `${table(["Site", "Staff", "Output"], ["North", "40", output], ["South", "25", "9 MWh"])}\n`;
    const entailment = async () => async () => ({ entailment: 0.999, neutral: 0.001, contradiction: 0 });
    const { services } = setUp({}, { models: { entailment } });
    const common = {
      text: sites("13 MWh"),
      sources: [{ name: "sites.md", text: sites("12 MWh") }],
      model: "none",
      judge: "local",
    };
    const { sentences } = await check(services, common);
    expect(leafFindings(sentences).filter(({ failed }) => failed)).toMatchObject([
      { text: "13 MWh", verdict: "contradicted" },
    ]);
    expect((await check(services, { ...common, fix: true })).final_output).toBe(sites("12 MWh"));
  });
});

describe("a memo that is also among the sources is no evidence for itself", () => {
  const memo = "The bridge is made of glass. It was built by three sisters. Nobody may cross it after dark.";
  async function statusOf(given, text = memo) {
    const { services } = setUp();
    const files = given.name && [
      { stored: await saveGivenText(services.store, await readSubject(given.name, Buffer.from(given.text))) },
    ];
    const sources = [BRIDGE, { name: "memo.md", text }];
    return (await check(services, { ...(files ? { files } : given), sources, model: "none" })).status;
  }

  test.each([
    ["pasted", { text: memo }],
    ["uploaded under another name", { name: "copy.txt", text: memo }],
    ["uploaded under its own name, after an edit", { name: "memo.md", text: "The bridge is made of glass." }],
  ])("%s", async (_, given) => expect(await statusOf(given)).toBe("needs_review"));

  test("but a longer source that a text quotes from is", async () => {
    expect(
      await statusOf({ text: memo }, `${memo} The sisters came from the north, and left again after one hard winter.`),
    ).toBe("approved");
  });
});

test("a text is not approved while one of its sources can't be read", async () => {
  const broken = { name: "amendment.docx", bytes: Buffer.from("not a zip") };
  const { services } = setUp();
  const statusWith = async (...more) =>
    (await check(services, { text: FACTS.p1s1, sources: [BRIDGE, ...more], model: "none" })).status;
  expect([await statusWith(), await statusWith(broken)]).toEqual(["approved", "needs_review"]);
});

test("a Word report passes `check` again, with its repeated footnotes, its table and its query", async () => {
  const orders = Array.from({ length: 30 }, (_, at) => `A${at},${100 + at}`);
  const sources = [BRIDGE, { name: "orders.csv", text: `order,amount\n${orders.join("\n")}\nMean,114.5` }];
  const total = "The orders come to 3,435.";
  const rulings = {
    [total]: ["supported", "3435"],
    [REWORDED.p2s1]: ["supported", "160,000"],
    [REWORDED.p2s2]: ["supported", "Trains"],
    "160,000": ["supported", "160,000"],
  };
  const judge = ({ sentences, sources: shown }) =>
    judgeOf(rulings)({
      sentences,
      sources: Object.fromEntries(Object.entries(shown).map(([id, text]) => [id, text.replace("3,435", "3435")])),
    });
  const { services } = setUp({
    ...HONEST,
    planner: () => planned(["What do the orders come to?"]),
    researcher: () =>
      found([], {
        sql: [{ section: 1, about: "Total", sql: "SELECT SUM(amount) AS total FROM orders WHERE _row != 32" }],
      }),
    writer: ({ sources: shown }) =>
      untitled(
        paragraph(sentence(total, Object.keys(shown).at(-1)), reworded("p2s1"), reworded("p2s2")),
        table(["Measure", "Value"], ["Vehicles", sentence("160,000", "p2s1")]),
      ),
    judge,
  });
  const written = await write(services, { task: TASK, sources, ...MODEL });
  expect(written).toMatchObject({ status: "approved", removed: [] });
  const file = join(scratch(), "report.docx");
  writeFileSync(file, await render(services, { run: written.run_id, format: "docx" }));
  const again = await check(services, { files: [file], sources, ...MODEL });
  expect(leafFindings(again.sentences).filter(({ failed }) => failed)).toEqual([]);
  expect(again.sentences[0].calculation.working).toMatch(/^the total of amount: `SELECT SUM/);
  const footnotes = strFromU8(unzipSync(readFileSync(file))["word/footnotes.xml"]);
  expect(footnotes).toMatch(/the total of amount<\/w:t>(?:(?!<w:t[ >]).)*<w:vanish\/>(?:(?!<\/w:t>).)*SELECT SUM/);
  expect(again.skipped.filter(({ location }) => location.startsWith("footnote"))).toHaveLength(2);
  const stale = [BRIDGE, { ...sources[1], text: `${sources[1].text}\nB1,500` }];
  expect((await check(services, { files: [file], sources: stale, ...MODEL })).sentences[0].failed).toBe(true);
});

test("a figure that the user gave in a later turn passes as theirs, and another doesn't", async () => {
  async function removedWith(figure) {
    const text = `You suppose a toll of £${figure}.`;
    const judge = (input) => ({
      verdicts: thoroughJudge(input).verdicts.map((each, at) =>
        input.sentences[at].sentence === text ? { ...each, verdict: "supported" } : each,
      ),
    });
    const writer = [reworded("p1s1"), changes(after("s1", text))];
    const { services } = setUp({ ...HONEST, writer, judge });
    const { run_id } = await write(services, { task: TASK, sources: [BRIDGE], ...MODEL });
    return (await revise(services, { run: run_id, instruction: "Suppose a toll of £12.", maxRevisions: 0 })).removed;
  }
  expect([(await removedWith(12)).length, (await removedWith(14)).length]).toEqual([0, 1]);
});

test("a judge may rest a sentence on a passage that came with another, and is not asked again next time", async () => {
  const rulings = {
    "Someone examines it yearly.": ["supported", "inspected"],
    [REWORDED.p3s2]: ["supported", "inspected"],
  };
  const { services, calls } = setUp({ judge: judgeOf(rulings) });
  const options = { text: Object.keys(rulings).join(" "), sources: [BRIDGE, LOG], ...MODEL };
  const statuses = [(await check(services, options)).status, (await check(services, options)).status];
  expect([statuses, calls.length]).toEqual([["approved", "approved"], 1]);
});

test("with no chat model, another party's cap fails, and so does one that an amendment quotes and replaces", async () => {
  const amendment = {
    name: "scan.md",
    text: '# Amendment\n\nThis amends the agreement with Cedar Ltd. In clause 4.1, "£100,000" is replaced by "£750,000".',
  };
  async function passes(party, cap) {
    const text = `## ${party} Ltd\n\nThe Supplier's liability is capped at £${cap}.`;
    const entailment = async () => async () => ({ entailment: 0.999, neutral: 0.001, contradiction: 0 });
    const { services } = setUp({}, { models: { entailment } });
    const sources = [...CONTRACTS.slice(0, 3), amendment];
    const result = await check(services, { text, sources, model: "none", judge: "local" });
    return result.status === "approved";
  }
  expect([await passes("Alder", "400,000"), await passes("Cedar", "100,000")]).toEqual([false, false]);
  expect([await passes("Alder", "250,000"), await passes("Birch", "400,000")]).toEqual([true, true]);
});

test("a quotation in a footnote must stand in the source that it cites", async () => {
  const statusWith = async (quote) =>
    (
      await check(setUp().services, {
        text: `${FACTS.p2s1}[^1]\n\n[^1]: bridge.md, line 9: “${quote}”`,
        sources: [BRIDGE],
        model: "none",
      })
    ).status;
  expect([await statusWith(FACTS.p2s2), await statusWith("Trains are banned.")]).toEqual(["approved", "needs_review"]);
});

test("a phone number that a person typed may claim nothing, but an amount may not", async () => {
  const statusOf = async (text) => (await checked(text, [BRIDGE], { [text]: ["no_claim"] })).status;
  expect(await statusOf("Please call me on 0113 496 0123, ext. 4417.")).toBe("approved");
  expect(await statusOf("Please pay the 4417 pounds.")).toBe("needs_review");
});

test("a check's Word report lists what was skipped, and gives its comments other ids than its footnotes", async () => {
  const { services } = setUp();
  const text = `The bridge is made of glass. ${FACTS.p2s1}\n\n[Home](/) | [Next](b.md)`;
  const { run_id } = await check(services, { text, sources: [BRIDGE], model: "none" });
  const xml = strFromU8(unzipSync(await render(services, { run: run_id, format: "docx" }))["word/document.xml"]);
  const ids = Array.from(xml.matchAll(/<w:(?:bookmarkStart|commentRangeStart)[^>]* w:id="(\d+)"/g), ([, id]) => id);
  expect(new Set(ids).size).toBe(2);
  expect(xml).toContain("line 3 (navigation): Home | Next");
});
