import type { TextChange } from "../result.ts";
import { type Cell, type Row, shownText } from "../table-result.ts";

const cellsByPlace = (rows: readonly Row[]): Map<string, { place: string; cell: Cell }> =>
  new Map(
    rows.flatMap(({ name, cells }) =>
      cells.map(
        (cell) => [`${name}\n${cell.column}\n${cell.place}`, { place: `${name}, ${cell.column}`, cell }] as const,
      ),
    ),
  );

/** Each cell that differs from the parent's, with the sources that it rests on, or rested on if it is gone. */
export function changesBetweenRows(before: readonly Row[], after: readonly Row[]): TextChange[] {
  const old = cellsByPlace(before);
  const now = cellsByPlace(after);
  return [...new Map([...now, ...old]).entries()].flatMap(([key, { place }]): TextChange | [] => {
    const was = old.get(key)?.cell;
    const is = now.get(key)?.cell;
    const earlier = was ? shownText(was) : null;
    const later = is ? shownText(is) : null;
    if (earlier === later) return [];
    const sources = [...new Set((is ?? was)?.evidence.map(({ source }) => source))];
    return { id: (is ?? was)?.id ?? "", place, before: earlier, after: later, sources };
  });
}
