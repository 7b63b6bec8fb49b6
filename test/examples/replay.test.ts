import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runTeam } from "../support/team.ts";

/**
 * Runs the team on the replies that a capable model gave for a task. The judge's are kept by sentence, since probes are
 * mixed in, and a sentence that it never saw fails. `copydesk runs <run> --calls --json` gives a run's replies.
 */
async function replay(name, input) {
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
  const { result } = await runTeam({ ...replies, judge }, input, {}, { models });
  expect(result).toMatchObject({ status: "approved", removed: [], conflicts: [] });
  await expect(result.final_output).toMatchFileSnapshot(`../../examples/samples/${name}.md`);
  return result;
}

test("the sample board update has three quarters side by side, each cell citing its own report", async () => {
  const task = "Write a one-page update for the board, with a table of the three quarters";
  const result = await replay("board-update", { task, sources: ["examples/reports"] });
  const [, ...cells] = result.sentences.find(({ text }) => text.startsWith("Gross margin |")).cells;
  expect(cells).toMatchObject(
    ["37%", "41%", "39%"].map((text, at) => ({
      text,
      evidence: [{ source: expect.stringContaining(`2025-q${at + 1}.md`), quote: expect.stringContaining(text) }],
    })),
  );
  expect(result.gaps).toEqual([]);
  expect(result.read).toEqual({ sources: 3, of: 3, share: 1, unread: [] });
});

test("the sample FAQ cites Markdown, text, Word and PDF by their places", async () => {
  const task = "Write an FAQ about the Voyager probes for museum visitors";
  const { sentences } = await replay("faq", { task, sources: ["examples/sources"], outline: "faq" });
  const evidence = sentences.flatMap((sentence) => sentence.evidence);
  expect(new Set(evidence.map(({ source }) => source)).size).toBe(4);
  for (const { location } of evidence) expect(location).toMatch(/(?:line|page|paragraph) \d+$/);
});
