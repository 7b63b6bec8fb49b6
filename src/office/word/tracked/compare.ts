import { diffArrays } from "diff";
import { readSubject, statementsIn } from "../../../document/given/given-text.ts";
import type { Statement } from "../../../document/given/statements.ts";
import type { WordChange } from "./index.ts";

/** One sentence, or the cells of one row. */
type Item = [Statement, ...Statement[]];

async function itemsIn(bytes: Uint8Array): Promise<Item[]> {
  const items: Item[] = [];
  for (const statement of statementsIn(await readSubject("document.docx", bytes))) {
    const last = items.at(-1);
    if (statement.cell && last?.[0].position[0] === statement.position[0]) last.push(statement);
    else items.push([statement]);
  }
  return items;
}

const shapeOf = (item: Item): string => item.map(({ kind, cell, position }) => (cell ? position[1] : kind)).join();
const wordsOf = (item: Item): string => item.map(({ text }) => text).join("\n");

function cellsOf(row: Item): string[] {
  const cells: string[] = [];
  for (const { position, text } of row) cells[position[1]] = text;
  return Array.from(cells, (text) => text ?? "");
}

/** The changes that turn one Word file's text into another's. `isWhole` is false if some addition has no place to go. */
export async function changesToReach(
  earlier: Uint8Array,
  later: Uint8Array,
): Promise<{ changes: WordChange[]; isWhole: boolean }> {
  const [before, after] = [await itemsIn(earlier), await itemsIn(later)];
  const statements = before.flat();
  const occurrenceOf = (statement: Statement): number =>
    statements.filter(({ text }) => text === statement.text).indexOf(statement);
  const changes: WordChange[] = [];
  let [anchor, isWhole]: [Item | undefined, boolean] = [undefined, true];

  function reword(item: Item, now?: Item): void {
    for (const [at, statement] of item.entries()) {
      const text = now?.[at]?.text ?? "";
      if (text !== statement.text)
        changes.push({ before: statement.text, after: text, occurrence: occurrenceOf(statement) });
    }
    anchor = item;
  }

  function add(item: Item): void {
    const [own, last] = [item[0], anchor?.at(-1)];
    if (!last || Boolean(own.cell) !== Boolean(last.cell)) {
      isWhole = false;
      return;
    }
    const asParagraph = after[after.indexOf(item) - 1]?.[0].position[0] !== own.position[0];
    const place = { before: "", after: own.text, follows: last.text, occurrence: occurrenceOf(last) };
    changes.push(own.cell ? { ...place, cells: cellsOf(item) } : { ...place, asParagraph });
  }

  let removed: Item[] = [];
  const dropUpTo = (count: number): void => {
    for (const item of removed.splice(0, count)) reword(item);
  };
  const parts = diffArrays(before.map(wordsOf), after.map(wordsOf));
  const [olds, news] = [[...before], [...after]];
  for (const { added, removed: isRemoved, count } of parts) {
    if (isRemoved) removed = olds.splice(0, count);
    else if (added) {
      for (const item of news.splice(0, count)) {
        const at = removed.findIndex((old) => shapeOf(old) === shapeOf(item));
        dropUpTo(Math.max(at, 0));
        const old = at < 0 ? undefined : removed.shift();
        if (old) reword(old, item);
        else add(item);
      }
    } else {
      dropUpTo(removed.length);
      news.splice(0, count);
      anchor = olds.splice(0, count).at(-1);
    }
  }
  dropUpTo(removed.length);
  return { changes, isWhole };
}
