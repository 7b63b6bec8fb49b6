import { basename, dirname, resolve } from "node:path";
import type { Citation } from "../document/given/statements.ts";
import { type Note, positionOf } from "../research/notes.ts";
import { passagesWithin } from "../research/shown.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { shortName, shortNames } from "../sources/names.ts";
import { type Passage, type SourceSentence, textOf } from "../sources/passages.ts";
import { wordsOf } from "../text/words.ts";
import { THE_REQUEST } from "../verify/account.ts";
import { unsupported, type Verdict } from "../verify/verdicts.ts";

/** In tokens. A citation of a whole chapter is searched, and not read whole. */
const MOST_CITED = 3000;
const MOST_PASSAGES = 100_000;
const PLACES =
  /(?:\b(line|row|paragraph|page|slide)s? |\b(pp?)\. ?|#(L))(\d+(?:[–-]L?\d+)?(?:, \d+(?:[–-]\d+)?(?![\w.]))*)/g;

/** One clause, a list or a range of them, and the page or line that may follow. */
const CLAUSES =
  /(?:\b[Cc]lauses? |§§? ?)(\d+(?:\.\d+)*(?:(?:[–-]|, | and )\d+(?:\.\d+)*)*)(?:, (?:line|page)s? \d+(?:(?:[–-]|, )\d+)*)?/g;

const OF_THE_REQUEST = new RegExp(`(?:^|\\. )${THE_REQUEST}, ((?:“[^”]+”[ ;]*)+)`);

const CLOSING_QUOTATION = /: “(.*)”$/;
const ALL_SOURCES = /(?:^|\. )all \d+ sources, read whole/;

/** What a sentence's citations lead to. */
export interface Cited {
  /** The sources that it cites, which alone may support it. */
  sources: string[];
  /** The passages at the clauses, lines, rows or pages that it names. */
  places: Passage[];
  /** A citation of something that is not among the sources. */
  missing: string | undefined;
  /** A quotation in its reference that the cited sources don't have. */
  misquoted: string | undefined;
  /** How its reference says that a figure was worked out, and the queries in that. */
  working: string | undefined;
  queries: string[];
  /** The figures that its reference gives as the request's. */
  request: string | undefined;
}

type Sources = ReturnType<KeywordIndex["sources"]>;

const words = (text: string): string => ` ${wordsOf(text).join(" ").toLowerCase()} `;

/** The sources that a citation names: by path, or failing that by file name, or by title. */
function sourcesCited(target: string, file: string, sources: Sources): string[] {
  const path = target.replace(/[#?].*/, "").replaceAll("%20", " ");
  const nameOf = shortNames(sources.map(({ source }) => source));
  const tests: ((each: Sources[number]) => boolean)[] = [
    ({ source }) =>
      resolve(source) === resolve(dirname(file), path) ||
      target.split(/\s+/).includes(source) ||
      // A reference of our own may name several documents, each before its places.
      [source, nameOf(source)].some((name) => ` ${target}`.includes(` ${name},`)),
    ({ source }) => words(path).includes(words(basename(source))),
    ({ title }) => !target.includes("/") && words(target).includes(words(title)),
  ];
  return (tests.map((test) => sources.filter(test)).find((found) => found.length > 0) ?? []).map(
    ({ source }) => source,
  );
}

/** Whether a place, such as "line 12", is among those that some words of a reference give. */
function numberedPlacesIn(reference: string): (place: string) => boolean {
  const ranges = [...reference.matchAll(PLACES)].flatMap(([, word, page, , numbers = ""]) =>
    numbers.split(", ").map((range) => {
      const [first = 0, last = first] = range.split(/[–-]L?/).map(Number);
      return { unit: word ?? (page ? "page" : "line"), first, last };
    }),
  );
  return (place) => {
    const [, unit, number] = /(line|row|paragraph|page|slide) (\d+)/.exec(place) ?? [];
    return ranges.some((range) => range.unit === unit && range.first <= Number(number) && Number(number) <= range.last);
  };
}

/** Whether a clause is the one named, a part of it, or within a range such as "4.1–4.3". */
function isWithin(clause: string, range: string): boolean {
  const [first = "", last = first] = range.split(/[–-]/);
  const compared = (bound: string): number =>
    clause.split(".", bound.split(".").length).join(".").localeCompare(bound, "en", { numeric: true });
  return compared(first) >= 0 && compared(last) <= 0;
}

/** The passages at the places that a reference gives for their source. `others` are all the sources that it names. */
function placesIn(target: string, source: string, others: readonly string[], passages: readonly Passage[]): Passage[] {
  const start = Math.max(0, target.indexOf(basename(source)));
  const ends = others.map((other) => target.indexOf(basename(other))).filter((at) => at > start);
  const own = target.slice(start, Math.min(...ends));
  const clauses = [...own.matchAll(CLAUSES)].flatMap(([, numbers = ""]) => numbers.split(/, | and /));
  const isInClause = ({ clause }: SourceSentence): boolean =>
    clause !== undefined && clauses.some((range) => isWithin(clause, range));
  // The page beside a clause only helps to find it, and is cited whole only where the clause isn't found.
  const hasClause = passages.some(({ sentences }) => sentences.some(isInClause));
  const isAtPlace = numberedPlacesIn(hasClause ? own.replace(CLAUSES, "") : own);
  return passages.filter(({ sentences }) => sentences.some((each) => isInClause(each) || isAtPlace(each.place)));
}

/** Makes the function that follows a sentence's citations into some sources. `file` is the document that has them. */
export function citationReader(
  index: KeywordIndex,
  sources: Sources,
  file = ".",
): (text: string, citations: readonly Citation[]) => Cited {
  const loaded = new Map<string, Passage[]>();
  const passagesOf = (source: string): Passage[] =>
    loaded.get(source) ?? loaded.set(source, index.passagesOf(source, MOST_PASSAGES)).get(source) ?? [];

  const wholeTexts = new Map<string, string>();
  function hasWords(source: string, quote: string): boolean {
    if (!wholeTexts.has(source)) wholeTexts.set(source, words(passagesOf(source).map(textOf).join(" ")));
    return quote.split(/…|\.\.\./).every((piece) => wholeTexts.get(source)?.includes(words(piece).trim()));
  }

  return (text, citations) => {
    const named = citations.map(({ target: raw, firm }) => {
      // A footnote comes as it is typed, with Markdown's escapes or Word's closing quotation.
      const [target = "", ...rest] = raw
        .replace(/\\([^\p{L}\d\s])/gu, "$1")
        .replace(/<(https?:[^>]+)>/g, "$1")
        .replace(CLOSING_QUOTATION, "")
        .split(/ — |(?<=\.) (?=(?:select|with) )/i);
      return {
        target,
        firm,
        quote: CLOSING_QUOTATION.exec(raw)?.[1],
        working: rest.join(" — "),
        sources: sourcesCited(target, file, sources),
      };
    });
    const cited = [...new Set(named.flatMap((each) => each.sources))];
    const all = named.flatMap(({ target, sources: own }) =>
      ([PLACES, CLAUSES].some((pattern) => target.search(pattern) >= 0) ? own : []).flatMap((source) =>
        placesIn(target, source, own, passagesOf(source)),
      ),
    );
    const fits = passagesWithin(all, MOST_CITED).length === new Set(all).size;
    const ids = new Set(all.map(({ id }) => id));
    const working = named
      .map((each) => each.working)
      .filter(Boolean)
      .join("; ");
    // Word has no backticks.
    const queries = Array.from(
      working.matchAll(/`((?:select|with)\b[^`]+)`|(?:^|; )(select\b[^;]+|with\b[^;]+\bselect\b[^;]+)/gi),
      ([, marked, bare]) => marked ?? bare ?? "",
    );
    return {
      sources: cited,
      misquoted: named.find(
        ({ quote, sources: own }) => quote && own.length > 0 && !own.some((source) => hasWords(source, quote)),
      )?.quote,
      places: passagesWithin(fits ? all : index.find(text, 200, cited).filter(({ id }) => ids.has(id)), MOST_CITED),
      missing:
        cited.length === 0
          ? named.find(({ firm, target }) => firm && !OF_THE_REQUEST.test(target) && !ALL_SOURCES.test(target))?.target
          : undefined,
      working: working.includes("=") || queries.length > 0 ? working : undefined,
      request: named.flatMap(({ target }) => OF_THE_REQUEST.exec(target)?.[1] ?? []).join(" ") || undefined,
      queries,
    };
  };
}

/** A sentence that cites a place must be supported there, or right beside it. */
export function heldToItsCitation({ sources, places }: Cited, verdict: Verdict): Verdict {
  const found = (verdict.found ?? []).filter(({ source }) => source !== THE_REQUEST);
  const isAtThePlace = (note: Note): boolean =>
    // A query's result and a whole document have no one place.
    places.length === 0 ||
    !note.span ||
    note.query !== undefined ||
    places.some(({ id }) => Math.abs(id - positionOf(note).passage) <= 1);
  const [right] = found;
  if (sources.length === 0 || !right || found.some((note) => sources.includes(note.source) && isAtThePlace(note)))
    return verdict;
  const reason = `What it cites doesn't support it, but ${shortName(right.source)}, ${right.location} does. Cite that.`;
  return { ...unsupported(reason), found };
}
