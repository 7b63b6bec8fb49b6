/** The characters that a terminal gives two columns, near enough. */
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;
/** A word with the spaces before it. In a script without spaces, a line can break after any character. */
const WORD = new RegExp(`\\s*(?:${WIDE.source}|(?:(?!${WIDE.source})\\S)+)`, "gu");

const columnsOf = (text: string): number => text.replace(WIDE, "..").length;

/** Breaks a line between its words, so that each part fits in a number of columns. A longer word stays whole. */
export function wrapLine(text: string, columns: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.match(WORD) ?? []) {
    if (line && columnsOf(line + word) > columns) {
      lines.push(line);
      line = word.trimStart();
    } else {
      line += word;
    }
  }
  return [...lines, line];
}
