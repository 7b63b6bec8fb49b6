import { z } from "zod";
import type { Note } from "../evidence/notes.ts";
import { splitSentences } from "../evidence/sentences.ts";
import type { Answer, Ask, AskOptions } from "../models/ask.ts";
import { tokensIn } from "../models/chat.ts";
import { type Role, role } from "../models/role.ts";
import { oneLine } from "../sources/passages.ts";
import { driftOf } from "./drift.ts";

const Rewording = z.object({ sentence: z.string() });
type Rewording = z.infer<typeof Rewording>;

const KEEP = "Keep its facts, names and numbers exactly. Add nothing.";

/** A small model leaks the words of its examples, so these are on subjects that `driftOf` would notice. */
const way = (instructions: string, examples: [string, string][]): Role<Rewording> =>
  role({
    name: "writer",
    fixed: true,
    instructions: `${instructions} ${KEEP}`,
    output: Rewording,
    examples: examples.map(([input, sentence]) => ({ input, reply: { sentence } })),
  });

/** Decoding is greedy, so a second try needs another prompt. The second stays closer to the note. */
export const WAYS = {
  free: way("Rewrite the sentence in plain English, in a different order.", [
    [
      "Owing to a shortage of timber, construction of the bridge, which had commenced in 1821, was suspended by the council for nearly three years.",
      "The council halted work on the bridge, begun in 1821, for nearly three years because timber was short.",
    ],
    [
      "It is thought to have been employed extensively in the manufacture of wiring.",
      "It is thought to have been widely used to make wiring.",
    ],
    [
      "A rise in rents of 12% was recorded between 2010 and 2014, although no increase was observed in coastal towns.",
      "Between 2010 and 2014 rents rose by 12%, though they did not rise in coastal towns.",
    ],
  ]),
  close: way("Copy the sentence, but put simpler words in place of two or three, and leave out anything in brackets.", [
    [
      "The orchard (planted by monks) subsequently produced approximately 40 tonnes of pears annually.",
      "The orchard later gave about 40 tonnes of pears a year.",
    ],
    [
      "They did not commence the repairs until additional funds were obtained.",
      "They did not begin the repairs until more money was found.",
    ],
    [
      "In 1902 the choir may have had a major influence on numerous composers.",
      "The choir may have had a strong influence on many composers in 1902.",
    ],
  ]),
};

/** Only whole English sentences are worth a small model's time. */
export const canBeReworded = (note: Note): boolean =>
  note.english && note.kind !== "row" && /[.!]["”')]?$/.test(note.text);

/** One small step: one note, put plainly. Without a reply, the caller quotes the note. */
export async function restate(
  ask: Ask,
  how: Role<Rewording>,
  note: Note,
  options: AskOptions<Rewording>,
): Promise<Answer<string>> {
  const { reply, warnings } = await ask(how, note.text, { ...options, maxTokens: tokensIn(note.text) + 40 });
  const text = oneLine(reply?.sentence ?? "");
  const sound = splitSentences(text).length === 1 && !driftOf(text, note);
  return { reply: sound ? text : undefined, warnings };
}
