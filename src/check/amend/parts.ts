import type { GivenText, ParsedText } from "../../document/given/given-text.ts";
import { added } from "../../document/given/located.ts";
import { unitsOfPart } from "../../document/given/units.ts";
import type { Part } from "../../sources/document.ts";
import type { Amendment } from "./plan.ts";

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

function amendedPart(part: Part, amendments: readonly InUnit[]): Part {
  const own = amendments.filter(({ addition }) => addition?.as !== "block" && addition?.as !== "row");
  if (own.every(({ wording, addition }) => wording === undefined && !addition)) return part;
  if (!part.cells) {
    const words = own.flatMap(({ text }) => text || []).join(" ");
    return { ...part, text: words && part.label ? `${part.label} ${words}` : words, places: undefined };
  }
  const inHeader = own.filter(({ isInHeader }) => isInHeader);
  const cells = amendedCells(
    part.cells,
    own.filter(({ isInHeader }) => !isInHeader),
  );
  const isRenamed = inHeader.some(({ wording }) => wording !== undefined);
  const header = isRenamed ? [amendedCells(part.table?.header?.at(-1) ?? [], inHeader)] : part.table?.header;
  return { ...rowPart(part, cells), table: part.table && { ...part.table, ...(header && { header }) } };
}

export function amendedParts(original: ReadFile, parsed: ParsedText, amendments: readonly Amendment[]): GivenText {
  const partOfUnit = original.parts.flatMap((part) => unitsOfPart(part, added(part.text)).map(() => part));
  const byPart = new Map<Part | undefined, InUnit[]>();
  for (const amendment of amendments) {
    const [unit = -1, column = 0] = parsed.statements[amendment.at]?.position ?? [];
    const inUnit = { ...amendment, column, isInHeader: parsed.units[unit]?.opens === "header" };
    byPart.set(partOfUnit[unit], [...(byPart.get(partOfUnit[unit]) ?? []), inUnit]);
  }

  function partsAdded(part: Part, side: "before" | "after"): Part[] {
    return (byPart.get(part) ?? []).flatMap(({ addition }): Part | [] => {
      if (addition?.as === "row" && side === "after") return rowPart(part, addition.cells);
      if (addition?.as !== "block" || addition.side !== side) return [];
      const model = partOfUnit[parsed.statements[addition.like ?? -1]?.position[0] ?? -1];
      return { kind: model?.kind ?? "paragraph", level: model?.level, text: addition.text, place: part.place };
    });
  }
  const parts = original.parts.flatMap((part) => [
    ...partsAdded(part, "before"),
    amendedPart(part, byPart.get(part) ?? []),
    ...partsAdded(part, "after"),
  ]);
  return { ...original, parts: parts.filter(({ text, table }) => text || table) };
}
