import type { Note } from "../research/notes.ts";
import { contentWords, shareIn, stemOf, stemsOf, wordsOf } from "../text/words.ts";
import { type Figure, figuresIn, scalesIn, states, underUnitLines, withoutUnitLines } from "../verify/figures.ts";
import { identifiersIn } from "../verify/rules.ts";
import type { Verdict } from "../verify/verdicts.ts";

// The classifier finds a value anywhere in its premise. These tell one cell, or one entry of a list, from the next.

interface Cell {
  column: string;
  value: string;
}

interface Row {
  label: string;
  cells: Cell[];
  unitLine: string;
}

/** Takes apart a row as the readers word it: "Net revenue; 2022: 86,392; 2021: 79,474 (in millions)". */
function rowIn({ kind, text }: Note): Row | undefined {
  if (kind !== "row") return undefined;
  const [, own = text, unitLine = ""] = /^(.*) \(([^()]*\p{L}{3}[^()]*)\)$/u.exec(text) ?? [];
  const [first = "", ...rest] = own.split("; ");
  const cells = rest.flatMap((cell) => {
    const at = cell.lastIndexOf(": ");
    return at < 0 ? [] : { column: cell.slice(0, at), value: cell.slice(at + 2) };
  });
  return cells.length > 0 ? { label: first.replace(/^.*: /, ""), cells, unitLine } : undefined;
}

const scalesOver = ({ column }: Cell, { unitLine }: Row): number[] => scalesIn(`(${unitLine}) ${column}`);

function holds(claimed: Figure, cell: Cell, row: Row): boolean {
  const stated = figuresIn(cell.value).flatMap((figure) => underUnitLines(figure, scalesOver(cell, row)));
  return stated.some((figure) => states(figure, claimed));
}

const SCALE_WORDS = new Map([
  [1e3, "thousand"],
  [1e6, "million"],
  [1e9, "billion"],
]);

/** A cell's amount with its unit line's scale and unit. "Pounds" may be money or weight, so the word is kept. */
function amountIn(cell: Cell, row: Row, claimed: Figure): string {
  const { value } = cell;
  const scale = SCALE_WORDS.get(scalesOver(cell, row)[0] ?? 1);
  if (!scale || !/\d\)?$/.test(value)) return value;
  const sign = /dollar|\$/i.test(row.unitLine) ? "$" : (/\p{Sc}/u.exec(row.unitLine)?.[0] ?? "");
  const unit = sign ? "" : (/(?<=(?:thousand|million|billion)s of) [\p{L} ]+/iu.exec(row.unitLine)?.[0] ?? "");
  // The classifier can't tell that 1,300 thousand is 1.3 million, and code has just found that it is.
  const isRescaled = claimed.scale > 1 && !claimed.hedged && /^[\d,.]+$/.test(value);
  const ownScale = isRescaled && SCALE_WORDS.get(claimed.scale);
  const amount = ownScale ? `${(claimed.value / claimed.scale).toLocaleString("en")} ${ownScale}` : `${value} ${scale}`;
  return `${/\p{Sc}/u.test(value) ? "" : sign}${amount}${unit}`;
}

/** To the classifier, a sheet's 1200 contradicts a claim's 1,200. */
function groupedAsIn(claim: string, text: string): string {
  const grouped = new Map(
    figuresIn(claim).map((figure) => [figure.value, /\d{1,3}(?:,\d{3})+/.exec(figure.text)?.[0]]),
  );
  return text.replace(/(?<![\w.,-])\d{4,}(?![\w-]|,\d)/g, (digits) => {
    const spelled = grouped.get(Number(digits));
    return spelled?.replaceAll(",", "") === digits ? spelled : digits;
  });
}

/** A note as the classifier reads it best. A row becomes a sentence for each cell whose figure the claim has. */
export function asProse(note: Note, claim: string): string {
  const row = rowIn(note);
  if (!row) return note.text;
  if (scalesIn(note.text).length === 0) return groupedAsIn(claim, note.text);
  const figures = figuresIn(claim);
  const sentences = row.cells.flatMap((cell) => {
    const claimed = figures.find((figure) => holds(figure, cell, row));
    return claimed ? `${row.label} in ${cell.column} was ${amountIn(cell, row, claimed)}.` : [];
  });
  return sentences.join(" ") || note.text;
}

