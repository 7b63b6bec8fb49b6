const ESCAPE = "\u001b";
const BELL = "\u0007";
const BACKSPACE = "\u0008";

/** Node's `stripVTControlCharacters` leaves the digits of some colours behind, and takes the letter U+009B of an undecoded text for a code. */
const CODES = new RegExp(
  [
    // A colour, or a move of the cursor.
    String.raw`${ESCAPE}\[[0-?]*[ -/]*[@-~]`,
    // A link's address, or the window's title.
    String.raw`${ESCAPE}\][^${BELL}${ESCAPE}\n]*(?:${BELL}|${ESCAPE}\\)`,
    // The character set, which `tput` resets with the colour.
    String.raw`${ESCAPE}\(B`,
    // A character that the next is typed over, as manual pages do for bold.
    String.raw`[^\n]${BACKSPACE}`,
  ].join("|"),
  "g",
);

/** What a terminal would show of a program's saved output. */
export const withoutTerminalCodes = (text: string): string =>
  text.includes(ESCAPE) || text.includes(BACKSPACE) ? text.replace(CODES, "") : text;
