import { z } from "zod";
import { countWords } from "../text/words.ts";

/** A `step` is an item of a numbered list. A `row` has its cells parted by " | ", and a table's first is its header. */
export const BlockKind = z.enum(["title", "heading", "paragraph", "item", "step", "row", "quotation", "code"]);
export type BlockKind = z.infer<typeof BlockKind>;

export interface Sentence {
  /** Stays the same from draft to draft for as long as the sentence is left alone. */
  id: string;
  text: string;
  /** The ids of the notes that it cites, as the writer gave them: one may be unknown. */
  notes: string[];
}

/** A title, a heading, a row and a piece of code have one sentence each. */
export interface Block {
  kind: BlockKind;
  sentences: Sentence[];
  /** Code only. */
  language?: string;
}

/** Plain JSON, with no verdicts in it: they are kept apart, so that an edit can't inherit one. */
export interface Draft {
  by: "writer" | "editor" | "reviewer";
  /** 0 for the first draft, then the number of the revision. */
  round: number;
  blocks: Block[];
  /** Set where the writer's model failed, and quotations stand in for some or all of its text. */
  fellBack?: boolean;
  /** Set where a capable writer wrote all of it. Code then adds no word of its own to the text. */
  asWritten?: boolean;
}

export const isHeading = ({ kind }: { kind: BlockKind }): boolean => kind === "title" || kind === "heading";

export const isProse = ({ kind }: { kind: BlockKind }): boolean =>
  ["paragraph", "item", "step", "quotation"].includes(kind);

export const sentencesIn = (blocks: readonly Block[]): Sentence[] => blocks.flatMap((block) => block.sentences);

export const bodyOf = (blocks: readonly Block[]): Sentence[] =>
  sentencesIn(blocks.filter((block) => !isHeading(block)));

export const wordsIn = (blocks: readonly Block[]): number =>
  bodyOf(blocks).reduce((sum, { text }) => sum + countWords(text), 0);

/** A sentence that has no id yet. `assignIds` gives it one. */
export const unnumbered = (text: string, notes: readonly string[] = []): Sentence => ({
  id: "",
  text,
  notes: [...notes],
});

export const single = (kind: BlockKind, text: string): Block => ({ kind, sentences: [unnumbered(text)] });

/** Gives each new sentence an id that no `earlier` one had, and drops blocks and sections that hold nothing. */
export function assignIds(blocks: readonly Block[], earlier: readonly Block[] = []): Block[] {
  let last = sentencesIn([...blocks, ...earlier]).reduce((most, { id }) => Math.max(most, Number(id.slice(1))), 0);
  return blocks
    .filter(({ sentences }) => sentences.length > 0)
    .filter((block, at, all) => block.kind !== "heading" || !isHeading(all[at + 1] ?? block))
    .map((block) => ({
      ...block,
      sentences: block.sentences.map((sentence) => (sentence.id ? sentence : { ...sentence, id: `s${++last}` })),
    }));
}

/** A draft as a model sees it. Only the writer needs the citations. */
export const shownDraft = (blocks: readonly Block[], withNotes = false): object[] =>
  blocks.map(({ kind, sentences }) => ({
    kind,
    sentences: withNotes ? sentences : sentences.map(({ id, text }) => ({ id, text })),
  }));

export const cellsOf = (row: string): string[] => row.replace(/^\s*\||\|\s*$/g, "").split("|");
