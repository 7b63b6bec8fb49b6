import { strFromU8, unzipSync } from "fflate";
import mammoth from "mammoth";
import { expect, test } from "vitest";
import { parseMarkdown } from "../../src/document/given/markdown.ts";
import { renderDocx } from "../../src/render/docx.ts";
import { renderFootnoted } from "../../src/render/markdown.ts";
import { barsOf } from "../../src/render/page/timeline.ts";
import { ARTICLE, HOSTILE, HOSTILE_ARTICLE, said } from "./samples.ts";

const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];
const partOf = (docx, name) => strFromU8(unzipSync(docx)[`word/${name}.xml`]);

test("Markdown has a footnote for each place, and labels in the text's language", () => {
  const markdown = renderFootnoted(ARTICLE, { language: "de" });
  expect(markdown).toContain("“It opened in 1932.”[^1] It was dear.†[^2] *Ungeprüft:* Sie ist lang.\n");
  expect(markdown).toContain("*† Analyse: ");
  expect(markdown).toContain("[^1]: bridge.md, line 3\n\n[^2]: <https://example.com/a>, line 3\n");
});

test("markup and addresses stay text in Markdown", () => {
  const nodes = nodesIn(parseMarkdown(renderFootnoted(HOSTILE_ARTICLE)));
  expect(nodes.map(({ type }) => type).filter((type) => !["text", "inlineCode"].includes(type))).toEqual([
    "root",
    "paragraph",
    "footnoteReference",
    "footnoteDefinition",
    "paragraph",
  ]);
  expect(nodes.map(({ value }) => value).join("")).toBe(`${HOSTILE}javascript:alert(1), ${HOSTILE}`);
});

test("Word gets real headings, lists, tables, footnotes, direction and language", async () => {
  const buffer = await renderDocx(ARTICLE, { language: "de" });
  const { value } = await mammoth.convertToHtml({ buffer });
  expect(value).toMatch(/<h1>The bridge<\/h1>.*Ungeprüft: Sie ist lang.*<h2>Upkeep<\/h2><ol><li>Scrape.*<thead>.*<ul>/);
  expect(value).toMatch(/<li id="footnote-2">.*<a href="https:\/\/example.com\/a">.*“It cost much.”/);
  expect(partOf(buffer, "document").match(/<w:bidi\/>/g)).toHaveLength(1);
  expect(partOf(buffer, "styles")).toContain('<w:lang w:val="de"');
});

test("markup stays text in Word, and what XML forbids is dropped", async () => {
  const buffer = await renderDocx(HOSTILE_ARTICLE);
  expect((await mammoth.extractRawText({ buffer })).value.trim()).toBe(HOSTILE);
  expect(partOf(buffer, "document") + partOf(buffer, "footnotes")).not.toMatch(/\p{Cc}|\uffff|<w:hyperlink/u);
});

test("the timeline stacks parallel turns, and leaves out a wait", () => {
  const turn = (role, start) => ({ role, startedAt: new Date(start).toISOString(), milliseconds: 100 });
  const { bars, waits } = barsOf([turn("researcher", 0), turn("researcher", 50), turn("writer", 3_600_000)]);
  expect(bars.map(({ start, lane }) => `${start} ${lane}`)).toEqual(["0 0", "50 1", "150 0"]);
  expect(waits).toEqual([150]);
});

test("an ampersand is escaped only where it would make an entity", () => {
  expect(renderFootnoted([{ kind: "paragraph", sentences: [said("R&D and &amp; and \\&x", { evidence: [] })] }])).toBe(
    "R&D and \\&amp; and \\\\\\&x\n",
  );
});
