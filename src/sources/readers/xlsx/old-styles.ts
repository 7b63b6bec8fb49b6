// How the cells of an .xls file are set, which the library that reads its values leaves out. The records are those of [MS-XLS].

export interface Font {
  bold: boolean;
  struck: boolean;
  raised: boolean;
}

export interface OldCell {
  /** Both count from 0. */
  row: number;
  column: number;
  font: Font | undefined;
  indent: number;
  /** Where its text changes to another font. */
  runs: { start: number; font: Font | undefined }[];
}

type BiffRecord = { type: number; data: Buffer };

const RECORD = {
  end: 0x0a,
  font: 0x31,
  continued: 0x3c,
  sheet: 0x85,
  numbers: 0xbd,
  style: 0xe0,
  strings: 0xfc,
  text: 0xfd,
};
/** A formula, a text, two kinds of number, and a truth value. */
const ONE_CELL = new Set([0x06, RECORD.text, 0x203, 0x27e, 0x205]);
const EXCEL_97 = 0x0600;
const BOLD = 700;

function* recordsFrom(stream: Buffer, start: number): Iterable<BiffRecord> {
  for (let at = start; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const type = stream.readUInt16LE(at);
    if (type === RECORD.end) return;
    yield { type, data: stream.subarray(at + 4, at + 4 + stream.readUInt16LE(at + 2)) };
  }
}

/** For each shared string, its runs as a start and a font's number. The strings go on over several records. */
function runsOfStrings(pieces: readonly Buffer[]): [start: number, font: number][][] {
  const data = Buffer.concat(pieces);
  const ends: number[] = [];
  for (const { length } of pieces) ends.push((ends.at(-1) ?? 0) + length);
  const strings: [number, number][][] = [];
  let at = 8;
  let piece = 0;

  /** A text that is cut by a record's end says again, after the cut, how wide its characters are. */
  function skipCharacters(count: number, flags: number): void {
    let width = flags & 1 ? 2 : 1;
    for (let left = count; left > 0; ) {
      while ((ends[piece] ?? Infinity) < at) piece++;
      const fitting = Math.min(left, Math.floor(((ends[piece] ?? Infinity) - at) / width));
      at += fitting * width;
      left -= fitting;
      if (left > 0) width = data.readUInt8(at++) & 1 ? 2 : 1;
    }
  }

  while (at + 3 <= data.length) {
    const length = data.readUInt16LE(at);
    const flags = data.readUInt8(at + 2);
    const runs = flags & 8 ? data.readUInt16LE(at + 3) : 0;
    at += flags & 8 ? 5 : 3;
    const pronunciation = flags & 4 ? data.readUInt32LE(at) : 0;
    at += flags & 4 ? 4 : 0;
    skipCharacters(length, flags);
    strings.push(
      Array.from({ length: runs }, (_, run) => [data.readUInt16LE(at + 4 * run), data.readUInt16LE(at + 4 * run + 2)]),
    );
    at += 4 * runs + pronunciation;
  }
  return strings;
}

/** The cells of each sheet of a "Workbook" stream, by the sheet's name. Before Excel 97 the records differ, and give none. */
export function oldCellsIn(stream: Buffer): Map<string, OldCell[]> {
  const globals = stream.readUInt16LE(4) === EXCEL_97 ? [...recordsFrom(stream, 0)] : [];
  const all = (wanted: number): Buffer[] => globals.flatMap(({ type, data }) => (type === wanted ? [data] : []));
  const fonts = all(RECORD.font).map((data) => ({
    bold: data.readUInt16LE(6) >= BOLD,
    struck: (data.readUInt8(2) & 8) > 0,
    raised: data.readUInt16LE(8) === 1,
  }));
  // No font has the number 4.
  const fontAt = (number: number): Font | undefined => fonts[number > 4 ? number - 1 : number];
  const styles = all(RECORD.style).map((data) => ({
    font: fontAt(data.readUInt16LE(0)),
    indent: data.readUInt8(8) & 15,
  }));
  const first = globals.findIndex(({ type }) => type === RECORD.strings);
  const after = globals.findIndex(({ type }, at) => at > first && type !== RECORD.continued);
  const end = after < 0 ? globals.length : after;
  const strings = first < 0 ? [] : runsOfStrings(globals.slice(first, end).map(({ data }) => data));

  function cellsIn({ type, data }: BiffRecord): OldCell[] {
    const count = type === RECORD.numbers ? (data.length - 6) / 6 : Number(ONE_CELL.has(type));
    const runs = type === RECORD.text ? (strings[data.readUInt32LE(6)] ?? []) : [];
    return Array.from({ length: count }, (_, step) => ({
      row: data.readUInt16LE(0),
      column: data.readUInt16LE(2) + step,
      ...(styles[data.readUInt16LE(4 + 6 * step)] ?? { font: undefined, indent: 0 }),
      runs: runs.map(([start, font]) => ({ start, font: fontAt(font) })),
    }));
  }

  return new Map(
    all(RECORD.sheet).map((data) => [
      data.toString(data.readUInt8(7) & 1 ? "utf16le" : "latin1", 8),
      [...recordsFrom(stream, data.readUInt32LE(0))].flatMap(cellsIn),
    ]),
  );
}
