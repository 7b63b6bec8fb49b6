/** A query that comes after its own plain words. One that an older run stored has none. */
const WORDED_QUERY = /(: `[^`]+`)/;

/** A working in parts. `isQuery` marks SQL that a reader can do without, and that `check` runs again. */
export const workingParts = (working: string): { text: string; isQuery: boolean }[] =>
  working
    .split(WORDED_QUERY)
    .map((text, at) => (at % 2 ? { text, isQuery: true } : { text: text.replaceAll("`", ""), isQuery: false }));

/** A working as a reader is shown it. */
export const plainWorking = (working: string): string =>
  workingParts(working)
    .flatMap(({ text, isQuery }) => (isQuery ? [] : text))
    .join("");
