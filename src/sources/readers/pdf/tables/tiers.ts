import { kindOf } from "../../tables/cells.ts";
import { asUnit } from "../../tables/units.ts";
import { type Line, overlaps, type Span } from "../lines.ts";
import { entryOf } from "./entries.ts";
import { type Column, middleOf, nearest } from "./grid.ts";

const YEAR = /\b(?:19|20)\d\d\b/;

/** Names that stand close together arrive as one cell. */
function namesIn(line: Line, columns: readonly Column[]): Span[] {
  const cells = line.cells.flatMap((cell) => {
    const isSeveral = cell.pieces.length > 1 && columns.filter((column) => overlaps(column, cell)).length > 1;
    return isSeveral ? cell.pieces.map((piece) => ({ ...cell, ...piece, pieces: [piece] })) : cell;
  });
  const { label, values } = entryOf({ ...line, cells });
  return label ? [label, ...values] : values;
}

/** One line's names, by column. `below` has what the lower lines call each column. */
function tierOf(names: readonly Span[], columns: readonly Column[], below: readonly string[]): string[] {
  if (names.length === columns.length) return names.map(({ text }) => text);
  // Names below that repeat in groups show what each of these covers, however it is aligned.
  const width = columns.length / names.length;
  if (
    names.length > 1 &&
    Number.isInteger(width) &&
    below.every((name, at) => name !== "" && name === below[at % width])
  )
    return columns.map((_, at) => names[Math.floor(at / width)]?.text ?? "");
  const [only, ...others] = names;
  const all = { left: columns[0]?.left ?? 0, right: columns.at(-1)?.right ?? 0 };
  const pitch = (all.right - (columns[0]?.right ?? 0)) / Math.max(1, columns.length - 1);
  const isPeriod = only && others.length === 0 && YEAR.test(only.text) && below.every(Boolean);
  if (isPeriod && Math.abs(middleOf(only) - middleOf(all)) < pitch / 2) return columns.map(() => only.text);
  // "2024" or a second "Amount" says too little, and so stands under a wider name.
  const leans = below.map(
    (name) => name !== "" && (YEAR.test(name) || below.indexOf(name) !== below.lastIndexOf(name)),
  );
  const tier = columns.map(() => "");
  const owners = columns.map((column) =>
    nearest(
      { left: middleOf(column), right: middleOf(column) },
      names.map((name) => ({ left: middleOf(name), right: middleOf(name) })),
    ),
  );
  for (const [at, name] of names.entries()) {
    const under = columns.flatMap((column, index) => (overlaps(column, name) && owners[index] === at ? index : []));
    const own = under.length > 0 ? under : [nearest(name, columns)];
    const zone = columns.flatMap((_, index) =>
      owners[index] === at && (leans[index] || own.includes(index)) ? index : [],
    );
    const offCentre = (range: number[]): number =>
      Math.abs(
        middleOf(name) -
          middleOf({ left: columns[range[0] ?? 0]?.left ?? 0, right: columns[range.at(-1) ?? 0]?.right ?? 0 }),
      );
    const ranges = zone
      .flatMap((_, start) => zone.map((_, end) => zone.slice(start, end + 1)))
      .filter((range) => own.every((index) => range.includes(index)));
    const isOverYears =
      names.length === 1 &&
      zone.every((index) => kindOf(below[index]) === "year") &&
      new Set(zone.map((index) => below[index])).size === zone.length;
    const centred = ranges
      .filter((range) => isOverYears || offCentre(range) < Math.max(offCentre(own), 0.3 * pitch))
      .sort((a, b) => b.length - a.length)[0];
    for (const index of (own.some((each) => leans[each]) && centred) || own)
      tier[index] = `${tier[index]} ${name.text}`.trim();
  }
  return tier;
}

/** The rows of column names, from the top. Each opens with what stands over the labels. */
export function tiersOf(lines: readonly Line[], columns: readonly Column[]): string[][] {
  const edge = columns[0]?.left ?? 0;
  const tiers: string[][] = [];
  const corner: string[] = [];
  let unit: string[] = [];
  for (const line of lines.toSorted((a, b) => b.bottom - a.bottom)) {
    const spans = namesIn(line, columns);
    const [first] = spans;
    const isCorner =
      first && (spans.length > columns.length || (first.right < edge && first.left < edge - 6 * line.size));
    if (isCorner) corner.unshift(first.text);
    const names = spans.slice(isCorner ? 1 : 0);
    const below = columns.map((_, column) =>
      tiers
        .map((tier) => tier[column])
        .join(" ")
        .trim(),
    );
    if (names.length === 1 && lines.length > 1 && asUnit(names[0]?.text ?? "")) unit = names.map(({ text }) => text);
    else if (names.length > 0) tiers.unshift(tierOf(names, columns, below));
  }
  const header = tiers.map((tier, at) => [at === tiers.length - 1 ? corner.join(" ") : "", ...tier]);
  return unit.length > 0 ? [...header, unit] : header;
}
