import type { Heading, ListItem, Paragraph, PhrasingContent, RootContent, TableRow } from "mdast";
import { gfmFootnoteToMarkdown } from "mdast-util-gfm-footnote";
import { gfmTableToMarkdown } from "mdast-util-gfm-table";
import { type Options, toMarkdown } from "mdast-util-to-markdown";
import { labelsFor } from "../text/labels.ts";
import { oneLine } from "../text/lines.ts";
import type { Article } from "./article.ts";
import { layoutOf, legible, linkTo, type Piece, placeOf, type Section, type Span } from "./layout.ts";

/** What differs between the two kinds of Markdown. Whatever is given as text, the serializer escapes. */
interface Dialect {
  words(value: string): PhrasingContent[];
  marks(citations: number[]): PhrasingContent[];
}

const DEPTHS: Heading["depth"][] = [1, 2, 3, 4, 5, 6];

const text = (value: string): PhrasingContent => ({ type: "text", value });
const code = (value: string): PhrasingContent => ({ type: "inlineCode", value });
const paragraph = (children: PhrasingContent[]): Paragraph => ({ type: "paragraph", children });
const listItem = (children: PhrasingContent[]): ListItem => ({
  type: "listItem",
  spread: false,
  children: [paragraph(children)],
});

function blocksOf(sections: readonly Section[], { words, marks }: Dialect): RootContent[] {
  function span({ kind, text: value }: Span): PhrasingContent[] {
    if (kind === "code") return [code(legible(value))];
    return kind === "label" ? [{ type: "emphasis", children: words(legible(value)) }] : words(legible(value));
  }
  const prose = (pieces: readonly Piece[]): PhrasingContent[] =>
    pieces.flatMap(({ spans, citations }, at) => [
      ...(at > 0 ? [text(" ")] : []),
      ...spans.flatMap(span),
      ...(citations.length > 0 ? marks(citations) : []),
    ]);
  const row = (cells: readonly Piece[]): TableRow => ({
    type: "tableRow",
    children: cells.map((cell) => ({ type: "tableCell", children: prose([cell]) })),
  });

  function block(section: Section): RootContent | RootContent[] {
    switch (section.kind) {
      case "heading":
        return { type: "heading", depth: DEPTHS[section.level - 1] ?? 6, children: prose(section.pieces) };
      case "paragraph":
        return paragraph(prose(section.pieces));
      case "quotation":
        return { type: "blockquote", children: [paragraph(prose(section.pieces))] };
      case "list":
        return {
          type: "list",
          ordered: section.ordered,
          spread: false,
          children: section.items.map(prose).map(listItem),
        };
      case "table":
        return { type: "table", children: section.rows.map(row) };
      case "code": {
        const { caption, language } = section;
        const above = caption
          ? [paragraph([...prose([caption]), ...(caption.citations.length > 0 ? [text(":")] : [])])]
          : [];
        return [...above, { type: "code", lang: language, value: legible(section.code) }];
      }
    }
  }
  return sections.flatMap(block);
}

const serialized = (children: RootContent[], ...extensions: Options[]): string =>
  toMarkdown({ type: "root", children }, { bullet: "-", extensions: [gfmTableToMarkdown(), ...extensions] });

/** Renders the text with numbered citations, and their sources below it. */
export function renderMarkdown(article: Article, language = ""): string {
  const { sections, references } = layoutOf(article, language);
  const blocks = blocksOf(sections, {
    words: (value) => [text(value)],
    marks: (citations) => [text(" "), { type: "html", value: `[${citations.join(", ")}]` }],
  });
  if (references.length > 0) {
    const children = references.map((reference) => listItem([text(placeOf(reference))]));
    blocks.push(
      { type: "heading", depth: 2, children: [text(labelsFor(language).sources)] },
      { type: "list", ordered: true, spread: false, children },
    );
  }
  return serialized(blocks);
}

/** GitHub links a bare address whatever is escaped in it, but not one that is set as code. */
const ADDRESS = /((?:(?:https?|ftp):\/\/|www\.)[^\s<>]*[^\s<>.,;:!?)"”’]|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)/i;

const unlinked = (value: string): PhrasingContent[] =>
  value.split(ADDRESS).flatMap((part, at) => (at % 2 ? code(part) : part ? text(part) : []));

/** GitHub's strikethrough and mathematics. A price is left as it is. */
const GITHUB_MARKUP: Options = {
  unsafe: [
    { character: "~", inConstruct: "phrasing" },
    { character: "$", after: "[^\\d]", inConstruct: "phrasing" },
  ],
};

/** Renders the text with GitHub's footnotes, one for each place in a source. */
export function renderFootnoted(article: Article, language = ""): string {
  const { sections, references } = layoutOf(article, language);
  const blocks = blocksOf(sections, {
    words: unlinked,
    marks: (citations) => citations.map((number) => ({ type: "footnoteReference", identifier: `${number}` })),
  });
  const footnotes = references.map(({ source, location }, at): RootContent => {
    const url = linkTo(source);
    const name: PhrasingContent[] = url ? [{ type: "link", url, children: [text(url)] }] : unlinked(oneLine(source));
    const children = [paragraph([...name, ...unlinked(`, ${oneLine(location)}`)])];
    return { type: "footnoteDefinition", identifier: `${at + 1}`, children };
  });
  return serialized([...blocks, ...footnotes], gfmFootnoteToMarkdown(), GITHUB_MARKUP);
}

/** One line of text, with all that Markdown would take for markup escaped. */
export const escapedText = (value: string): string =>
  toMarkdown({ type: "paragraph", children: [{ type: "text", value: oneLine(value) }] }).trimEnd();
