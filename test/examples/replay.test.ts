import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runTeam } from "../support/team.ts";

/**
 * Runs the team on the replies that a capable model gave for a task. The judge's are kept by sentence, since its batches
 * are shuffled, and a sentence that it never saw fails. `copydesk runs <run> --calls --json` gives a run's replies.
 */
async function replay(name, task, source) {
  const { replies, verdicts } = JSON.parse(readFileSync(`test/fixtures/replies/${name}.json`, "utf8"));
  const judge = ({ sentences }) => ({
    verdicts: sentences.map(({ id, sentence }) => ({
      id,
      reason: "New.",
      verdict: "unsupported",
      ...verdicts[sentence],
    })),
  });
  const models = { reranker: () => expect.unreachable("reranked"), entailment: () => expect.unreachable("judged") };
  const { result } = await runTeam({ ...replies, judge }, { task, sources: [source] }, {}, { models });
  const [{ title, blocks }] = replies.writer;
  const words = (texts) => texts.join(" ").match(/[\p{L}\d]+/gu);
  expect(words(result.sentences.map(({ text }) => text)), "the writer's words, and no others").toEqual(
    words([title, ...blocks.flatMap(({ sentences }) => sentences.map(({ text }) => text))]),
  );
  expect(result).toMatchObject({ status: "approved", revisions: 0, removed: [], gaps: [], conflicts: [] });
  return result;
}

const evidenceFor = ({ sentences }, words) => sentences.find(({ text }) => text.includes(words)).evidence;

test("a board update over three quarters has their figures side by side, and no conflict", async () => {
  const result = await replay("board-update", "Write a one-page update for the board", "examples/reports");
  expect(result.final_output).toMatch(/\| Gross margin +\| 37% +\| 41% +\| 39% \[/);
  expect(evidenceFor(result, "Gross margin |")).toMatchObject(
    ["37%", "41%", "39%"].map((figure, at) => ({
      source: expect.stringContaining(`2025-q${at + 1}.md`),
      quote: expect.stringContaining(figure),
    })),
  );
  expect(result.read).toEqual({ sources: 3, of: 3, share: 1 });
});

test("an article cites Markdown, text, Word and PDF by their places", async () => {
  const task = "What did the Voyager probes discover, and how do they still work?";
  const result = await replay("voyager", task, "examples/sources");
  expect(evidenceFor(result, "ten moons")[0]).toMatchObject({
    location: expect.stringMatching(/^Uranus, line \d+$/),
    quote: expect.stringContaining("ten"),
  });
  expect(new Set(result.sentences.flatMap(({ evidence }) => evidence.map(({ source }) => source))).size).toBe(4);
});
