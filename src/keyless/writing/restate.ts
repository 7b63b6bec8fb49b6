import { z } from "zod";
import type { Answer, Ask, AskOptions } from "../../models/ask.ts";
import { tokensIn } from "../../models/chat.ts";
import { type Role, role } from "../../models/role.ts";
import { quoteOf, type ResearchNote } from "../../research/notes.ts";
import { oneLine } from "../../text/lines.ts";
import { splitSentences } from "../../text/sentences.ts";
import { countWords } from "../../text/words.ts";
import { driftOf, driftOfAnswer, withoutAsides } from "./drift.ts";
import { spelledOut } from "./initialisms.ts";

const Rewording = z.object({ sentence: z.string() });
type Rewording = z.infer<typeof Rewording>;

/** A note may become one more sentence for each this many of its words. Each is then checked. */
const WORDS_TO_SPLIT = 22;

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

/** Decoding is greedy, so each further try needs another prompt. */
const WAYS = {
  answer: way("Answer the question from the text, in one full sentence.", [
    [
      "Text: The orchard, which monks had planted, was sold in 1902 to a brewer, Ida Voss; she kept bees there.\nQuestion: Who bought the orchard?",
      "The brewer Ida Voss bought the orchard in 1902.",
    ],
    [
      "Text: The choir sings in the crypt. It may have up to 40 members, and tours in May.\nQuestion: How large is the choir?",
      "The choir may have up to 40 members.",
    ],
  ]),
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
  short: way("Give the main point of the sentence in fewer, plainer words, as one sentence.", [
    [
      "In wet years the orchard, planted by monks, is the source of most of the pears of the valley, with smaller crops of plums and quinces.",
      "In wet years most of the valley's pears come from the orchard.",
    ],
    [
      "If the tide is high, passengers may be conveyed across the estuary by a ferry, which is operated by the council.",
      "If the tide is high, a ferry may take passengers over the estuary.",
    ],
    [
      "The choir is composed of over 40 singers and two organists; it rehearses in the crypt.",
      "Over 40 singers and two organists make up the choir.",
    ],
  ]),
};

export type Way = keyof typeof WAYS;

/** Only whole English sentences are worth a small model's time. */
export const canBeReworded = (note: ResearchNote): boolean =>
  note.english && note.kind !== "row" && /[.!]["”')]?$/.test(note.text);

/** A small model that copies a double quotation mark ends its JSON string with it. */
const withSingleMarks = (text: string): string => text.replace(/["“]([^"“”]+)["”]/g, "‘$1’");

/** One small step: one note, put plainly. Without a reply, the caller quotes the note. */
export async function restate(
  ask: Ask,
  how: Way,
  note: ResearchNote,
  options: AskOptions<Rewording>,
): Promise<Answer<string[]>> {
  const input =
    how === "answer" ? `Text: ${withoutAsides(quoteOf(note))}\nQuestion: ${note.question}` : withoutAsides(note.text);
  const maxTokens = tokensIn(note.text) + 40;
  const { reply, warnings } = await ask(WAYS[how], withSingleMarks(input), { ...options, maxTokens });
  const text = spelledOut(oneLine(reply?.sentence ?? ""), `${note.title}\n${quoteOf(note)}`);
  const sentences = splitSentences(text).map((sentence) => sentence.text);
  const sound =
    sentences.length <= 1 + countWords(note.text) / WORDS_TO_SPLIT &&
    !(how === "answer" ? driftOfAnswer : driftOf)(text, note);
  return { reply: sound ? sentences : undefined, warnings };
}
