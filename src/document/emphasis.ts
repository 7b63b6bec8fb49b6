import type { Emphasis } from "./draft.ts";

export interface Emphasised {
  text: string;
  emphasis?: Emphasis[];
}

/** Inline code comes first, so that its asterisks are passed over. Nor is "2*3*4" emphasis. */
const MARKED = /`[^`]+`|(?<![\p{L}\p{N}*\\])(\*\*?)(?=[^\s*])((?:`[^`]+`|[^*`])*?[^\s*])\1(?![A-Za-z\d*])/gu;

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
    emphasis.push({ start: at - gone, end: at - gone + inner.length, strong: mark === "**" });
    gone += 2 * mark.length;
    return inner;
  });
  return withSome(text, emphasis);
}

export function sliceOf({ text, emphasis = [] }: Emphasised, from: number, to: number): Emphasised {
  const inside = emphasis.map(({ start, end, strong }) => ({
    start: Math.max(start, from) - from,
    end: Math.min(end, to) - from,
    strong,
  }));
  return withSome(
    text.slice(from, to),
    inside.filter(({ start, end }) => start < end),
  );
}

/** The text in runs, each plain or with one kind of emphasis. */
export function runsOf({ text, emphasis = [] }: Emphasised): { text: string; strong?: boolean }[] {
  const runs = emphasis.flatMap(({ start, end, strong }, at) => [
    { text: text.slice(emphasis[at - 1]?.end ?? 0, start) },
    { text: text.slice(start, end), strong },
  ]);
  return [...runs, { text: text.slice(emphasis.at(-1)?.end ?? 0) }].filter((run) => run.text);
}

/** The reverse of `readEmphasis`. */
export const withMarks = (sentence: Emphasised): string =>
  runsOf(sentence)
    .map(({ text, strong }) => (strong === undefined ? text : strong ? `**${text}**` : `*${text}*`))
    .join("");
