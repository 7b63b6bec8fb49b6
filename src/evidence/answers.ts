import type { Reranker } from "../embedded/reranker.ts";
import type { Hit } from "../sources/search.ts";
import { shareIn, stemsOf } from "../sources/words.ts";
import { caveatOf } from "./caveats.ts";
import { type Note, notesIn } from "./notes.ts";
import { newNames } from "./rules.ts";

const PASSAGES = 3;
/** In points of the reranker's score: what a sentence's passage counts for, the question's words, and the right kind of answer. */
const WEIGHT = { passage: 0.5, words: 3, kind: 2 };

/** The reranker sees that a sentence is on the subject, but hardly whether it has the date or the name that was asked for. */
function hasTheKind(question: string, text: string): boolean {
  if (/\b(?:when|what year|how (?:many|much|long|old))\b/i.test(question))
    return (text.match(/\d+/g) ?? []).some((figure) => !question.includes(figure));
  return /\b(?:who|whom|where|name)\b/i.test(question) && newNames(`And ${text}`, question).length > 0;
}

/** Whether a question's form says that it wants a date, a number, a name or a place. */
export const asksForOneFact = (question: string): boolean =>
  /^(?:(?:in|on|by|at) )?(?:when|where|(?:what|which) (?:year|date|day)|how (?:many|much|long|old))\b.*\?$/i.test(
    question,
  );

/** The sentence that answers a narrow question. */
export async function answerTo(question: string, hits: readonly Hit[], reranker: Reranker): Promise<Note | undefined> {
  const asked = stemsOf(question);
  const candidates: { note: Note; worth: number }[] = [];
  for (const { passage, score } of hits.slice(0, PASSAGES)) {
    const among = notesIn(passage).filter((note) => note.kind !== "code" && !caveatOf(note));
    const scores = await reranker(
      question,
      among.map(({ text }) => `${passage.title}. ${text}`),
    );
    for (const [at, note] of among.entries()) {
      const signs =
        WEIGHT.words * shareIn(asked, stemsOf(note.text)) + WEIGHT.kind * Number(hasTheKind(question, note.text));
      candidates.push({ note, worth: (scores[at] ?? 0) + WEIGHT.passage * (score ?? 0) + signs });
    }
  }
  return candidates.sort((a, b) => b.worth - a.worth)[0]?.note;
}
