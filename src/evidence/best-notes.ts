import type { Reranker } from "../embedded/reranker.ts";
import { type Passage, textOf } from "../sources/passages.ts";
import { COVERED, type Findings, headed } from "../sources/search.ts";
import { distinctiveWords } from "../sources/topic.ts";
import { countWords, shareIn, stemsOf } from "../sources/words.ts";
import { type Note, notesIn } from "./notes.ts";

/** A passage that scores this far below the best is about something else. */
const SCORE_RANGE = 7;
const SENTENCES_PER_PASSAGE = 3;
const WORDS_PER_PASSAGE = 45;

/** The reranker sees that a passage is on the subject, but hardly whether it tells a cause or an effect. */
const CUES: [asked: RegExp, told: RegExp][] = [
  [
    /\b(?:caus\w+|why|reasons?|origins?|began|begin|start\w*|led to)\b/i,
    /\b(?:because|caused|due to|in response to|trigger\w+|began|launched|contributed|origin\w+|prompted|sparked|arose)\b/gi,
  ],
  [
    /\b(?:follow\w*|effects?|affect\w*|impacts?|consequences?|results?|aftermath|legacy|chang\w+)\b/i,
    /\b(?:led to|result\w*|impacts?|effects?|influence\w*|forced|reduced|increased|consequen\w+|aftermath|ever since)\b/gi,
  ],
];

function cueBonus(question: string, text: string): number {
  return CUES.reduce(
    (sum, [asked, told]) => sum + (asked.test(question) ? Math.sqrt(text.match(told)?.length ?? 0) : 0),
    0,
  );
}

/** What makes a sentence a poor thing to build a text from. */
function awkwardness({ text, kind, lead, standsAlone, english }: Note): number {
  const words = countWords(text);
  const quoted = text.match(/["“][^"”]*["”]/g)?.join("").length ?? 0;
  return (
    (standsAlone ? lead.length : 3) +
    (english && kind === "paragraph" && (words < 7 || !/[.!]["”')]?$/.test(text)) ? 6 : 0) +
    Math.max(0, words - 38) / 5 +
    (4 * quoted) / text.length +
    (text.match(/[([;]/g)?.length ?? 0) / 2
  );
}

function relevantPassages({ hits, document }: Findings, question: string): Passage[] {
  const best = hits[0]?.score ?? null;
  const asked = stemsOf(distinctiveWords(question).join(" "));
  const share = (passage: Passage): number => shareIn(asked, stemsOf(headed(passage)));
  const bestShare = Math.max(...hits.map(({ passage }) => share(passage)));
  const home = (passage: Passage): boolean => passage.source === hits[0]?.passage.source;
  return hits
    .map(({ passage, score }, rank) => {
      const fits =
        score === null || best === null
          ? share(passage) >= bestShare * (home(passage) ? 0.6 : 0.8)
          : score > Math.max(COVERED - (home(passage) ? 1 : 0), best - SCORE_RANGE / (home(passage) ? 1 : 1.5));
      // Documents tend to say first what matters most.
      const position = document.findIndex(({ id }) => id === passage.id);
      const lateness = document.length === 0 ? 0 : 0.8 * Math.log(position === -1 ? document.length + 1 : position + 1);
      return {
        passage,
        fits,
        worth: (score ?? -Math.log(rank + 1)) - lateness + 0.6 * cueBonus(question, textOf(passage)),
      };
    })
    .filter(({ fits }) => fits)
    .sort((a, b) => b.worth - a.worth)
    .map(({ passage }) => passage);
}

/** The researcher's plain way: the best few sentences of each of the best passages, enough for a number of words. */
export async function bestNotes(
  findings: Findings,
  question: string,
  words: number,
  reranker: Reranker | undefined,
): Promise<Note[]> {
  const wanted = Math.ceil(words / WORDS_PER_PASSAGE) * 2 + 2;
  const passages = relevantPassages(findings, question).slice(0, wanted);
  const asked = stemsOf(question);
  const first: Note[] = [];
  const spare: Note[] = [];

  for (const passage of passages) {
    const notes = notesIn(passage).filter(({ kind }) => kind !== "code");
    const texts = notes.map(({ text }) => `${passage.title}. ${text}`);
    const scores =
      reranker && findings.hits[0]?.score !== null
        ? (await reranker(question, texts)).map((score) => score / 2)
        : notes.map(({ text }) => 4 * shareIn(asked, stemsOf(text)));
    // A paragraph's opening sets the scene for the rest.
    const worth = notes.map(
      (note, at) => (scores[at] ?? 0) + cueBonus(question, note.text) - awkwardness(note) + 2.5 / (at + 1),
    );
    const ranked = notes.map((note, at) => ({ note, worth: worth[at] ?? 0 })).sort((a, b) => b.worth - a.worth);
    const usable = ranked.map(({ note }) => note).filter((note, at) => at === 0 || awkwardness(note) < 5);
    first.push(...usable.slice(0, SENTENCES_PER_PASSAGE));
    spare.push(...usable.slice(SENTENCES_PER_PASSAGE));
  }
  return [...first, ...spare].slice(0, wanted * SENTENCES_PER_PASSAGE);
}
