import { diffArrays } from "diff";
import { endOf, type Located } from "./located.ts";

export interface Splice {
  start: number;
  end: number;
  text: string;
}

export const tokensOf = (text: string): string[] => text.match(/\p{N}+(?:[.,]\p{N}+)*|[\p{L}\p{M}]+|[\s\S]/gu) ?? [];

/** Words that Markdown reads as they stand. Code between backticks needs no escapes. */
export const asMarkdown = (text: string): string =>
  text.replace(/`[^`]+`|[\\*_[\]<>|~&]/g, (match) => (match.length > 1 ? match : `\\${match}`));

/** The same for words that open a line, where they could make a list or a heading of it. */
export const asMarkdownLine = (text: string): string => asMarkdown(text).replace(/^(\d*)([-+#.)])(?=[\s#])/, "$1\\$2");

/** The smallest changes to a file that turn a sentence into a new one. Markup and line breaks around them stay. */
export function splicesFor(sentence: Located, wording: string, asText: (text: string) => string): Splice[] {
  const splices: Splice[] = [];
  let at = 0;
  let replaced: number | undefined;
  for (const { value, added, removed } of diffArrays(tokensOf(sentence.text), tokensOf(wording))) {
    const text = value.join("");
    const own = sentence.offsets.slice(at, at + text.length).filter((offset) => offset >= 0);
    if (added) {
      const start =
        replaced ??
        (at === 0 ? (sentence.offsets[0] ?? -1) : endOf({ text: "", offsets: sentence.offsets.slice(0, at) }));
      splices.push({ start, end: start, text: asText(text) });
    } else {
      if (removed) splices.push(...own.map((start) => ({ start, end: start + 1, text: "" })));
      at += text.length;
    }
    replaced = removed ? own[0] : undefined;
  }
  return splices;
}

const straight = (token: string): string => token.replace(/[‘’]/, "'").replace(/[“”]/, '"');

/** A new wording with the old one's quotation marks and apostrophes, which a model often retypes. */
export function withOwnQuotes(sentence: string, wording: string): string {
  const comparator = (ours: string, theirs: string): boolean => straight(ours) === straight(theirs);
  return diffArrays(tokensOf(wording), tokensOf(sentence), { comparator })
    .flatMap(({ added, value }) => (added ? [] : value))
    .join("");
}

export function applySplices(file: string, splices: readonly Splice[]): string {
  let result = "";
  let at = 0;
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += file.slice(at, start) + text;
    at = Math.max(at, end);
  }
  return result + file.slice(at);
}
