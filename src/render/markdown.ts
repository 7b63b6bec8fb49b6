import type { Heading, ListItem, Paragraph, Parent, PhrasingContent, RootContent, TableRow, Text } from "mdast";
import { gfmFootnoteToMarkdown } from "mdast-util-gfm-footnote";
import { gfmTableToMarkdown } from "mdast-util-gfm-table";
import { type Options, toMarkdown } from "mdast-util-to-markdown";
import { labelsFor } from "../text/labels.ts";
import { oneLine } from "../text/lines.ts";
import type { Article, PublishedSentence, Setting } from "./article.ts";
import { layoutOf, legible, type Piece, type Section, type Span } from "./layout.ts";
import type { CitedDocument, Reference } from "./references.ts";
import { documentText, linkTo, referenceText } from "./references.ts";

/** A sentence's own words, which the serializer puts between two control characters. No text has any of its own. */
interface OwnWords extends Parent {
  type: "ownWords";
  children: PhrasingContent[];
}

declare module "mdast" {
  interface PhrasingContentMap {
    ownWords: OwnWords;
  }
  interface RootContentMap {
    ownWords: OwnWords;
  }
}

const OPENS = "\u0002";
const CLOSES = "\u0003";
const withoutBounds = (value: string): string => value.replaceAll(OPENS, "").replaceAll(CLOSES, "");

const BOUNDS: Options = {
  handlers: {
    // "R&D" is no entity, and a reader of the plain text would see the backslash.
    text: ({ value }: Text, _, state, info) =>
      state.safe(value, info).replace(/(?<!\\)\\&(?=[A-Za-z]+(?![\w;]))/g, "&"),
    ownWords: (node: OwnWords, _, state, info) => `${OPENS}${state.containerPhrasing(node, info)}${CLOSES}`,
  },
};

/** What differs between the two kinds of Markdown. Whatever is given as text, the serializer escapes. */
interface Dialect {
  words(value: string): PhrasingContent[];
  mark(citation: number): PhrasingContent[];
}

export interface Markdown {
  text: string;
  /** Where each sentence and cell stands in it, without its labels and its mark. */
  offsets: Map<PublishedSentence, { start: number; end: number }>;
}

/** One long cell would otherwise pad every row of its table to its own length. */
const WIDEST_PADDING = 120;

const DEPTHS: Heading["depth"][] = [1, 2, 3, 4, 5, 6];

const text = (value: string): PhrasingContent => ({ type: "text", value });
const code = (value: string): PhrasingContent => ({ type: "inlineCode", value });
const paragraph = (children: PhrasingContent[]): Paragraph => ({ type: "paragraph", children });

/** Every second part is set as code. */
const textAndCode = (parts: string[]): PhrasingContent[] =>
  parts.flatMap((part, at) => {
    if (at % 2 === 1) return code(part);
    return part ? text(part) : [];
  });

function emphasisType({ kind, strong }: Span): "strong" | "emphasis" | undefined {
  if (strong) return "strong";
  return strong === false || kind === "label" ? "emphasis" : undefined;
}

/** `check` finds the working of a reference after this dash. */
const workingOf = ({ working }: Reference): PhrasingContent[] =>
  working ? textAndCode(legible(` — ${working}`).split("`")) : [];

/** The blocks, and the sentence that each pair of bounds in them belongs to. */
function blocksOf(
  sections: readonly Section[],
  { words, mark }: Dialect,
): { blocks: RootContent[]; bounded: PublishedSentence[] } {
  const bounded: PublishedSentence[] = [];

  /** Neighbours with the same emphasis share one pair of asterisks. */
  function phrasing(spans: readonly Span[]): PhrasingContent[] {
    const nodes: PhrasingContent[] = [];
    for (const span of spans) {
      const { kind, text: value, italic } = span;
      const own = kind === "code" ? [code(legible(value))] : words(legible(value));
      const children: PhrasingContent[] = italic ? [{ type: "emphasis", children: own }] : own;
      const type = emphasisType(span);
      const last = nodes.at(-1);
      if (!type) nodes.push(...children);
      else if (last?.type === type && "children" in last) last.children.push(...children);
      else nodes.push({ type, children });
    }
    return nodes;
  }
  function piece({ sentence, before, own, after, citation }: Piece): PhrasingContent[] {
    if (own.length === 0 && before.length > 0) return phrasing(before);
    bounded.push(sentence);
    const marks = citation === null ? [] : mark(citation);
    return [...phrasing(before), { type: "ownWords", children: phrasing(own) }, ...phrasing(after), ...marks];
  }
  const prose = (pieces: readonly Piece[]): PhrasingContent[] =>
    pieces.flatMap((each, at) => [...(at > 0 ? [text(" ")] : []), ...piece(each)]);
  const row = (cells: readonly Piece[]): TableRow => ({
    type: "tableRow",
    children: cells.map((cell) => ({ type: "tableCell", children: piece(cell) })),
  });

  function block(section: Section): ListItem["children"] {
    switch (section.kind) {
      case "heading":
        return [{ type: "heading", depth: DEPTHS[section.level - 1] ?? 6, children: prose(section.pieces) }];
      case "paragraph":
        return [paragraph(prose(section.pieces))];
      case "quotation":
        return [{ type: "blockquote", children: [paragraph(prose(section.pieces))] }];
      case "list": {
        // Only a list that starts at 1 can follow its item's line without an empty one.
        const isLoose = (inside: Section[]): boolean => inside.some((each) => each.kind !== "list" || each.start !== 1);
        const children = section.items.map(
          ({ pieces, inside }): ListItem => ({
            type: "listItem",
            spread: isLoose(inside),
            children: [paragraph(prose(pieces)), ...inside.flatMap(block)],
          }),
        );
        const { ordered, start } = section;
        return [{ type: "list", ordered, start, spread: children.some(({ spread }) => spread), children }];
      }
      case "table": {
        const align = section.figures.map((isFigure) => (isFigure ? "right" : null));
        return [{ type: "table", align, children: section.rows.map(row) }];
      }
      case "chart":
        return [];
      case "code": {
        const { caption, language, sentence } = section;
        const marks = caption?.citation ? [...mark(caption.citation), text(":")] : [];
        const above = caption ? [paragraph([...phrasing(caption.before), ...marks])] : [];
        bounded.push(sentence);
        return [...above, { type: "code", lang: language, value: `${OPENS}${legible(sentence.text)}${CLOSES}` }];
      }
    }
  }
  return { blocks: sections.flatMap(block), bounded };
}

