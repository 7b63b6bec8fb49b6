import fc from "fast-check";
import { expect, test } from "vitest";
import { leavesIn, sentencesIn, unnumbered } from "../../src/document/draft.ts";
import { readEmphasis } from "../../src/document/emphasis.ts";
import { parseMarkdown } from "../../src/document/given/markdown.ts";
import { replaceLeaves, wellFormed } from "../../src/document/shape.ts";
import { treeOf } from "../../src/document/tree.ts";
import { uncheckedArticle } from "../../src/render/article.ts";
import { outputOf } from "../../src/render/output.ts";
import { anyDraftOf, published, SEEDED } from "../support/drafts.ts";
import { table } from "../support/replies.ts";
import { blocksOf } from "../support/team.ts";

const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];

const WORDS = ["Costs rose.", "**Sales** fell by *half*.", "Run `a | b`.", "1. Not a step", "<b>é</b> 😀 [1]", "# 12%"];
const anyDraft = anyDraftOf(fc.constantFrom(...WORDS).map((words) => ({ ...unnumbered(""), ...readEmphasis(words) })));
const anyCutDraft = fc.tuple(anyDraft, fc.infiniteStream(fc.boolean())).map(([whole, gone]) => ({
  whole,
  cut: wellFormed(
    replaceLeaves(whole, (leaf) => (gone.next().value ? [] : [leaf])),
    whole,
  ),
}));

function expectWellFormed(nodes, level = 1) {
  for (const node of nodes) {
    if (node.kind === "section") {
      expect([node.level, node.children.length > 0]).toEqual([Math.min(level + 1, 6), true]);
      expectWellFormed(node.children, node.level);
    } else if (node.kind === "list") {
      for (const item of node.items) {
        expect(item.block.sentences).not.toEqual([]);
        expectWellFormed(item.children, level);
      }
    } else if (node.kind === "table") {
      expect([node.rows[0].opens, node.rows.length > 1]).toEqual([true, true]);
      expect(new Set(node.rows.map(({ sentences }) => sentences[0].cells.length)).size).toBe(1);
    } else expect(node.block.sentences).not.toEqual([]);
  }
}

test("whatever sentences and cells are cut, the tree stays well formed, and what is left keeps its ids", () => {
  fc.assert(
    fc.property(anyCutDraft, ({ whole, cut }) => {
      expectWellFormed(treeOf(cut));
      expect(wellFormed(cut)).toEqual(cut);
      const ids = [...new Set([...sentencesIn(cut), ...leavesIn(cut)])].map(({ id }) => id);
      expect(new Set(ids).size).toBe(ids.length);
      const before = new Map(leavesIn(whole).map(({ id, text }) => [id, text]));
      for (const { id, text } of leavesIn(cut)) expect([before.get(id), "", "–"]).toContain(text);
      // No table is split, joined to another, or given a row for a header.
      const headers = (blocks) => blocks.filter(({ opens }) => opens).map(({ sentences }) => sentences[0].id);
      expect(headers(whole)).toEqual(expect.arrayContaining(headers(cut)));
      const tables = nodesIn(parseMarkdown(published(cut))).filter(({ type }) => type === "table");
      expect(tables).toHaveLength(headers(cut).length);
    }),
    SEEDED,
  );
});

test("every sentence's and cell's offsets slice out its own words", () => {
  const bare = (text) => text.replace(/[\\*\s]|&#x[\dA-F]+;/g, "");
  fc.assert(
    fc.property(anyCutDraft, ({ cut }) => {
      const { final_output, sentences } = outputOf(uncheckedArticle(cut));
      let last = 0;
      for (const { start, end, text } of sentences.flatMap((each) => each.cells ?? each)) {
        expect(bare(final_output.slice(start, end))).toBe(bare(text));
        if (!/[^\w\s.]/.test(text) && !/^\d|\n|Sales/.test(text)) expect(final_output.slice(start, end)).toBe(text);
        expect(start).toBeGreaterThanOrEqual(last);
        last = end;
      }
    }),
    SEEDED,
  );
});

test("steps are numbered on, with their code and lists inside them", () => {
  const blocks = blocksOf(
    "## Install",
    "### On Linux",
    "1. Fetch **all** of it.\n   ```sh\n   git clone x\n   ```",
    "1. Choose.\n   - Fast.",
    "Take a break.",
    "7. Run it.",
  );
  expect(published(blocks)).toBe(
    "## Install\n\n### On Linux\n\n1. Fetch **all** of it.\n\n   ```sh\n   git clone x\n   ```\n\n2. Choose.\n   - Fast.\n\nTake a break.\n\n3. Run it.\n",
  );
});

const TABLE = blocksOf(table(["Part", "Cost", "Note"], ["Arch", "$1.2 million", "Steel"], ["Deck", "12%"]));

test("a table's figures are set flush right, and a short row is filled", () => {
  expect(published(TABLE)).toBe(
    "| Part |         Cost | Note  |\n| ---- | -----------: | ----- |\n| Arch | $1.2 million | Steel |\n| Deck |          12% | –     |\n",
  );
});
