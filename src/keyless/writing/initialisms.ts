import { wordsOf } from "../../text/words.ts";

/**
 * Puts back the full name where a wording has initials that its source never uses: "the EU" for "the European Union".
 * The reader was never told what they stand for, and a judge takes them for a new name.
 */
export function spelledOut(wording: string, source: string): string {
  const used = new Set(wordsOf(source));
  return wording.replace(/\b[A-Z]{2,5}\b/g, (initials) => {
    const name = [...initials].map((letter) => `${letter}\\p{Ll}+`).join(" (?:(?:of|for|and|the) ){0,2}");
    const names = new Set(source.match(new RegExp(`\\b${name}`, "gu")));
    const [only = initials] = names;
    return used.has(initials) || names.size > 1 || wording.includes(`(${initials})`) ? initials : only;
  });
}
