import { diffArrays } from "diff";

/** A figure is one word, or a changed "4.7" would be shown digit by digit. */
const WORD = /(?:\p{N}+(?:[.,]\p{N}+)+|[\p{sc=Han}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+|\S)\s*|\s+/gu;

/** One text turned into another, word by word. */
export const changedWords = (before: string, after: string): { value: string; added: boolean; removed: boolean }[] =>
  diffArrays(before.match(WORD) ?? [], after.match(WORD) ?? [], {
    comparator: (a, b) => a.trim() === b.trim(),
  }).flatMap((part) => {
    const value = part.value.join("");
    // The space after a change is no part of it.
    const words = part.added || part.removed ? value.trimEnd() : value;
    return [{ ...part, value: words }, ...(words === value ? [] : [{ value: " ", added: false, removed: false }])];
  });
