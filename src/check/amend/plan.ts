import { evenText } from "../../document/stretches.ts";
import type { StatementChange } from "../../office/word/tracked/tracker.ts";
import type { Pair } from "../../text/line-up.ts";
import { splitSentences } from "../../text/sentences.ts";
import { blockText, type GivenBlock, refusal, type ShownBlock } from "./blocks.ts";
import { isReworded, pairUp } from "./pairs.ts";

/** What became of a sentence or cell of the original, or what was added at it. One that stayed has no change. */
export interface Amendment extends Omit<StatementChange, "comment"> {
  /** The words that stand there now. In order, these make up the whole text. */
  text: string;
}

type Statements = GivenBlock["statements"];
type BlockPair = Pair<GivenBlock, ShownBlock>;

export const isChange = ({ wording, addition }: Amendment): boolean => wording !== undefined || addition !== undefined;

const reworded = ({ at, text: old }: Statements[number], text: string): Amendment =>
  evenText(old) === evenText(text) ? { at, text: old } : { at, text, wording: text };

/** `texts` are those of one paragraph, or of the several that it was split into. */
function sentencePairs(
  statements: Statements,
  texts: readonly string[],
): Pair<Statements[number], { text: string; block: number }>[] {
  const sentences = texts.flatMap((whole, block) => splitSentences(whole).map(({ text }) => ({ text, block })));
  return pairUp(statements, sentences, (each) => ({ shape: "", text: evenText(each.text) }));
}

function sentenceAmendments(statements: Statements, texts: readonly string[]): Amendment[] {
  const amendments: Amendment[] = [];
  let anchor: { at: number; block: number } | undefined;
  // New sentences at a paragraph's start have none to follow, so they go into the first that stays.
  let opening = "";
  for (const { old, now } of sentencePairs(statements, texts)) {
    if (old && now) {
      if (anchor && anchor.block !== now.block) amendments.push({ at: old.at, text: "", addition: { as: "break" } });
      amendments.push(reworded(old, `${opening}${now.text}`));
      [anchor, opening] = [{ at: old.at, block: now.block }, ""];
    } else if (old) amendments.push(reworded(old, ""));
    else if (now && anchor?.block === now.block)
      amendments.push({ at: anchor.at, text: now.text, addition: { as: "sentence", text: now.text } });
    else opening += `${now?.text} `;
  }
  return amendments;
}

function cellAmendments({ statements, texts }: GivenBlock, row: ShownBlock): Amendment[] {
  return row.texts.flatMap((text, column): Amendment | [] => {
    const own = statements.find((each) => each.column === column);
    if (own) return reworded(own, text);
    if (text === (texts[column] ?? "").trim()) return [];
    return { at: statements[0]?.at ?? 0, text, addition: { as: "cell", column, text } };
  });
}

function changedBlock(old: GivenBlock, now: ShownBlock): Amendment[] {
  if (old.kind !== "row" && now.texts.length > 1) return sentenceAmendments(old.statements, now.texts);
  const [first] = old.statements;
  const [text = ""] = now.texts;
  if (old.kind === "row") {
    if (now.texts.length < old.texts.length || now.texts.slice(old.texts.length).some(Boolean))
      throw refusal(blockText(now), "a table's columns can't be changed here");
    return cellAmendments(old, now);
  }
  if (evenText(text) === evenText(blockText(old))) return old.statements.map((each) => reworded(each, each.text));
  const isOnePiece = ["title", "heading", "code"].includes(old.kind) && old.statements.length === 1;
  return first && isOnePiece ? [reworded(first, text)] : sentenceAmendments(old.statements, [text]);
}

const isKept = ({ old, now }: BlockPair): boolean => old !== undefined && now !== undefined;

function addedRow(row: ShownBlock, earlier: readonly BlockPair[]): Amendment {
  const above = earlier.findLast(({ old, now }) => now && (old || now.kind !== "row"))?.old;
  if (above?.kind !== "row" || above.texts.length !== row.texts.length)
    throw refusal(blockText(row), "a row can only be added under a row of the same table");
  return { at: above.statements[0]?.at ?? 0, text: blockText(row), addition: { as: "row", cells: row.texts } };
}

/** The nearest block of the original that is of the same kind, whose look a new one takes. */
function modelFor(block: ShownBlock, pairs: readonly BlockPair[], index: number): GivenBlock | undefined {
  const isAlike = ({ old }: BlockPair): boolean =>
    old?.kind === block.kind && old.depth === block.depth && (old.kind !== "heading" || old.level === block.level);
  const before = pairs.slice(0, index).findLastIndex(isAlike);
  const after = pairs.slice(index).findIndex(isAlike);
  const isBeforeNearer = before >= 0 && (after < 0 || index - before <= after);
  return pairs[isBeforeNearer ? before : index + after]?.old;
}

