import type { Note } from "../research/notes.ts";
import { stemsOf } from "../text/words.ts";
import { leans } from "./leaning.ts";

const MOST_NOTES = 5;
/** A further sentence must bring this share of the claim's weight that the others lack. */
const WORTH_ADDING = 0.04;

/**
 * The source sentences that bear on a claim, best first: each is the one that adds most of the claim's words that are
 * still missing, rare words counting most. So a claim that joins facts from several sentences gets them all.
 */
export function findNotes(claim: string, before: string, notes: readonly Note[]): Note[] {
  const passages = [...new Set(notes.map(({ passage }) => passage))];
  const candidates = notes.map((note) => ({
    note,
    rank: passages.indexOf(note.passage),
    own: stemsOf(note.text),
    around: stemsOf([...note.lead, ...note.headings, note.title].join(" ")),
  }));
  const rarity = (stem: string): number =>
    Math.log(1 + (candidates.length + 5) / (1 + candidates.filter(({ own }) => own.has(stem)).length));
  const weights = new Map([...stemsOf(claim)].map((stem) => [stem, rarity(stem)]));
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  // "It" may mean anything in the sentence before, so those words break ties.
  const context = leans(claim) ? stemsOf(before) : new Set<string>();

  const missing = new Set(weights.keys());
  const picked: Note[] = [];
  while (picked.length < MOST_NOTES) {
    const gains = candidates
      .filter(({ note }) => !picked.includes(note))
      .map((candidate) => {
        const { note, rank, own, around } = candidate;
        const share = (stems: Iterable<string>, held: Set<string>): number =>
          [...stems].reduce((sum, stem) => sum + (held.has(stem) ? (weights.get(stem) ?? 1) : 0), 0) / total;
        const fresh = share(missing, own);
        const isNear = picked.some((other) => other.passage === note.passage);
        const rest =
          0.3 * share(weights.keys(), own) +
          0.3 * share(missing, around) +
          0.05 * (share(context, own) + share(context, around));
        return { ...candidate, fresh, gain: fresh + rest + (isNear ? 0.03 : 0) - 0.005 * rank - 0.001 * own.size };
      });
    const [best] = gains.filter(({ fresh }) => fresh >= WORTH_ADDING).sort((a, b) => b.gain - a.gain);
    if (!best) break;
    picked.push(best.note);
    for (const stem of [...best.own, ...best.around]) missing.delete(stem);
  }
  return picked;
}
