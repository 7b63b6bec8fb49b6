import { expect, test } from "vitest";
import { tokensIn } from "../../src/models/chat.ts";
import { catalogOf } from "../../src/research/catalog.ts";
import { setUp } from "../support/team.ts";

async function catalog(sources, query = "", tokens = 6000) {
  const { services } = setUp();
  const { id } = await services.sources.snapshot(sources);
  return services.sources.withIndex(id, async (index) => catalogOf(index, query, tokens));
}

test("a transcript has its speakers, and no turn of it is a title or a heading", async () => {
  const turns = ["Marketing: Okay", "Manager: We need to settle the price of the remote today.", "Marketing: Mm-hmm"];
  const [entry] = (await catalog([{ name: "meeting.txt", text: Array(5).fill(turns).flat().join("\n\n") }])).sources;
  expect(entry).toMatchObject({ kind: "transcript", speakers: ["Marketing", "Manager"] });
  expect(entry.title).not.toContain("Okay");
  expect(entry.contents).toBeUndefined();
});

test("a table has its columns", async () => {
  const { sources } = await catalog([{ name: "sites.csv", text: "Site,Output\nNorth,12\nSouth,9\n" }]);
  expect(sources).toMatchObject([{ name: "sites.csv", kind: "csv", columns: ["Site", "Output"] }]);
});

test("only a catalog that is too long is cut, to what the query finds", async () => {
  const sources = Array.from({ length: 40 }, (_, n) => ({
    name: `${n}.md`,
    text: `# Report ${n}\n\n## Findings\n\nThe survey counted ${n === 33 ? "puffins" : "gulls"} on the cliffs.`,
  }));
  const whole = await catalog(sources, "puffins");
  expect([whole.sources.length, whole.left_out]).toEqual([40, undefined]);

  const cut = await catalog(sources, "puffins", 400);
  expect(cut.sources.map(({ name }) => name)).toContain("33.md");
  expect(cut.left_out.sources).toBe(40 - cut.sources.length - cut.other_files.length);
  expect(tokensIn(JSON.stringify(cut.sources))).toBeLessThanOrEqual(400);
});
