import type { Emphasis } from "./draft.ts";

export interface Emphasised {
  text: string;
  emphasis?: Emphasis[];
}

/** Inline code comes first, so that its asterisks are passed over. Nor is "2*3*4" emphasis. */
const MARKED = /`[^`]+`|(?<![\p{L}\p{N}*\\])(\*{1,3})(?=[^\s*])((?:`[^`]+`|[^*`])*?[^\s*])\1(?![A-Za-z\d*])/gu;

const withSome = (text: string, emphasis: Emphasis[]): Emphasised => ({
  text,
  ...(emphasis.length > 0 && { emphasis }),
});

/** Takes **bold** and *italics* out of a writer's words. Only so does a text get emphasis: a source's asterisks stay text. */
export function readEmphasis(marked: string): Emphasised {
  const emphasis: Emphasis[] = [];
  let gone = 0;
  const text = marked.replace(MARKED, (whole, mark: string | undefined, inner: string, at: number) => {
    if (!mark) return whole;
    const start = at - gone;
    emphasis.push({ start, end: start + inner.length, strong: mark !== "*", ...(mark === "***" && { italic: true }) });
    gone += 2 * mark.length;
    return inner;
  });
  return withSome(text, emphasis);
}

export function sliceOf({ text, emphasis = [] }: Emphasised, from: number, to: number): Emphasised {
  const inside = emphasis.map(({ start, end, ...style }) => ({
    start: Math.max(start, from) - from,
    end: Math.min(end, to) - from,
    ...style,
  }));
  return withSome(
    text.slice(from, to),
    inside.filter(({ start, end }) => start < end),
  );
}

export type Run = { text: string } & Partial<Pick<Emphasis, "strong" | "italic">>;

export const isItalic = ({ strong, italic }: Omit<Run, "text">): boolean => strong === false || italic === true;

/** The text in runs, each plain or with one kind of emphasis. */
export function runsOf({ text, emphasis = [] }: Emphasised): Run[] {
  const runs = emphasis.flatMap(({ start, end, ...style }, at) => [
    { text: text.slice(emphasis[at - 1]?.end ?? 0, start) },
    { text: text.slice(start, end), ...style },
  ]);
  return [...runs, { text: text.slice(emphasis.at(-1)?.end ?? 0) }].filter((run) => run.text);
}

/** The reverse of `readEmphasis`. */
export const withMarks = (sentence: Emphasised): string =>
  runsOf(sentence)
    .map((run) => {
      const mark = `${run.strong ? "**" : ""}${isItalic(run) ? "*" : ""}`;
      return `${mark}${run.text}${mark}`;
    })
    .join("");
