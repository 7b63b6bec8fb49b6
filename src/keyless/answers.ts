import type { Reranker } from "../models/embedded/reranker.ts";
import type { Note } from "../research/notes.ts";
import { shareIn, stemsOf } from "../text/words.ts";
import { newNames } from "../verify/rules.ts";
import { caveatOf } from "./caveats.ts";
import { isQuotable, notesWithLeads } from "./notes.ts";
import type { Hit } from "./search.ts";

const PASSAGES = 3;
/** The reranker's scores for a sentence alone, after the one before it and for its passage; then two signs from 0 to 1. */
const WEIGHT = { alone: 0.35, inContext: 0.6, passage: 1, words: 1.25, kind: 1.5 };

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
    const notes = notesWithLeads(passage);
    for (const [at, note] of notes.entries()) {
      if (!isQuotable(note, passage) || caveatOf(note)) continue;
      // Often one sentence names the subject, and the next gives the answer.
      const readings = [note.text, at > 0 ? `${notes[at - 1]?.text} ${note.text}` : note.text];
      const [alone = 0, inContext = 0] = await reranker(
        question,
        readings.map((text) => `${passage.title}. ${text}`),
      );
      const scores = WEIGHT.alone * alone + WEIGHT.inContext * inContext + WEIGHT.passage * (score ?? 0);
      const signs =
        WEIGHT.words * shareIn(asked, stemsOf(note.text)) + WEIGHT.kind * Number(hasTheKind(question, note.text));
      candidates.push({ note, worth: scores + signs });
    }
  }
  return candidates.sort((a, b) => b.worth - a.worth)[0]?.note;
}