function serialized(
  children: RootContent[],
  bounded: readonly PublishedSentence[],
  ...extensions: Options[]
): Markdown {
  const table = gfmTableToMarkdown({ stringLength: (value) => Math.min(withoutBounds(value).length, WIDEST_PADDING) });
  const raw = toMarkdown({ type: "root", children }, { bullet: "-", extensions: [table, BOUNDS, ...extensions] });
  const offsets: Markdown["offsets"] = new Map();
  let from = 0;
  for (const [at, sentence] of bounded.entries()) {
    const opens = raw.indexOf(OPENS, from);
    from = raw.indexOf(CLOSES, opens);
    // A row that was checked whole has a pair of bounds in each cell.
    offsets.set(sentence, { start: offsets.get(sentence)?.start ?? opens - 2 * at, end: from - 2 * at - 1 });
  }
  return { text: withoutBounds(raw), offsets };
}

/** Markdown has a chart's table, and lists no source that only the chart's title cites. */
const withoutCharts = (article: Article): Article => article.filter(({ kind }) => kind !== "chart");

/** Renders the text with numbered citations, and their sources below it. */
export function renderMarkdown(article: Article, setting: Setting = {}): Markdown {
  const { sections, references } = layoutOf(withoutCharts(article), setting);
  const { blocks, bounded } = blocksOf(sections, {
    words: (value) => [text(value)],
    mark: (citation) => [text(" "), { type: "html", value: `[${citation}]` }],
  });
  const children = references.list.map(
    (reference): ListItem => ({
      type: "listItem",
      spread: false,
      children: [paragraph([text(referenceText(reference)), ...workingOf(reference)])],
    }),
  );
  if (children.length > 0) {
    blocks.push(
      { type: "heading", depth: 2, children: [text(labelsFor(setting.language).sources)] },
      { type: "list", ordered: true, spread: false, children },
    );
  }
  return serialized(blocks, bounded);
}

/** GitHub links a bare address whatever is escaped in it, but not one that is set as code. */
const ADDRESS = /((?:(?:https?|ftp):\/\/|www\.)[^\s<>]*[^\s<>.,;:!?)"”’]|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)/i;

const unlinked = (value: string): PhrasingContent[] => textAndCode(value.split(ADDRESS));

/** GitHub's strikethrough and mathematics. A price is left as it is. */
const GITHUB_MARKUP: Options = {
  unsafe: [
    { character: "~", inConstruct: "phrasing" },
    { character: "$", after: "[^\\d]", inConstruct: "phrasing" },
  ],
};

function linked(document: CitedDocument): PhrasingContent[] {
  const { source, about, places } = document;
  const url = linkTo(source);
  if (!url) return unlinked(documentText(document));
  return [...unlinked(about && `${about}, `), { type: "link", url, children: [text(url)] }, ...unlinked(`, ${places}`)];
}

/** Renders the text with GitHub's footnotes. */
export function renderFootnoted(article: Article, setting: Setting = {}): string {
  const { sections, references } = layoutOf(withoutCharts(article), setting);
  const { blocks, bounded } = blocksOf(sections, {
    words: unlinked,
    mark: (citation) => [{ type: "footnoteReference", identifier: `${citation}` }],
  });
  const footnotes = references.list.map((reference, at): RootContent => {
    const line = reference.documents.flatMap((document, nth) => [
      ...(nth > 0 ? [text(". ")] : []),
      ...linked(document),
    ]);
    return {
      type: "footnoteDefinition",
      identifier: `${at + 1}`,
      children: [paragraph([...line, ...workingOf(reference)])],
    };
  });
  return serialized([...blocks, ...footnotes], bounded, gfmFootnoteToMarkdown(), GITHUB_MARKUP).text;
}

/** One line of text, with all that Markdown would take for markup escaped. */
export const escapedText = (value: string): string =>
  toMarkdown({ type: "paragraph", children: [{ type: "text", value: oneLine(value) }] }).trimEnd();
