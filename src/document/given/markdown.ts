import type { Root } from "mdast";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { checkNesting } from "../../sources/readers/limits.ts";

// One tilde means "about" far more often than it strikes text out.
const parser = unified()
  .use(remarkParse)
  .use(remarkFrontmatter, ["yaml", "toml"])
  .use(remarkGfm, { singleTilde: false });

const CONTAINER_MARKERS = /^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])){20,1000}/gm;

/** For a text that is edited in place, and so needs the offset of every word. Sources have a lighter parser. */
export function parseMarkdown(source: string): Root {
  // Before parsing, whose time grows with the square of the depth.
  for (const [markers] of source.matchAll(CONTAINER_MARKERS)) checkNesting(markers.match(/[-*+>.)]/g)?.length ?? 0);
  return parser.parse(source);
}
