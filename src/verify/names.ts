import type { KeywordIndex } from "../sources/keyword-index.ts";
import { textOf } from "../sources/passages.ts";

const PASSAGES_SEARCHED = 30;
const NAME = "[A-Za-z_$][\\w$]*";
const FLAG = "(?<![\\w-])--[a-z][\\w-]*";
const CALL = new RegExp(`(?<![\\w$])(?:(${NAME})\\.)?(${NAME})\\(`, "g");
const DEFINITION = new RegExp(`\\b(?:const|let|var|function|def|class|fn|func)\\s+(${NAME})`, "g");
const KEYWORDS = new Set("if for while switch catch function return async await true false null".split(" "));

/** Whether any source has some text as a word of its own. `pattern` may ask for more around it. */
export type InSources = (words: string, pattern?: RegExp) => boolean;

const asWord = (name: string): RegExp => new RegExp(`(?<![\\w$])${name.replace(/[$.]/g, "\\$&")}(?![\\w$])`);

/** `known` is text that counts as well: the evidence at hand, and the request. */
export const sourcesOf =
  (index: KeywordIndex | undefined, within: readonly string[] | undefined, known: string): InSources =>
  (words, pattern = asWord(words)) =>
    pattern.test(known) ||
    (/[\p{L}\d]/u.test(words) &&
      (index?.findWith([words], words, PASSAGES_SEARCHED) ?? []).some(
        (passage) =>
          (!within || within.includes(passage.source)) &&
          pattern.test([passage.title, ...passage.headings, textOf(passage)].join("\n")),
      ));

export const namesDefinedIn = (code: string): string[] =>
  Array.from(code.matchAll(DEFINITION), ([, name = ""]) => name);

const isTheLanguages = (name: string | undefined): boolean =>
  name !== undefined && (KEYWORDS.has(name) || name in globalThis);

/** The names in a piece of inline code. Of a command, only its flags and what is spelled like an identifier count. */
function namesIn(code: string): string[] {
  const own = code.replace(/<[^<>]*>|"[^"]*"|'[^']*'|\S+:\/\/\S+/g, " ").trim();
  const calls = [...own.matchAll(CALL)];
  if (calls.length > 0)
    return calls.flatMap(([, receiver, name = ""]) => (isTheLanguages(receiver ?? name) ? [] : name));
  const names = own.match(new RegExp(`${FLAG}|(?<![\\w$-])${NAME}`, "g")) ?? [];
  if (isTheLanguages(names[0]) && !/\s/.test(own)) return [];
  return names.filter((name) => !/\s/.test(own) || /^--|[a-z][A-Z]|\w_\w/.test(name));
}

/** The identifiers in a sentence's inline code that no source has. */
export const strangeNames = (text: string, inSources: InSources): string[] => [
  ...new Set(
    Array.from(text.matchAll(/`([^`]+)`/g), ([, code = ""]) => namesIn(code))
      .flat()
      .filter((name) => !inSources(name)),
  ),
];

/**
 * The calls and flags in a block of code that no source has, and that the code doesn't define. One is `invented` if it is
 * called on something whose other methods the sources give, since it then passes for theirs.
 */
export function strangeCalls(code: string, inSources: InSources): { all: string[]; invented: string[] } {
  const defined = new Set(namesDefinedIn(code));
  const calls = [...code.matchAll(CALL)].filter(
    ([, receiver, name = ""]) => !isTheLanguages(receiver ?? name) && !defined.has(name) && !inSources(name),
  );
  const isBuiltIn = (name: string): boolean => [Array, String, Promise].some(({ prototype }) => name in prototype);
  const invented = calls.flatMap(([call, receiver, name = ""]) =>
    receiver &&
    !isBuiltIn(name) &&
    inSources(receiver, new RegExp(`(?<![\\w$])${receiver.replaceAll("$", "\\$")}\\.${NAME}\\(`))
      ? `${call})`
      : [],
  );
  const flags = (code.match(new RegExp(FLAG, "g")) ?? []).filter((flag) => !inSources(flag));
  return {
    all: [...new Set([...calls.flatMap(([, , name = ""]) => (isBuiltIn(name) ? [] : name)), ...flags])],
    invented,
  };
}
