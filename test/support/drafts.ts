import fc from "fast-check";
import { isProse, rowOf } from "../../src/document/draft.ts";
import { wellFormed } from "../../src/document/shape.ts";
import { uncheckedArticle } from "../../src/render/article.ts";
import { outputOf } from "../../src/render/output.ts";

export const SEEDED = { seed: 16, numRuns: 300 };

export const published = (blocks) => outputOf(uncheckedArticle(blocks)).final_output;

function blockOf({ kind, depth, sentences }) {
  if (kind === "header") return { kind: "row", depth, opens: true, sentences: [rowOf(sentences)] };
  if (kind === "row") return { kind, depth, sentences: [rowOf(sentences)] };
  if (isProse({ kind })) return { kind, depth, sentences };
  const [first] = sentences;
  if (kind === "heading") return { kind, level: 2 + Math.max(depth, 0), sentences: [first] };
  const { emphasis: _, ...code } = first;
  return { kind, depth, sentences: [code] };
}

/** Well-formed drafts with blocks of any kind at any depth, made of the given sentences. */
export function anyDraftOf(anySentence) {
  const anyBlock = fc.record({
    kind: fc.constantFrom("heading", "paragraph", "item", "step", "header", "row", "row", "code"),
    depth: fc.integer({ min: -1, max: 6 }),
    sentences: fc.array(anySentence, { minLength: 1, maxLength: 4 }),
  });
  return fc.array(anyBlock, { maxLength: 14 }).map((blocks) => wellFormed(blocks.map(blockOf)));
}
