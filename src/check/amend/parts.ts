import type { GivenText, ParsedText } from "../../document/given/given-text.ts";
import { added } from "../../document/given/located.ts";
import { unitsOfPart } from "../../document/given/units.ts";
import type { Part } from "../../sources/document.ts";
import { type Amendment, isChange } from "./plan.ts";

// A PDF, a web page or a slide deck is never written back. Only the text that was read from it changes.

type ReadFile = Extract<GivenText, { format: "parts" }>;
type InUnit = Amendment & { column: number; isInHeader: boolean };

const rowPart = (row: Part, cells: readonly string[]): Part => ({
  kind: "row",
  place: row.place,
  text: cells.filter(Boolean).join("; "),
  cells: [...cells],
});

function amendedCells(cells: readonly string[], amendments: readonly InUnit[]): string[] {
  const changed = [...cells];
  for (const { column, wording, addition } of amendments) {
    if (addition?.as === "cell") changed[addition.column] = addition.text;
    else if (wording !== undefined) changed[column] = wording;
  }
  return changed;
}

function amendedProse(part: Part, amendments: readonly InUnit[]): Part[] {
  const paragraphs: string[][] = [[]];
  for (const { text, addition } of amendments) {
    if (addition?.as === "break") paragraphs.push([]);
    else if (text) paragraphs.at(-1)?.push(text);
  }
  return paragraphs.flatMap((sentences, at) => {
    const label = at === 0 ? part.label : undefined;
    const text = [label ?? [], sentences].flat().join(" ");
    return sentences.length > 0 ? { ...part, label, text, places: undefined } : [];
  });
}

function amendedPart(part: Part, amendments: readonly InUnit[]): Part[] {
  const own = amendments.filter(({ addition }) => addition?.as !== "block" && addition?.as !== "row");
  if (!own.some(isChange)) return [part];
  if (!part.cells) return amendedProse(part, own);
  const inHeader = own.filter(({ isInHeader }) => isInHeader);
  const cells = amendedCells(
    part.cells,
    own.filter(({ isInHeader }) => !isInHeader),
  );
  const isRenamed = inHeader.some(({ wording }) => wording !== undefined);
  // A header of several tiers is shown as one, and so becomes one.
  const names = cells.map((_, at) => inHeader.find(({ column }) => column === at)?.text ?? "");
  const header = isRenamed ? [names] : part.table?.header;
  return [{ ...rowPart(part, cells), table: part.table && { ...part.table, ...(header && { header }) } }];
}

/** A table's first part holds its header too, so a row that is added right under the header takes that over. */
function withRowsAdded({ table, ...part }: Part, amendments: readonly InUnit[]): Part[] {
  const rowsUnder = (header: boolean): Part[] =>
    amendments.flatMap(({ addition, isInHeader }) =>
      addition?.as === "row" && isInHeader === header ? rowPart(part, addition.cells) : [],
    );
  return [...rowsUnder(true), part, ...rowsUnder(false)].map((each, at) => (at === 0 ? { ...each, table } : each));
}

export function amendedParts(original: ReadFile, parsed: ParsedText, amendments: readonly Amendment[]): GivenText {
  const partOfUnit = original.parts.flatMap((part) => unitsOfPart(part, added(part.text)).map(() => part));
  const byPart = new Map<Part | undefined, InUnit[]>();
  for (const amendment of amendments) {
    const [unit = -1, column = 0] = parsed.statements[amendment.at]?.position ?? [];
    const inUnit = { ...amendment, column, isInHeader: parsed.units[unit]?.opens === "header" };
    byPart.set(partOfUnit[unit], [...(byPart.get(partOfUnit[unit]) ?? []), inUnit]);
  }

  function blocksAdded(part: Part, own: readonly InUnit[], side: "before" | "after"): Part[] {
    return own.flatMap(({ addition }): Part | [] => {
      if (addition?.as !== "block" || addition.side !== side) return [];
      const model = partOfUnit[parsed.statements[addition.like ?? -1]?.position[0] ?? -1];
      return { kind: model?.kind ?? "paragraph", level: model?.level, text: addition.text, place: part.place };
    });
  }
  const parts = original.parts.flatMap((part) => {
    const own = byPart.get(part) ?? [];
    const amended = amendedPart(part, own).flatMap((each) => withRowsAdded(each, own));
    return [...blocksAdded(part, own, "before"), ...amended, ...blocksAdded(part, own, "after")];
  });
  return { ...original, parts: parts.filter(({ text, table }) => text || table) };
}
