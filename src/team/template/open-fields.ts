import type { TeamState } from "../../../graphs/state.ts";
import { isEmptyCell } from "../../document/draft.ts";
import {
  EMPTY_BOX,
  END,
  fieldOfColumn,
  fieldsIn,
  hasTick,
  isBlankLine,
  isLabel,
  isLineOfBoxes,
  LEFT_OPEN,
  openFieldTexts,
  PARAGRAPH_NUMBER,
} from "../../document/template/parts.ts";
import { blockText, type Filling, inTemplateOrder, placeBlocks, withWording } from "../../document/template/placing.ts";
import { type Article, byCode, type PublishedSentence, publishedLeaves, publishedRow } from "../../render/article.ts";
import type { Gap } from "../../result.ts";
import { partsToFill } from "./fit.ts";

type Published = Article[number];

const openField = (text: string): PublishedSentence => ({ ...byCode(text), reason: LEFT_OPEN });

/** What may stand for a sentence that was cut. Its other words have no verdict, so only labels and fields come back. */
function reopened(wording: string): PublishedSentence[] {
  if (isBlankLine(wording) || isLineOfBoxes(wording)) return [openField(wording)];
  const fields = fieldsIn(wording).map(([field]) => field);
  return fields.length > 0 ? [openField(fields.join(" "))] : [];
}

function withOpenCells([names = [], ...given]: string[][], [header, ...rows]: readonly Published[]): Published[] {
  const blank = (texts: string[]): Published => ({
    kind: "row",
    sentences: [publishedRow(undefined, texts.map(byCode))],
  });
  const labels = given.map(([label = ""]) => label).filter((label) => label && isLabel(label));
  const firstCells = labels.length > 0 ? labels : [""];
  const unfilled = firstCells.map((label) => blank(names.map((_, column) => (column === 0 ? label : ""))));
  const opened = (rows.length > 0 ? rows : unfilled).map((block) => ({
    ...block,
    sentences: block.sentences.map(({ id, cells = [] }) =>
      publishedRow(
        id,
        cells.map((cell, at) => (isEmptyCell(cell) ? { ...cell, ...openField(fieldOfColumn(names[at] ?? "")) } : cell)),
      ),
    ),
  }));
  return [header ?? { ...blank(names), opens: true }, ...opened];
}

function completed({ part, own, after }: Filling<Published>, hasTextAbove: boolean): Published[] {
  switch (part.kind) {
    case "heading":
      return own;
    case "guidance":
      return own.length > 0 ? own : [{ kind: "paragraph", sentences: [openField(part.text)] }];
    case "table":
      // "No action was agreed" stands in for the table.
      return own.length === 0 && (after.length > 0 || hasTextAbove) ? [] : withOpenCells(part.rows, own);
    case "wording": {
      const sentences = withWording(part.text, own[0]?.sentences ?? [], reopened);
      return sentences.length > 0 ? [{ kind: "paragraph", sentences }] : [];
    }
  }
}

/** Counts 2.1, 2.2 through each section again, since a paragraph or its first sentence may have been cut. */
function renumbered(article: Article): Article {
  let section: string | undefined;
  let count = 0;
  return article.map((block) => {
    const [first, ...rest] = block.sentences;
    if (block.kind === "heading" && block.outlined) [section, count] = [/^\d+\b/.exec(blockText(block))?.[0], 0];
    const [typed = "", own] = PARAGRAPH_NUMBER.exec(first?.text ?? "") ?? [];
    if (!first || block.kind !== "paragraph" || !(block.place?.numbered || (own && own === section))) return block;
    section ??= own;
    if (section === undefined || (own && own !== section)) return block;
    count += 1;
    const number = `${section}.${count} `;
    const moved = (offset: number): number => (offset === 0 && typed ? 0 : offset + number.length - typed.length);
    const emphasis = first.emphasis?.map((each) => ({ ...each, start: moved(each.start), end: moved(each.end) }));
    return { ...block, sentences: [{ ...first, text: number + first.text.slice(typed.length), emphasis }, ...rest] };
  });
}

/** A published text with each block's place in the template, and each field that it doesn't fill in left open. */
export function withOpenFields(article: Article, state: TeamState): Article {
  const parts = partsToFill(state);
  if (parts.length === 0 || article.length === 0) return article;
  // What code prints after the text has no ids.
  const end = article.findLastIndex(({ sentences }) => sentences.some(({ id }) => id)) + 1;
  const { opening, fillings } = placeBlocks(parts, article.slice(0, end));
  const isTyped = article.some(({ asTyped }) => asTyped);
  const all = fillings.map((filling, at) => ({
    ...filling,
    own: isTyped ? filling.own : completed(filling, Boolean(fillings[at - 1]?.after.length)),
  }));
  const closing = article.slice(end).map((block): Published => ({ ...block, place: { part: END, follows: true } }));
  return [...renumbered(inTemplateOrder(opening, all)), ...closing];
}

/** A gap for each paragraph or column with a field that is still open. */
export function gapsOfOpenFields(article: Article, state: TeamState): Gap[] {
  const fields = openFieldTexts(partsToFill(state));
  const isOpen = (text: string): boolean =>
    fields.some((field) => text.includes(field)) ||
    (Boolean(state.pattern?.parts.length) && text.includes(EMPTY_BOX) && !hasTick(text));
  const gaps: Gap[] = [];
  let under = "";
  for (const block of article) {
    const open = publishedLeaves([block]).filter(({ text }) => isOpen(text));
    gaps.push(...open.map(({ text }) => ({ question: `What goes in "${text}"${under}?` })));
    if (block.kind === "heading") under = ` under "${blockText(block)}"`;
  }
  return gaps;
}
