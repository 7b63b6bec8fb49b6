import { basename, dirname, resolve } from "node:path";
import type { Citation, Statement } from "../../document/given/statements.ts";
import { shortName } from "../../render/references.ts";
import type { SourceConflict } from "../../research/conflicts.ts";
import { withoutOutdated } from "../../research/conflicts.ts";
import { type Note, quoteOf } from "../../research/notes.ts";
import type { KeywordIndex } from "../../sources/keyword-index.ts";
import { shareIn, stemsOf, wordsOf } from "../../text/words.ts";
import { caveatOf, speaksOfCaveats } from "../caveats.ts";
import { findConflicts } from "../conflicts.ts";
import { findNotes } from "../finder.ts";
import { leans } from "../leaning.ts";
import { notesWithLeads } from "../notes.ts";

const PASSAGES = 10;
/** Beside the sentences that bring the claim's words, the judge gets those that are most like it. */
const NEAREST = 3;
const MOST_NOTES = 6;
/** Shares of the claim's words. A needless sentence would make an edit to it cost a new verdict. */
const WORTH_ADDING = 0.2;
const SAYS_IT_ALL = 0.85;

export interface FoundEvidence {
  /** Best first. */
  notes: Note[];
  /** How many of the first notes it takes to cover the claim. */
  needed: number;
  disputes: SourceConflict[];
  /** A sentence that matches well, but that its own source marks as a myth or as out of date. */
  disowned: Note | undefined;
  /** The sources that the sentence cites, which alone may support it. */
  cited: string[];
  /** A citation of something that is not among the sources. */
  missing: string | undefined;
}

const words = (text: string): string => ` ${wordsOf(text).join(" ").toLowerCase()} `;

/** The sources that a citation names: by path, or failing that by file name, or by title. */
function sourcesCited({ target }: Citation, file: string, sources: ReturnType<KeywordIndex["sources"]>): string[] {
  const path = target.replace(/[#?].*/, "").replaceAll("%20", " ");
  const names = sources.map(({ source }) => source);
  const tests: ((each: (typeof sources)[number]) => boolean)[] = [
    ({ source }) =>
      resolve(source) === resolve(dirname(file), path) ||
      target.split(/\s+/).includes(source) ||
      // A reference of our own may name several documents, each before its places.
      [source, shortName(source, names)].some((name) => ` ${target}`.includes(` ${name},`)),
    ({ source }) => words(path).includes(words(basename(source))),
    ({ title }) => !target.includes("/") && words(target).includes(words(title)),
  ];
  return (tests.map((test) => sources.filter(test)).find((found) => found.length > 0) ?? []).map(
    ({ source }) => source,
  );
}

/** Makes the function that finds a sentence's evidence. A document is never evidence for itself. */
export function evidenceFinder(
  index: KeywordIndex,
  file: string | undefined,
): (statement: Statement) => Promise<FoundEvidence> {
  const all = index.sources();
  const others = all.filter(({ source }) => file === undefined || resolve(source) !== resolve(file));

  return async ({ text, before, heading, citations }) => {
    const named = citations.map((citation) => ({ ...citation, sources: sourcesCited(citation, file ?? ".", others) }));
    const cited = [...new Set(named.flatMap(({ sources }) => sources))];
    const missing = cited.length === 0 ? named.find(({ firm }) => firm)?.target : undefined;
    const within =
      cited.length > 0 ? cited : others.length < all.length ? others.map(({ source }) => source) : undefined;
    const context = leans(text) ? before || heading : "";
    const passages = [
      ...index.find(text, PASSAGES, within),
      ...(context ? index.find(`${text} ${context}`, PASSAGES, within) : []),
    ];
    const everything = [...new Map(passages.map((passage) => [passage.id, passage])).values()].flatMap(notesWithLeads);

    let candidates = speaksOfCaveats(text) ? everything : everything.filter((note) => !caveatOf(note));
    // "It cost 9 million" must not be proved by what something else cost.
    const own = stemsOf(text);
    const referents = new Set([...stemsOf(context)].filter((stem) => !own.has(stem)));
    const anchored = candidates.filter((note) => shareIn(referents, stemsOf(quoteOf(note))) > 0);
    if (
      /^(?:it|its|they|their|he|his|she|her)\b/i.test(text) &&
      anchored.some((note) => shareIn(own, stemsOf(note.text)) >= 0.3)
    )
      candidates = anchored;

    const disputes = await findConflicts(findNotes(text, context, candidates), candidates, undefined);
    const [closest] = findNotes(text, context, everything);
    const disowned = closest && !candidates.includes(closest) && caveatOf(closest) ? closest : undefined;
    const current = withoutOutdated(candidates, disputes);
    const needed = findNotes(text, context, current);
    const nearest = current
      .map((note) => ({ note, share: shareIn(own, stemsOf(note.text)) }))
      .sort((a, b) => b.share - a.share)
      .slice(0, NEAREST)
      .flatMap(({ note, share }, _, [best]) => (share >= WORTH_ADDING && (best?.share ?? 0) < SAYS_IT_ALL ? note : []));
    return {
      notes: [...new Set([...needed, ...nearest])].slice(0, MOST_NOTES),
      needed: needed.length,
      disputes,
      disowned,
      cited,
      missing,
    };
  };
}
