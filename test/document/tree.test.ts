import fc from "fast-check";
import { expect, test } from "vitest";
import { leavesIn, sentencesIn } from "../../src/document/draft.ts";
import { applyEdits } from "../../src/document/edits.ts";
import { blocksFrom } from "../../src/document/from-model.ts";
import { parseMarkdown } from "../../src/document/given/markdown.ts";
import { applyRevision } from "../../src/document/revision.ts";
import { replaceLeaves, wellFormed } from "../../src/document/shape.ts";
import { treeOf } from "../../src/document/tree.ts";
import { uncheckedArticle } from "../../src/render/article.ts";
import { outputOf } from "../../src/render/output.ts";
import { block, cells, paragraph, sentence } from "../support/replies.ts";

const SEEDED = { seed: 16, numRuns: 300 };

const draftOf = (...written) => wellFormed(written.flatMap(blocksFrom));
const markdownOf = (blocks) => outputOf(uncheckedArticle(blocks)).final_output;
const at = (depth, written) => ({ ...written, depth });
const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];

const WORDS = ["Costs rose.", "**Sales** fell by *half*.", "Run `a | b`.", "1. Not a step", "<b>é</b> 😀 [1]", "# 12%"];
const anyBlock = fc.record({
  kind: fc.constantFrom("heading", "paragraph", "item", "step", "header", "row", "row", "code"),
  depth: fc.integer({ min: -1, max: 6 }),
  language: fc.constant(null),
  sentences: fc.array(
    fc.constantFrom(...WORDS).map((text) => sentence(text)),
    { minLength: 1, maxLength: 4 },
  ),
});
const anyDraft = fc.array(anyBlock, { maxLength: 14 }).map((written) => draftOf(...written));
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
      const tables = nodesIn(parseMarkdown(markdownOf(cut))).filter(({ type }) => type === "table");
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
  const blocks = draftOf(
    block("heading", sentence("Install")),
    at(1, block("heading", sentence("On Linux"))),
    block("step", sentence("Fetch **all** of it.")),
    { ...block("code", sentence("git clone x")), language: "sh" },
    block("step", sentence("Choose.")),
    at(1, block("item", sentence("Fast."))),
    paragraph(sentence("Take a break.")),
    block("step", sentence("Run it.")),
  );
  expect(markdownOf(blocks)).toBe(
    "## Install\n\n### On Linux\n\n1. Fetch **all** of it.\n\n   ```sh\n   git clone x\n   ```\n\n2. Choose.\n   - Fast.\n\nTake a break.\n\n3. Run it.\n",
  );
});

const TABLE = draftOf(
  cells("header", "Part", "Cost", "Note"),
  cells("row", "Arch", "$1.2 million", "Steel"),
  cells("row", "Deck", "12%"),
);

test("a table's figures are set flush right, and a short row is filled", () => {
  expect(markdownOf(TABLE)).toBe(
    "| Part |         Cost | Note  |\n| ---- | -----------: | ----- |\n| Arch | $1.2 million | Steel |\n| Deck |          12% | –     |\n",
  );
});

test("a revision can neither split a table nor take its header", () => {
  const [header, first] = sentencesIn(TABLE);
  const revision = {
    changes: [{ id: header.id, sentences: [] }],
    additions: [{ after: first.id, blocks: [paragraph(sentence("An aside."))] }],
  };
  const revised = wellFormed(applyRevision(TABLE, revision, { open: undefined, mayAdd: true }));
  expect(markdownOf(revised)).toBe(`${markdownOf(TABLE)}\nAn aside.\n`);
});

test("an edit of a row pins only the cells that it changes, and one that names nothing is refused", () => {
  const row = sentencesIn(TABLE)[1];
  const edited = applyEdits(TABLE, [{ sentence: row.id, text: "Arch | $1.3 million | Steel" }]);
  expect(leavesIn(edited).filter(({ pinned }) => pinned)).toMatchObject([
    { id: row.cells[1].id, text: "$1.3 million" },
  ]);
  expect(() => applyEdits(TABLE, [{ sentence: "s99", text: "x" }])).toThrow('no sentence "s99"');
});
