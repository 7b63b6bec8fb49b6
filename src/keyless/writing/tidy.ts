import { type Block, isProse, type Sentence, wordsIn } from "../../document/draft.ts";
import type { ResearchNote } from "../../research/notes.ts";
import { shareIn, stemsOf } from "../../text/words.ts";
import { leans } from "../leaning.ts";
import { untold } from "../presumed.ts";

const SHORTEST_PARAGRAPH = 40;
const LONGEST_JOINED_PARAGRAPH = 110;

/** Drops repeats and sentences that rewording left without their referent, then joins paragraphs too short to stand. */
export function tidyDraft(blocks: readonly Block[], task: string, notes: readonly ResearchNote[]): Block[] {
  const told = stemsOf(task);
  const said: Set<string>[] = [];
  let dropped = false;

  function stays({ text, notes: cited }: Sentence): boolean {
    const stems = stemsOf(text);
    const note = cited.length === 1 ? notes.find(({ id }) => id === cited[0]) : undefined;
    const known = new Set([...told, ...stemsOf([note?.title, ...(note?.headings ?? [])].join(" "))]);
    // A quotation that brings its lead tells the reader itself.
    const presumes = note?.lead.length && text.startsWith(note.lead[0] ?? "") ? [] : (note?.presumes ?? []);
    const lost =
      said.length > 0 && untold(presumes, known).some((choices) => choices.split("|").some((stem) => stems.has(stem)));
    dropped = lost || (dropped && leans(text)) || said.some((earlier) => shareIn(stems, earlier) === 1);
    if (dropped) return false;
    said.push(stems);
    for (const stem of stems) told.add(stem);
    return true;
  }

  const result: Block[] = [];
  for (const whole of blocks) {
    const block = isProse(whole) ? { ...whole, sentences: whole.sentences.filter(stays) } : whole;
    const last = result.at(-1);
    const above = wordsIn(last ? [last] : []);
    const own = wordsIn([block]);
    const joins = last?.kind === "paragraph" && block.kind === "paragraph" && Math.min(above, own) < SHORTEST_PARAGRAPH;
    if (joins && above + own <= LONGEST_JOINED_PARAGRAPH) last.sentences.push(...block.sentences);
    else result.push(block);
  }
  return result;
}