/** To the classifier, "720" under "£000" is not £720,000. So where code finds that the evidence has it, it is written out. */
export function withCellWrittenOut(claim: string, notes: readonly Note[]): string {
  const [, row = "", column = "", value = ""] = /^(.*; |)([^;]*): (\d[\d,.]*)$/.exec(claim) ?? [];
  const [sign] = /\p{Sc}/u.exec(column) ?? [];
  const [, amount] = figuresIn(value).flatMap((figure) => underUnitLines(figure, scalesIn(column)));
  if (!sign || !amount) return claim;
  const stated = notes.flatMap(({ text }) => figuresIn(text)).find((figure) => states(figure, amount));
  return stated ? `${row}${withoutUnitLines(column) || "Amount"}: ${sign}${stated.text}` : claim;
}

const stemsIn = (text: string): string[] => wordsOf(text).map(stemOf);

/** Whether some words name one column and not another. Only what differs between their headers counts: "Loaves" in "2024 Loaves". */
function prefers(words: string, cell: Cell, other: Cell): boolean {
  const said = stemsIn(words);
  const names = (one: Cell, rival: Cell): boolean => {
    const own = stemsIn(one.column).filter((stem) => !stemsIn(rival.column).includes(stem));
    return own.length > 0 && own.every((stem) => said.includes(stem));
  };
  return names(cell, other) && !names(other, cell);
}

/** A figure that the claim gives to one column, and that the row has in another. */
function fromTheNextColumn(claim: string, note: Note, notes: readonly Note[]): string | undefined {
  const row = rowIn(note);
  if (!row) return undefined;
  const namesTheRow = shareIn(stemsOf(row.label), stemsOf(claim)) >= 0.5;
  const figures = figuresIn(claim);
  const stated = figuresIn([...new Set(notes.map(({ passage }) => passage))].join("\n"));
  const likeness = ({ column }: Cell): number => shareIn(stemsOf(claim), stemsOf(column));

  for (const figure of figures) {
    // A claim that names no row speaks of this one only if nothing else has its figure.
    if (!namesTheRow && stated.filter((each) => states(each, figure)).length > 1) continue;
    const holders = row.cells.filter((cell) => holds(figure, cell, row));
    // The word after a figure says what it counts, even where the claim names both columns.
    const counted = /^ \p{L}+/u.exec(claim.split(figure.text)[1] ?? "")?.[0] ?? "";
    const isMeant = (cell: Cell): boolean => {
      const isClaimedToo = figures.some((each) => holds(each, cell, row));
      const words = isClaimedToo ? contentWords(counted).join() : claim;
      return holders.every((holder) => prefers(words, cell, holder));
    };
    const [given] = holders;
    const [meant] = row.cells.filter(isMeant).sort((a, b) => likeness(b) - likeness(a));
    if (given && meant)
      return `The source has ${meant.value} under ${meant.column}. ${given.value} stands under ${given.column}.`;
  }
  return undefined;
}

/** A link or a part number that belongs to another entry of a list than the one that the claim is about. */
function fromTheNextEntry(claim: string, note: Note): string | undefined {
  const entries = note.passage.split(/\n| (?=\[\d+\] \p{Lu})/u);
  for (const identifier of identifiersIn(claim)) {
    const about = stemsOf(claim.replace(identifier, ""));
    const likeness = (entry: string): number =>
      shareIn(about, stemsOf(identifiersIn(entry).reduce((rest, own) => rest.replace(own, ""), entry)));
    const holders = entries.filter((entry) =>
      entry.includes(identifier.replace(/^https?:\/\/(?:dx\.)?doi\.org\//, "")),
    );
    const best = Math.max(...entries.map(likeness));
    if (holders.length > 0 && holders.every((entry) => likeness(entry) < best / 2))
      return `${identifier} belongs to another entry: “${holders[0]?.slice(0, 160)}”`;
  }
  return undefined;
}

/** Fails a claim that takes its value from a neighbour. */
export function neighboursValue(claim: string, notes: readonly Note[]): Verdict | undefined {
  for (const note of notes) {
    const column = fromTheNextColumn(claim, note, notes);
    const reason = column ?? fromTheNextEntry(claim, note);
    if (reason) return { verdict: column ? "contradicted" : "unsupported", reason, by: "local", found: [note] };
  }
  return undefined;
}
