import type { Note } from "../research/notes.ts";
import { notesIn } from "../research/notes.ts";
import type { Passage, SourceSentence } from "../sources/passages.ts";
import { CODE_TYPES, typeOf } from "../sources/readers/index.ts";
import { splitSentences } from "../text/sentences.ts";
import { leans } from "./leaning.ts";

const LONGEST_LEAD = 2;

/** Whether a text ends inside a quotation that it opened. */
export const leavesQuotationOpen = (text: string): boolean =>
  text.lastIndexOf("“") > text.lastIndexOf("”") ||
  (text.match(/(?<!\d)"|"(?=\p{L})|(?<=\d)"(?=[.,]|$)/gu)?.length ?? 0) % 2 === 1;

/** For each sentence of a passage, those before it that it can't be read without. */
function leadsIn({
  sentences,
  before,
  english,
}: Pick<Passage, "before" | "english"> & { sentences: Pick<SourceSentence, "text" | "kind" | "opens">[] }): Pick<
  Note,
  "lead" | "standsAlone"
>[] {
  let paragraph = "";
  // A sentence in the middle of someone's speech leans too: alone, it would read as the source's own claim.
  const leaning = sentences.map(({ text, kind, opens }) => {
    const isSpeech = !opens && leavesQuotationOpen(paragraph);
    paragraph = opens ? text : `${paragraph} ${text}`;
    return english && kind !== "code" && kind !== "row" && (isSpeech || leans(text));
  });
  const texts = [before ?? "", ...sentences.map(({ text }) => text)];
  const pointsBack = [english && leans(before ?? ""), ...leaning];

  return sentences.map((_, at) => {
    const own = at + 1;
    let start = own;
    while (pointsBack[start] && own - start < LONGEST_LEAD && texts[start - 1]) start--;
    return { lead: texts.slice(start, own), standsAlone: !pointsBack[start] };
  });
}

/** A passage's notes, each with what it takes to quote it alone. */
export function notesWithLeads(passage: Passage): Note[] {
  const leads = leadsIn(passage);
  return notesIn(passage).map(({ setting: _, ...note }, at) => ({ ...note, ...leads[at] }));
}

/** A note that a capable model picked, made ready for quoting alone. */
export function withLead<T extends Note>(note: T): T {
  if (note.setting === undefined) return note;
  const { passage, text, kind, english } = note;
  const earlier = passage.slice(0, passage.indexOf(text));
  const sentences = earlier
    .split("\n")
    .flatMap((line) => splitSentences(line).map(({ text }, at) => ({ text, kind, opens: at === 0 })));
  const own = { text, kind, opens: earlier === "" || earlier.endsWith("\n") };
  return { ...note, setting: undefined, ...leadsIn({ sentences: [...sentences, own], before: null, english }).at(-1) };
}

/** A listing among prose is an example, and no statement. In a file of code, the lines are all that there is to quote. */
export const isQuotable = ({ kind }: Note, { source }: Passage): boolean =>
  kind !== "code" || CODE_TYPES.has(typeOf(source));
