import type { Note } from "../research/notes.ts";
import { shareIn, stemsOf, wordsOf } from "../text/words.ts";
import { figuresIn, scalesIn, states, underUnitLines } from "../verify/figures.ts";
import { identifiersIn } from "../verify/rules.ts";
import type { Verdict } from "../verify/verdicts.ts";

// The classifier finds a value anywhere in its premise. These tell one cell, or one entry of a list, from the next.

interface Row {
  label: string;
  cells: { column: string; value: string }[];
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

function holds(claim: string, { column, value }: Row["cells"][number], { unitLine }: Row): boolean {
  const stated = figuresIn(value).flatMap((figure) => underUnitLines(figure, scalesIn(`(${unitLine}) ${column}`)));
  return figuresIn(claim).some((claimed) => stated.some((figure) => states(figure, claimed)));
}

const SCALE_WORDS = new Map([
  [1e3, "thousand"],
  [1e6, "million"],
  [1e9, "billion"],
]);

/** A note as the classifier reads it best. A row becomes a sentence for each cell whose figure the claim has. */
export function asProse(note: Note, claim: string): string {
  const row = rowIn(note);
  const cells = row?.cells.filter((cell) => holds(claim, cell, row)) ?? [];
  if (!row || cells.length === 0 || scalesIn(note.text).length === 0) return note.text;
  const currency = /dollar|\$/i.test(row.unitLine) ? "$" : (/\p{Sc}/u.exec(row.unitLine)?.[0] ?? "");
  return cells
    .map(({ column, value }) => {
      const scale = SCALE_WORDS.get(scalesIn(`(${row.unitLine}) ${column}`)[0] ?? 1);
      const amount =
        scale && /\d\)?$/.test(value) ? `${/\p{Sc}/u.test(value) ? "" : currency}${value} ${scale}` : value;
      return `${row.label} in ${column} was ${amount}.`;
    })
    .join(" ");
}

/** A figure that the claim gives to one column, and that the row has in another. */
function fromTheNextColumn(claim: string, note: Note): string | undefined {
  const row = rowIn(note);
  if (!row || shareIn(stemsOf(row.label), stemsOf(claim)) < 0.5) return undefined;
  const words = new Set(wordsOf(claim.toLowerCase()));
  const headers = row.cells.map(({ column }) => wordsOf(column.toLowerCase()));
  // What all the headers share tells no column from another.
  const named = row.cells.filter((_, at) => {
    const own = headers[at]?.filter((word) => !headers.every((other) => other.includes(word))) ?? [];
    return own.length > 0 && own.every((word) => words.has(word));
  });
  const meant = named.find((cell) => !holds(claim, cell, row));
  const given = row.cells.find((cell) => holds(claim, cell, row) && !named.includes(cell));
  if (!meant || !given || named.some((cell) => holds(claim, cell, row))) return undefined;
  return `The source has ${meant.value} under ${meant.column}. ${given.value} stands under ${given.column}.`;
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
    const column = fromTheNextColumn(claim, note);
    const reason = column ?? fromTheNextEntry(claim, note);
    if (reason) return { verdict: column ? "contradicted" : "unsupported", reason, by: "local", found: [note] };
  }
  return undefined;
}
