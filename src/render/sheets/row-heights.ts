/** In points. Excel allows no higher row. */
const HEIGHT = { line: 15, padding: 4, most: 409 };

/** The characters of a column's width that its indent and edges take. */
const EDGES = 3;

const WIDE_LETTERS = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;

function countLines(paragraph: string, room: number): number {
  let lines = 1;
  let used = 0;
  for (const word of paragraph.replace(WIDE_LETTERS, "mm").split(" ")) {
    if (used > 0 && used + word.length > room) {
      lines++;
      used = 0;
    }
    const breaks = Math.floor(Math.max(word.length - 1, 0) / room);
    lines += breaks;
    used += word.length - breaks * room + 1;
  }
  return lines;
}

/** About how high a row must be for its texts to wrap. Not every program works that out as it opens a file. */
export function rowHeight(values: readonly (string | number)[], widths: readonly number[], spareLines = 0): number {
  const lines = values.map((value, column) => {
    if (typeof value === "number") return 1;
    const room = (widths[column] ?? Infinity) - EDGES;
    return value.split("\n").reduce((sum, paragraph) => sum + countLines(paragraph, room), 0);
  });
  return Math.min(HEIGHT.most, (Math.max(1, ...lines) + spareLines) * HEIGHT.line + HEIGHT.padding);
}
