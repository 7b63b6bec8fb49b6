import type { Reranker } from "../models/embedded/reranker.ts";
import type { Note } from "../research/notes.ts";
import { contentWords, countWords, shareIn, stemsOf } from "../text/words.ts";
import { bestPassages, cueBonus } from "./best-passages.ts";
import { caveatOf, speaksOfCaveats } from "./caveats.ts";
import { isQuotable, leavesQuotationOpen, notesWithLeads } from "./notes.ts";
import { presumedBy, untold } from "./presumed.ts";
import type { Findings } from "./search.ts";

/** What one passage gives a text before the next has its turn. Less makes a text jump about. */
const WORDS_PER_PASSAGE = 56;
const WORDS_OF_THE_BEST_PASSAGE = 90;
export const TOO_AWKWARD = 5;
/** "He began a reform there", but not "There was a reform". */
const THERE =
  /\b(?<!\b(?:is|are|was|were) )there\b(?! (?:\w+ly |also |still )?(?:is|are|was|were|ha[sd]|have|may|might|can|could|will|would|must|should|exist|remain|seem|appear))/;
const PLACE = /\b(?:[Ii]n|[Aa]t|to|reached|visited|entered) (?:the )?\p{Lu}/u;

/** What makes a sentence a poor thing to build a text from. */
export function awkwardness({ text, kind, lead, standsAlone, english, passage }: Note): number {
  const words = countWords(text);
  const quoted = text.match(/["“][^"”]*(?:["”]|$)/g)?.join("").length ?? 0;
  const isFragment =
    english && kind === "paragraph" && (words < 4 || !/[.!]["”')]?$/.test(text) || leavesQuotationOpen(text));
  // Its lead would come from a passage that the text may not have, or it points at a place in its own document.
  const isAdrift =
    !standsAlone ||
    !lead.every((each) => passage.includes(each)) ||
    /\b(?:see|described|shown|mentioned) (?:above|below)\b/.test(text);
  // Past a paragraph's opening, "their" may well mean someone in a sentence that the text leaves out.
  const pronoun =
    lead.length === 0 && !passage.startsWith(text) ? text.search(/\b(?:they|their|them|he|his|him|she|her)\b/) : -1;
  const loose =
    pronoun === -1 ? 0 : contentWords(text.slice(0, pronoun)).some((word) => /^\p{Lu}/u.test(word)) ? 1.5 : TOO_AWKWARD;
  const isElsewhere = lead.length === 0 && THERE.test(text) && !PLACE.test(text.slice(0, text.search(THERE)));
  const brackets = text.match(/[([;]/g)?.length ?? 0;
  return (
    lead.length +
    loose +
    (isFragment || isAdrift || isElsewhere ? 6 : 0) +
    Math.max(0, words - 38) / 5 +
    (6 * quoted) / text.length +
    brackets / 2
  );
}

/** A note, after the sentences of its passage that it leans on or that introduce what it presumes. */
function withItsNeeds(note: Note, passage: readonly Note[], told: ReadonlySet<string>): Note[] {
  const earlier = passage.slice(0, passage.indexOf(note));
  const introductions = untold(presumedBy(note, ""), told).flatMap(
    (choices) => earlier.find(({ text }) => untold([choices], stemsOf(text)).length === 0) ?? [],
  );
  const needs = new Set([...introductions, ...(note.lead.length > 0 ? earlier.slice(-1) : [])]);
  return [...[...needs].flatMap((need) => withItsNeeds(need, passage, told)), note];
}

/** The researcher's plain way: the best few sentences of each of the best passages, enough for a number of words. */
export async function bestNotes(
  findings: Findings,
  question: string,
  words: number,
  reranker: Reranker | undefined,
): Promise<Note[]> {
  const isSafe = (note: Note): boolean => speaksOfCaveats(question) || !caveatOf(note);
  // What was asked for by its number needs nothing before it, whatever words it opens with.
  if (findings.hits[0]?.only) {
    return findings.hits.flatMap(({ passage, only }) =>
      notesWithLeads(passage).flatMap((note, at) => {
        if (!only?.includes(at) || !isSafe(note)) return [];
        return passage.sentences[at]?.opens ? { ...note, lead: [], standsAlone: true } : note;
      }),
    );
  }
  // Twice over, since another question may take the same passages.
  const passages = bestPassages(findings, question).slice(0, Math.ceil(words / WORDS_PER_PASSAGE) * 2 + 2);
  const asked = stemsOf(question);
  const first: Note[] = [];
  const spare: Note[] = [];

  for (const passage of passages) {
    const notes = notesWithLeads(passage).filter((note) => isQuotable(note, passage) && isSafe(note));
    const scores =
      reranker && findings.hits[0]?.score !== null
        ? (
            await reranker(
              question,
              notes.map(({ text }) => `${passage.title}. ${text}`),
            )
          ).map((score) => score / 2)
        : notes.map(({ text }) => 4 * shareIn(asked, stemsOf(text)));
    // A paragraph's opening sets the scene for the rest.
    const ranked = notes
      .map((note, at) => ({
        note,
        worth: (scores[at] ?? 0) + cueBonus(question, note.text) - awkwardness(note) + 2.5 / (at + 1),
      }))
      .sort((a, b) => b.worth - a.worth);

    const told = stemsOf([question, passage.title, ...passage.headings].join(" "));
    const share = passage === passages[0] ? WORDS_OF_THE_BEST_PASSAGE : WORDS_PER_PASSAGE;
    const picked = new Set<Note>();
    for (const [rank, { note }] of ranked.entries()) {
      const fresh = [...new Set(withItsNeeds(note, notes, told))].filter((each) => !picked.has(each));
      // The best sentence of the best passage is likely the answer itself, so it is taken as it is.
      const isAnswer = rank === 0 && passage === passages[0];
      if (!isAnswer && (fresh.length > 2 || fresh.some((each) => awkwardness(each) >= TOO_AWKWARD))) continue;
      const length = [...picked].reduce((sum, { text }) => sum + countWords(text), 0);
      (length < share ? first : spare).push(...fresh);
      for (const each of fresh) picked.add(each);
    }
  }
  return [...first, ...spare.slice(0, Math.ceil(words / 10))];
}
