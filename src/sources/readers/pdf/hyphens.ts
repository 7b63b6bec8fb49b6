const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const KEEPS_HYPHEN =
  /^(?:\p{L}|self|well|high|half|cross|non|two|three|four|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)$/u;

/** The words of a document, apart from the halves of those that were broken at a line's end. */
export function vocabularyOf(lines: readonly string[]): Set<string> {
  const words = new Set<string>();
  for (const [index, line] of lines.entries()) {
    const found = line.toLowerCase().match(WORD) ?? [];
    const start = endsBroken(lines[index - 1] ?? "") ? 1 : 0;
    const end = endsBroken(line) ? -1 : undefined;
    for (const word of found.slice(start, end)) words.add(word);
  }
  return new Set([...words].flatMap((word) => [word, ...word.split("-")]));
}

/** Joins lines with line breaks, and mends broken words. The document's own spelling decides if a hyphen stays. */
export function joinLines(lines: readonly string[], vocabulary: ReadonlySet<string>): string {
  const pieces = lines.map((line, index) => {
    const next = lines[index + 1];
    if (next === undefined) return line;
    // As in "pre- and post-war".
    if (endsBroken(line) && /^(?:and|or|und|oder) /.test(next)) return `${line}\n`;
    if (endsBroken(line)) return keepsHyphen(line, next, vocabulary) ? line : line.slice(0, -1);
    return /\S[-–—/]$/.test(line) ? line : `${line}\n`;
  });
  return pieces.join("");
}

function keepsHyphen(line: string, next: string, vocabulary: ReadonlySet<string>): boolean {
  const head = line.match(WORD)?.at(-1)?.toLowerCase() ?? "";
  const tail = /^\p{L}+/u.exec(next)?.[0].toLowerCase() ?? "";
  if (line.endsWith("\u00ad") || (tail !== "" && vocabulary.has(head + tail))) return false;
  if (!/^\p{Ll}/u.test(next) || /\p{Lu}{2}.$/u.test(line) || vocabulary.has(`${head}-${tail}`)) return true;
  const stem = head.split("-").at(-1) ?? "";
  const areWords = vocabulary.has(stem) && vocabulary.has(tail);
  return KEEPS_HYPHEN.test(stem) || (areWords && (stem !== head || Math.min(stem.length, tail.length) > 2));
}

const endsBroken = (line: string): boolean => /\p{L}[-\u2010\u00ad]$/u.test(line.slice(-3));

const LIGATURES = ["ti", "ft", "tt", "tf", "tti", "fi", "fl", "ff", "ffi", "ffl"];

/** Browsers print some joined letters as a glyph that has no text. The document's own words say which they are. */
export function withLigatures(text: string, vocabulary: ReadonlySet<string>): string {
  if (!text.includes("\0")) return text;
  return text.replace(/[\p{L}\0]+/gu, (word) => {
    if (!word.includes("\0") || !/\p{L}/u.test(word)) return word;
    const spelt = LIGATURES.map((letters) => word.replaceAll("\0", letters));
    return spelt.find((each) => vocabulary.has(each.toLowerCase())) ?? word.replaceAll("\0", "\ufffd");
  });
}
