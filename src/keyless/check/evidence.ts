import type { Statement } from "../../document/given/statements.ts";
import { hashOf } from "../../hash.ts";
import { withoutOutdated } from "../../research/conflicts.ts";
import { type Note, positionOf, quoteOf } from "../../research/notes.ts";
import type { KeywordIndex } from "../../sources/keyword-index.ts";
import { contentWords, shareIn, stemsOf, wordsOf } from "../../text/words.ts";
import type { Claim } from "../../verify/claims.ts";
import type { FoundEvidence, Scope } from "../../verify/judges.ts";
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

/**
 * Contracts on one form share a title and most of their words. Where a text has a name that opens only some of them, the
 * others are left out of the search.
 */
function withoutOtherParties(index: KeywordIndex, text: string, within: Scope["within"]): Scope["within"] {
  const sources = index.sources().filter(({ source }) => within?.includes(source) ?? true);
  const others = new Set<string>();
  const meant = new Set<string>();
  for (const name of new Set(contentWords(text).filter((word) => /^\p{Lu}/u.test(word)))) {
    const opened = index.find(name, PASSAGES).filter(({ opening = "" }) => wordsOf(opening).includes(name));
    const siblings = sources.filter(({ title }) => opened.some((passage) => passage.title === title));
    const lacking = siblings.length > 1 ? siblings.filter(({ source }) => index.count(name, source) === 0) : [];
    // A name that most of them have, such as "Ltd", tells nothing.
    if (lacking.length < siblings.length / 2) continue;
    for (const sibling of siblings) (lacking.includes(sibling) ? others : meant).add(sibling.source);
  }
  if (others.size === 0) return within;
  return sources.flatMap(({ source }) => (others.has(source) && !meant.has(source) ? [] : source));
}

/** An amendment quotes the old words and the new. */
function replacesAFigureOf(claim: string, { text }: Note): boolean {
  const [old, next, ...more] = Array.from(text.matchAll(/["“]([^"”]*\d[^"”]*)["”]/g), ([, words = ""]) => words);
  return old !== undefined && next !== undefined && more.length === 0 && claim.includes(old) && !claim.includes(next);
}

/** Finds a sentence's evidence: at the places that it cites, or else by a search. */
export async function findEvidence(
  index: KeywordIndex,
  { text, before, heading }: Pick<Statement, "text" | "before" | "heading">,
  { within: allowed, places }: Scope,
): Promise<FoundEvidence> {
  const within = withoutOtherParties(index, `${heading} ${text}`, allowed);
  const context = leans(text) ? before || heading : "";
  const passages =
    places.length > 0
      ? places
      : [...index.find(text, PASSAGES, within), ...(context ? index.find(`${text} ${context}`, PASSAGES, within) : [])];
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

  const conflicts = await findConflicts(findNotes(text, context, candidates), candidates, undefined);
  const [closest] = findNotes(text, context, everything);
  const disowned = closest && !candidates.includes(closest) && caveatOf(closest) ? closest : undefined;
  const current = withoutOutdated(candidates, conflicts);
  const needed = findNotes(text, context, current);
  const nearest = current
    .map((note) => ({ note, share: shareIn(own, stemsOf(note.text)) }))
    .sort((a, b) => b.share - a.share)
    .slice(0, NEAREST)
    .flatMap(({ note, share }, _, [best]) => (share >= WORTH_ADDING && (best?.share ?? 0) < SAYS_IT_ALL ? note : []));
  return {
    notes: [...new Set([...needed, ...nearest])].slice(0, MOST_NOTES),
    needed: needed.length,
    conflicts,
    disowned,
    amending: everything.find((note) => note.source !== needed[0]?.source && replacesAFigureOf(text, note)),
  };
}

/** For the embedded judge's second look: the best sentences in all the sources, and those on either side of the very best. */
export async function widen(
  index: KeywordIndex,
  claim: Claim,
  within: readonly string[] | undefined,
): Promise<Claim | undefined> {
  const statement = { text: claim.sentence.text, before: claim.before?.text ?? "", heading: claim.heading };
  const { notes: found, conflicts } = await findEvidence(index, statement, { within, places: [] });
  const [best] = found;
  if (!best) return undefined;
  const { passage, sentence } = positionOf(best);
  // The row or item next to it is about something else.
  const beside = [...index.between(passage, passage)]
    .flatMap(notesWithLeads)
    .filter(
      (note) => note.kind === "paragraph" && !caveatOf(note) && Math.abs(positionOf(note).sentence - sentence) === 1,
    );
  const notes = [...new Map([...found, ...withoutOutdated(beside, conflicts)].map((note) => [note.id, note])).values()];
  const isNew = notes.some(({ id }) => !claim.notes.some((note) => note.id === id));
  return isNew ? { ...claim, notes, key: hashOf(claim.key, notes.map(quoteOf)) } : undefined;
}
