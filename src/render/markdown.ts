import type { List, Paragraph, PhrasingContent, RootContent, TableRow } from "mdast";
import { gfmTableToMarkdown } from "mdast-util-gfm-table";
import { toMarkdown } from "mdast-util-to-markdown";
import { oneLine } from "../sources/passages.ts";
import type { Article, PublishedSentence } from "./article.ts";
import { labelsFor } from "./labels.ts";

const text = (value: string): PhrasingContent => ({ type: "text", value });
const label = (value: string): PhrasingContent => ({ type: "emphasis", children: [text(value)] });
const paragraph = (children: PhrasingContent[]): Paragraph => ({ type: "paragraph", children });

/** The only markup that a sentence may carry is `code`. The serializer escapes all the rest. */
const inline = (value: string): PhrasingContent[] =>
  value
    .split(/`([^`]+)`/)
    .flatMap((piece, at) => (at % 2 ? [{ type: "inlineCode", value: piece }] : piece ? [text(piece)] : []));

/** A quotation inside a quotation takes single marks. */
const inQuotationMarks = (value: string): string =>
  `“${value.replace(/(^|[\s([])["“]/g, "$1‘").replace(/["”]/g, "’")}”`;

const isExample = ({ verdict, by }: PublishedSentence): boolean => verdict === "unchecked" && by !== null;

/** Renders the text with numbered citations, and their sources below it. */
export function renderMarkdown(article: Article, tag = ""): string {
  const labels = labelsFor(tag);
  const references: string[] = [];
  function marks({ evidence }: PublishedSentence): PhrasingContent[] {
    const places = new Set(evidence.map(({ source, location }) => oneLine(`${source}, ${location}`)));
    const numbers = [...places].map((place) =>
      references.includes(place) ? references.indexOf(place) + 1 : references.push(place),
    );
    return numbers.length > 0
      ? [text(" "), { type: "html", value: `[${numbers.sort((a, b) => a - b).join(", ")}]` }]
      : [];
  }
  function prose(sentences: PublishedSentence[], markQuotations = true): PhrasingContent[] {
    return sentences.flatMap((sentence, at) => [
      ...(at > 0 ? [text(" ")] : []),
      ...(sentence.caveat && sentence.caveat !== sentences[at - 1]?.caveat
        ? [label(`${sentence.caveat}:`), text(" ")]
        : []),
      ...(sentence.verdict === "inference" ? [label(`${labels.analysis}:`), text(" ")] : []),
      ...(isExample(sentence) && !sentences.slice(at - 1, at).some(isExample)
        ? [label(`${labels.aboutExample}:`), text(" ")]
        : []),
      ...inline(sentence.quoted && markQuotations ? inQuotationMarks(sentence.text) : sentence.text),
      ...marks(sentence),
    ]);
  }

  const root: RootContent[] = [];
  for (const [at, { kind, sentences, language }] of article.entries()) {
    const [first] = sentences;
    const open = article[at - 1]?.kind === kind ? root.at(-1) : undefined;
    if (!first) continue;
    if (kind === "title" || kind === "heading") {
      root.push({ type: "heading", depth: kind === "title" ? 1 : 2, children: prose(sentences) });
    } else if (kind === "quotation" && sentences.every(({ quoted }) => quoted)) {
      root.push({ type: "blockquote", children: [paragraph(prose(sentences, false))] });
    } else if (kind === "item" || kind === "step") {
      const item = listItem(prose(sentences));
      if (open?.type === "list") open.children.push(item);
      else root.push({ type: "list", ordered: kind === "step", spread: false, children: [item] });
    } else if (kind === "row") {
      const cells = first.text
        .replace(/^\s*\||\|\s*$/g, "")
        .split("|")
        .map((cell) => inline(cell.trim()));
      cells.at(-1)?.push(...(first.caveat ? [text(" "), label(`(${first.caveat})`)] : []), ...marks(first));
      const row: TableRow = { type: "tableRow", children: cells.map((children) => ({ type: "tableCell", children })) };
      if (open?.type === "table") open.children.push(row);
      else root.push({ type: "table", children: [row] });
    } else if (kind === "code") {
      if (isExample(first)) root.push(paragraph([label(labels.example)]));
      else if (first.evidence.length > 0) root.push(paragraph([label(labels.from), ...marks(first), text(":")]));
      root.push({ type: "code", lang: language, value: first.text });
    } else {
      root.push(paragraph(prose(sentences)));
    }
  }
  if (references.length > 0) {
    const children = references.map((place) => listItem([text(place)]));
    root.push(
      { type: "heading", depth: 2, children: [text(labels.sources)] },
      { type: "list", ordered: true, spread: false, children },
    );
  }
  return toMarkdown({ type: "root", children: root }, { bullet: "-", extensions: [gfmTableToMarkdown()] });
}

const listItem = (children: PhrasingContent[]): List["children"][number] => ({
  type: "listItem",
  spread: false,
  children: [paragraph(children)],
});
