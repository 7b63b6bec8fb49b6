import { readSubject, statementsIn } from "../../src/document/given/given-text.ts";
import type { Statement } from "../../src/document/given/statements.ts";
import { type Addition, type StatementChange, trackStatements } from "../../src/office/word/tracked/tracker.ts";
import { plainText } from "../../src/sources/readers/plain.ts";

/** A replacement of a whole sentence or cell, as plain text without its citation marks. */
export interface WordChange {
  /** Empty for an insertion, which `follows` a sentence or cell, or fills the empty cell at `row` and `column`. */
  before: string;
  /** Empty for a deletion. A paragraph or a row goes with the last of its words. */
  after: string;
  comment?: string | undefined;
  /** The sentence or cell that an insertion comes after, as the file has it now. */
  follows?: string | undefined;
  /** An insertion is a paragraph or a list item of its own. After a heading it always is. */
  asParagraph?: boolean | undefined;
  /** An insertion is a new row of these cells, under the row that it `follows`. `after` is not used. */
  cells?: readonly string[] | undefined;
  /** For a cell: the text of its row's first cell. */
  row?: string | undefined;
  /** For a cell: the name of its column. */
  column?: string | undefined;
  /** Which of several equal sentences or cells is meant, from 0. By default, the first that no earlier change took. */
  occurrence?: number | undefined;
}

const isSame = (text: string, given: string | undefined): boolean => given === undefined || text === plainText(given);

/** A column's name may have its table's unit added. */
const isNamed = (name: string, given: string | undefined): boolean =>
  isSame(name, given) || name.startsWith(`${plainText(given ?? "")} (`);

function isInRow({ cell, text }: Statement, row: string | undefined): boolean {
  return row === undefined || (cell !== undefined && isSame(cell.row[0] ?? text, row));
}

/** The indexes of the statements that a change may be made at. */
function candidatesFor({ before, follows, row, column }: WordChange, statements: readonly Statement[]): number[] {
  const words = before || follows;
  function fits(statement: Statement): boolean {
    if (!isInRow(statement, row)) return false;
    if (!words) return row !== undefined && statement.position[1] === 0;
    return isSame(statement.text, words) && isNamed(statement.cell?.column ?? "", column);
  }
  return statements.flatMap((statement, at) => (fits(statement) ? at : []));
}

/** `earlier` are the statements before the one that the insertion is made at. */
function additionFor(change: WordChange, earlier: readonly Statement[]): Addition | undefined {
  const text = plainText(change.after);
  if (change.cells) return { as: "row", cells: change.cells };
  if (change.follows) return { as: change.asParagraph ? "paragraph" : "sentence", text };
  const header = earlier.findLast((each) => each.cell?.column === "" && isSame(each.text, change.column ?? ""));
  return header && { as: "cell", column: header.position[1], text };
}

/**
 * Gives a Word file with each change tracked, in as few words as possible, and with its comment. All else stays as it
 * was. `unplaced` are the changes whose words the file lacks, or holds where nothing can be tracked, as in a chart.
 * Throws an InputError if the bytes are no Word file.
 */
export async function trackChanges(
  bytes: Uint8Array,
  changes: readonly WordChange[],
  date?: string,
): Promise<{ bytes: Uint8Array; unplaced: WordChange[] }> {
  const subject = await readSubject("document.docx", bytes);
  const statements = statementsIn(subject);
  const placed = new Map<StatementChange, WordChange>();
  const taken = new Set<number>();
  for (const change of changes) {
    const { before, after, comment, occurrence } = change;
    const candidates = candidatesFor(change, statements);
    const meant = occurrence === undefined ? candidates : candidates.slice(occurrence, occurrence + 1);
    const at = meant.find((each) => !before || !taken.has(each));
    if (at === undefined) continue;
    if (before) {
      taken.add(at);
      placed.set({ at, wording: plainText(after), comment }, change);
      continue;
    }
    const addition = additionFor(change, statements.slice(0, at));
    if (addition) placed.set({ at, addition, comment }, change);
  }
  const tracked = await trackStatements(bytes, subject, [...placed.keys()], date);
  for (const change of tracked.unplaced) placed.delete(change);
  const made = new Set(placed.values());
  return { bytes: tracked.bytes, unplaced: changes.filter((change) => !made.has(change)) };
}
