import { expect, test } from "vitest";
import { resume } from "../../app/jobs/resume.ts";
import { runs } from "../../app/jobs/runs.ts";
import { write } from "../../app/jobs/write.ts";
import { CONTRACTS, LOG } from "../support/contracts.ts";
import { CAP, cellJudge, cellReader, gridOf, matcher } from "../support/questions.ts";
import { found, HONEST, planned, point, rulings } from "../support/replies.ts";
import { setUp } from "../support/team.ts";

const OPTIONS = { model: "compatible:scripted", instructions: { planner: "{default}" } };
const ANSWER = "3 contracts have a cap above £200,000.";

const counting = (columns = [CAP]) => ({
  ...HONEST,
  planner: (input) => (input.amendment ? matcher(input) : planned(["How many?"], { ask_each_document: columns })),
  researcher(input) {
    if (input.questions) return cellReader(input);
    const sql = `SELECT count(*) AS n FROM ${input.tables[0].table} WHERE cap > 200000`;
    return found([], { sql: [{ section: 1, about: "The count", sql }] });
  },
  writer: ({ sources, draft }) => (draft ? { edits: [] } : `${ANSWER} [${Object.keys(sources).at(-1)}]`),
  judge: (input) =>
    input.sentences[0].kind
      ? cellJudge(input)
      : rulings(({ sentence }) => (sentence === ANSWER ? "supported" : "unsupported"))(input),
});

test("a count over every document comes by SQL from a checked table, which can be saved", async () => {
  const { services } = setUp(counting());
  const result = await write(services, { task: "How many have a cap above £200,000?", sources: CONTRACTS, ...OPTIONS });
  expect(result.status).toBe("approved");
  expect(result.sentences[0].evidence[0]).toMatchObject({
    source: "table of the documents.csv",
    quote: expect.stringMatching(/: 3$/),
  });
  expect(gridOf((await runs(services, { run: `${result.run_id}-table` })).result)[2]).toEqual(["cedar.md", 750_000]);
});

test("a document that couldn't be read is unknown in that table, and the text is not approved", async () => {
  const { services, calls } = setUp(counting());
  const sources = [...CONTRACTS, { name: "broken.pdf", bytes: Buffer.from("no PDF") }];
  const result = await write(services, { task: "How many have a cap above £200,000?", sources, ...OPTIONS });
  expect(JSON.stringify(calls.find(({ input }) => input.tables).input.tables)).toContain("unknown");
  expect(result).toMatchObject({ status: "needs_review", read: { unread: ["broken.pdf"] } });
});

test("a reading of over a million tokens waits for a person, or is an error where there is none", async () => {
  const sources = Array.from({ length: 130 }, (_, at) => ({
    name: `c${at}.md`,
    text: `${CONTRACTS[0].text}\nCopy ${at}.`,
  }));
  const columns = [
    CAP,
    ...Array.from({ length: 40 }, (_, at) => ({ name: `Law ${at}`, type: "text", question: "Law?" })),
  ];
  const { services, calls } = setUp(counting(columns));
  const options = { task: "How many have a cap above £200,000?", sources, ...OPTIONS };
  await expect(write(services, { ...options, unattended: true })).rejects.toThrow("token budget");
  const paused = await write(services, options);
  expect(paused).toMatchObject({ status: "paused", awaiting: "cost" });
  expect(calls.filter(({ role }) => role === "researcher")).toEqual([]);
  expect((await resume(services, { run: paused.run_id, approve: true })).read).toMatchObject({ sources: 130 });
});

test("a task that needs everything has every part read, however many there are", async () => {
  const { services, calls } = setUp({
    ...HONEST,
    planner: () => planned(["What happened?"], { needs_all: true }),
    researcher: () => found([]),
  });
  const result = await write(services, { task: "Sum up the log.", sources: [LOG], readTokens: 1500, ...OPTIONS });
  expect(calls.filter(({ role }) => role === "researcher").length).toBeGreaterThan(12);
  expect(result.read).toEqual({ sources: 1, of: 1, share: 1, unread: [] });
});

test("among hundreds of like reports, the planner is shown the right one, and only that is searched", async () => {
  const sources = Array.from({ length: 300 }, (_, at) => ({
    name: `Firm${String.fromCharCode(65 + (at % 20))}_${2005 + Math.floor(at / 20)}_report.md`,
    text: `# Annual report\n\nRevenue was ${at} million.\n\n## Staff\n\n${"The staff worked hard this year. ".repeat(20)}`,
  }));
  const { services, calls } = setUp({
    ...HONEST,
    planner: () => planned([{ question: "Revenue?", queries: ["revenue"], files: ["FirmQ_2018_report.md"] }]),
    researcher: ({ sources: shown }) => found([point(1, Object.keys(shown)[0])]),
    writer: () => '<report>{"declined": "No."}</report>',
  });
  await write(services, { task: "What was FirmQ's revenue in FY2018?", sources, ...OPTIONS });
  const [planner, researcher] = calls;
  expect(planner.input.catalog.sources.map(({ name }) => name)).toContain("FirmQ_2018_report.md");
  expect(Object.values(researcher.input.sources).filter((text) => text.startsWith("Revenue"))).toEqual([
    "Revenue was 276 million.",
  ]);
});
