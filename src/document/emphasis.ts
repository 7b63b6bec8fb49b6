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

/** Runs with each piece of inline code as a run of its own, without its backticks. */
export const withCodeApart = (runs: readonly Run[]): (Run & { kind: "text" | "code" })[] =>
  runs.flatMap((run) =>
    run.text
      .split(/`([^`]+)`/)
      .map((text, at): Run & { kind: "text" | "code" } => ({ ...run, kind: at % 2 ? "code" : "text", text }))
      .filter(({ text }) => text),
  );

/** The reverse of `readEmphasis`. */
export const withMarks = (sentence: Emphasised): string =>
  runsOf(sentence)
    .map((run) => {
      const sloped = isItalic(run) ? `*${run.text}*` : run.text;
      return run.strong ? `**${sloped}**` : sloped;
    })
    .join("");