function addedBlock(block: ShownBlock, pairs: readonly BlockPair[], index: number): Amendment {
  if (block.kind === "row") return addedRow(block, pairs.slice(0, index));
  const text = blockText(block);
  const model = modelFor(block, pairs, index);
  const like = model?.kind === block.kind ? model.statements[0]?.at : undefined;
  if (block.kind === "code" || (like === undefined && block.kind !== "paragraph"))
    throw refusal(text, "it has no other line of this kind, whose look this one could take");
  const previous = pairs.slice(0, index).findLast(isKept)?.old?.statements.at(-1);
  const anchor = previous ?? pairs.slice(index).find(isKept)?.old?.statements[0];
  if (!anchor) throw refusal(text, "nothing of it would be left");
  return { at: anchor.at, text, addition: { as: "block", text, like, side: previous ? "after" : "before" } };
}

/** Whether a new block on one side of a paragraph holds sentences of that paragraph, reworded or not. */
function isSplitOff(block: ShownBlock | undefined, side: "before" | "after", { old, now }: BlockPair): boolean {
  if (!old || !now || block?.kind !== now.kind || block.depth !== now.depth) return false;
  if (!["paragraph", "item", "step"].includes(block.kind)) return false;
  const texts = side === "before" ? [...block.texts, ...now.texts] : [...now.texts, ...block.texts];
  const kept = sentencePairs(old.statements, texts).filter((pair) => pair.old && pair.now);
  const own = kept.filter((pair) => pair.now?.block === (side === "before" ? 0 : texts.length - 1));
  const isEachKept = new Set(kept.map((pair) => pair.now?.block)).size === texts.length;
  return isEachKept && own.some((pair) => isReworded(pair.old?.text ?? "", pair.now?.text ?? ""));
}

/** Gives a paragraph that was split the texts of all its parts, so that its sentences stay where they are in the file. */
function withSplitsJoined(pairs: readonly BlockPair[]): BlockPair[] {
  const joined: BlockPair[] = [];
  const addedIn = (pair: BlockPair | undefined): ShownBlock | undefined => (pair?.old ? undefined : pair?.now);
  for (const pair of pairs) {
    const { old, now } = pair;
    const last = joined.at(-1);
    if (last?.now && isSplitOff(addedIn(pair), "after", last)) {
      last.now = { ...last.now, texts: [...last.now.texts, ...(now?.texts ?? [])] };
      continue;
    }
    const own = { old, now };
    while (own.now && isSplitOff(addedIn(joined.at(-1)), "before", own))
      own.now = { ...own.now, texts: [...(joined.pop()?.now?.texts ?? []), ...own.now.texts] };
    joined.push(own);
  }
  return joined;
}

/** The editor shows an item no deeper than the list above it allows. */
function isMoved({ old, now }: BlockPair, above: ShownBlock | undefined): boolean {
  if (!old || !now || old.kind !== now.kind) return false;
  if (old.kind === "heading") return old.level !== undefined && Math.min(old.level, 6) !== (now.level ?? 2);
  if (old.kind !== "item" && old.kind !== "step") return false;
  const isBelowItem = above?.kind === "item" || above?.kind === "step";
  const deepest = (above?.depth ?? 0) + Number(isBelowItem);
  return now.depth !== old.depth && now.depth !== Math.min(old.depth, deepest, 4);
}

/** What turns a document's blocks into those that were typed. Plain text has no headings but by their looks, which typing changes. */
export function planAmendments(
  given: readonly GivenBlock[],
  typed: readonly ShownBlock[],
  isPlainText: boolean,
): Amendment[] {
  const shapeOf = ({ kind }: ShownBlock): string =>
    isPlainText && (kind === "title" || kind === "heading") ? "paragraph" : kind;
  const pairs = withSplitsJoined(
    pairUp(given, typed, (block) => ({ shape: shapeOf(block), text: evenText(blockText(block)) })),
  );
  let above: ShownBlock | undefined;
  return pairs.flatMap((pair, index) => {
    const { old, now } = pair;
    if (!now) return old?.statements.map((each) => reworded(each, "")) ?? [];
    if (isMoved(pair, above)) throw refusal(blockText(now), "only words can be changed here, and not a line's level");
    above = now;
    return old ? changedBlock(old, now) : addedBlock(now, pairs, index);
  });
}
