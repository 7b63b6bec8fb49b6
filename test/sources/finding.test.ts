import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Document } from "@langchain/core/documents";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read } from "../../app/jobs/read.ts";
import { search } from "../../app/jobs/search.ts";
import { loadEmbedder } from "../../src/models/embedded/embedder.ts";
import { notesIn } from "../../src/research/notes.ts";
import { openIndex } from "../../src/sources/keyword-index.ts";
import { loadBytes } from "../../src/sources/snapshot.ts";
import { column, makePdf } from "../support/documents.ts";
import { downloaded } from "../support/embedded.ts";
import { scratch, setUp } from "../support/team.ts";

const find = (query, sources, more = {}) => search(setUp().services, { query, sources, model: "none", ...more });
const textsOf = ({ passages }) => passages.map(({ text }) => text);

describe("an identifier", () => {
  const rows = Array.from({ length: 60 }, (_, n) => `KVB-${3800 + n},${40_100 + n},${n} Nm`);
  const parts = [{ name: "parts.csv", text: ["Part,Order,Torque", ...rows].join("\n") }];

  test.each(["What is the torque for part KVB-3807?", "torque of kvb3807", "What was order 40107?"])(
    "gets its own row alone: %s",
    async (query) => {
      expect(await find(query, parts)).toMatchObject({
        covered: true,
        passages: [{ text: "Part: KVB-3807; Order: 40107; Torque: 7 Nm", location: "row 9" }],
      });
    },
  );

  test.each(["What is the torque for part KVB-3999?", "What is the torque for part KVB-380?", "What was order 40999?"])(
    "that is absent gets nothing: %s",
    async (query) => {
      expect(await find(query, parts)).toMatchObject({ covered: false, passages: [] });
    },
  );

  test("a year, a quarter or an amount is none", async () => {
    const report = [{ name: "a.md", text: "Sales rose by 3.5% in the second quarter of 2025, to 25,000 crates." }];
    expect((await find("Did sales rise by 3.5% to 25000 crates in Q2 of FY2025?", report)).passages).toHaveLength(1);
  });
});

test.each([
  ["Hebrew prefixes", "תקציב", "הוועדה דנה בתקציב החדש."],
  ["Korean particles", "예산은", "위원회가 예산을 승인했다."],
  ["the parts of a name in code", "clear queue", "Call clearQueue first."],
])("search sees through %s", async (_, query, text) => {
  expect(
    textsOf(
      await find(query, [
        { name: "a", text },
        { name: "b", text: "Other things." },
      ]),
    ),
  ).toEqual([text]);
});

test.skipIf(!downloaded.reranker)(
  "the real embedder finds a passage that shares no word with the question, and embeds each passage once",
  async () => {
    const [real, embedded] = [await loadEmbedder({ offline: true }), []];
    const embedder = async () => ({ name: "counted", embed: (text) => embedded.push(text) && real.embed(text) });
    const { services } = setUp({}, { models: { embedder } });
    const sources = [
      "Staff are paid on the last day of each month.",
      "The roof was repaired in the spring of that year.",
    ].map((text, at) => ({ name: `${at}`, text }));
    expect(textsOf(await search(services, { query: "When do employees get their wages?", sources }))[0]).toBe(
      sources[0].text,
    );
    await search(services, { query: "When do workers receive salaries?", sources: sources.toReversed() });
    expect(embedded.filter((text) => text === sources[0].text)).toHaveLength(1);
  },
);

test("an index that was made from an earlier one ranks as a fresh one does, and loads only what is new", async () => {
  const words = fc.array(fc.constantFrom("pier", "ferry", "crate", "fog", "rope"), { minLength: 1, maxLength: 8 });
  const documents = fc.array(fc.array(words, { maxLength: 4 }), { minLength: 6, maxLength: 6 });
  const order = fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 1 });
  let spared = 0;
  await fc.assert(
    fc.asyncProperty(documents, order, order, async (texts, before, after) => {
      const passage = (n, own) => ({
        source: `${n}`,
        title: "",
        headings: [],
        sentences: [{ text: own.join(" "), opens: true }],
      });
      async function contents(home, numbers) {
        const loaded = [];
        const index = await openIndex(home, numbers.join("-"), async () =>
          numbers.map((n) => ({
            identity: `${n}`,
            passages: async () => loaded.push(n) && texts[n].map((own) => passage(n, own)),
          })),
        );
        const all = [
          [...index.between(1, 99)],
          index.openings(5),
          index.sources(),
          ...["pier fog", "rope ferry crate"].map((query) => index.find(query, 99)),
        ];
        index.close();
        return { all, loaded };
      }
      const home = scratch();
      await contents(home, before);
      const [updated, fresh] = [await contents(home, after), await contents(scratch(), after)];
      expect(updated.all).toEqual(fresh.all);
      expect(fresh.all[0].map(({ id }) => id)).toEqual(after.flatMap((n) => texts[n]).map((_, at) => at + 1));
      spared += fresh.loaded.length - updated.loaded.length;
    }),
    { seed: 15, numRuns: 25 },
  );
  expect(spared).toBeGreaterThan(0);
});

test("a sentence's span is its place in the text that read gives, and a PDF's bytes are kept", async () => {
  const { services } = setUp();
  const bytes = await makePdf(
    [{ text: "Ferry", y: 100, size: 18 }, ...column(["It sails. It sails."])],
    column(["1. It returns at dusk. It rests."]),
  );
  const source = { name: "ferry.pdf", bytes };
  const [{ text }, { id, documents }] = [await read(services, { source }), await services.sources.snapshot([source])];
  const notes = await services.sources.withIndex(id, async (index) => [...index.between(1, 9)].flatMap(notesIn));
  expect(notes.map(({ span }) => [text.slice(span.start, span.end), span.page])).toEqual([
    ["It sails.", 1],
    ["It sails.", 1],
    ["1. It returns at dusk.", 2],
    ["It rests.", 2],
  ]);
  expect(new Set(notes.map(({ span }) => span.start)).size).toBe(4);
  expect(new Uint8Array(await loadBytes(services.store, documents[0].key))).toEqual(bytes);
});

test("a LangChain document is cited by its source and page", async () => {
  const sources = [
    new Document({
      pageContent: "The ferry sails at <seven>.",
      metadata: { source: "ferry.pdf", loc: { pageNumber: 3 } },
    }),
    new Document({ pageContent: "The ferry is blue." }),
  ];
  expect((await find("ferry sails", sources)).passages).toMatchObject([
    { source: "ferry.pdf (page 3)", text: "The ferry sails at <seven>." },
    { source: "document 2" },
  ]);
});

test("a folder yields no keys or credentials, and says what it skipped", async () => {
  const folder = scratch();
  mkdirSync(join(folder, "config"));
  const key = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}`;
  const files = {
    "config/secrets.yaml": "a: 1",
    "credentials.json": '{"a":1}',
    "deploy.txt": key,
    "server.pem": key,
    "trade-secrets.md": "On trade secrets.",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const { documents, warnings } = await setUp().services.sources.snapshot([folder]);
  expect(documents.map(({ source }) => source)).toEqual([join(folder, "trade-secrets.md")]);
  expect(warnings).toEqual([expect.objectContaining({ message: expect.stringContaining("credentials.json") })]);
});
