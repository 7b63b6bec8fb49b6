import { z } from "zod";
import type { ChartRequest } from "../chart-request.ts";
import type { RoleName } from "../options.ts";
import { countWords } from "../text/words.ts";
import type { TemplatePlace } from "./template/parts.ts";

/** A `step` is an item of a numbered list. A table is a run of `row`s, of which the first is its header. A `chart` holds its title. */
export const BlockKind = z.enum(["title", "heading", "paragraph", "item", "step", "row", "quotation", "code", "chart"]);
export type BlockKind = z.infer<typeof BlockKind>;

/** A stretch of a sentence's text that is set in bold, or else in italics. Stretches never overlap. */
export interface Emphasis {
  start: number;
  end: number;
  strong: boolean;
  /** Bold, and in italics too. */
  italic?: true;
}

export interface Sentence {
  /** Stays the same from draft to draft, and from a run to its children. */
  id: string;
  text: string;
  /** The ids of the notes that it cites, as the writer gave them: one may be unknown. */
  notes: string[];
  /** How its writer worked out the figures that the notes don't state. */
  formulas?: string[];
  emphasis?: Emphasis[];
  /** A row's cells, of which its `text` and `notes` are made. A row of stored formats 1 to 3 has none, and is checked whole. */
  cells?: Sentence[];
  /** A person wrote it, or the words that it is read with. It is never cut or rewritten: if it fails, it is flagged. */
  pinned?: "edit" | "beside an edit";
  /** It is a template's fixed wording, which no model may change and which is cut if it fails, or has a field filled in or left open. */
  template?: "wording" | "field" | "open";
}

/** Where a block stands in the document's tree. `treeOf` builds the tree from these. */
export interface Placed {
  kind: BlockKind;
  /** A heading's level: 2, the default, is a section under the title. */
  level?: number;
  /** How many list items it stands inside. */
  depth?: number;
  /** Set on a header row, so that two tables can follow each other. */
  opens?: true;
  /** A step's number, where its author gave it one. */
  number?: number;
}

/** A title, a heading, a row, a chart and a piece of code have one sentence each. */
export interface Block extends Placed {
  sentences: Sentence[];
  /** Code only. */
  language?: string;
  /** A chart only. */
  chart?: ChartRequest;
  /** A heading of the user's outline. It stays even with nothing under it. */
  outlined?: true;
  /** Where it goes in the user's template. */
  place?: TemplatePlace;
  /** A person has typed over the text. Its open fields are then those that they left, and code adds none. */
  asTyped?: true;
}

/** Plain JSON, with no verdicts in it: they are kept apart, so that an edit can't inherit one. */
export interface Draft {
  by: RoleName | "person";
  /** 0 for the first draft, then the number of the revision. */
  round: number;
  blocks: Block[];
  /** Set where a small writer's model failed, and quotations stand in for some or all of its text. */
  fellBack?: boolean;
  /** Set where a capable writer wrote all of it. Code then adds no word of its own to the text. */
  asWritten?: boolean;
  /** The writer could do nothing of what a person asked, and left the text as it was. */
  declines?: boolean;
  /** On the text that a revision starts from: the writer's sentences that a person has taken out, and may put back. */
  retired?: Sentence[];
}

export const isHeading = ({ kind }: { kind: BlockKind }): boolean => kind === "title" || kind === "heading";

export const isListed = ({ kind }: { kind: BlockKind }): boolean => kind === "item" || kind === "step";

export const isProse = ({ kind }: { kind: BlockKind }): boolean =>
  ["paragraph", "item", "step", "quotation"].includes(kind);

export const sentencesIn = (blocks: readonly Block[]): Sentence[] => blocks.flatMap((block) => block.sentences);

/** What gets a verdict of its own: each sentence, and in a table each cell. */
export const leavesIn = (blocks: readonly Block[]): Sentence[] =>
  sentencesIn(blocks).flatMap((sentence) => sentence.cells ?? sentence);

export const bodyOf = (blocks: readonly Block[]): Sentence[] =>
  sentencesIn(blocks.filter((block) => !isHeading(block)));

export const wordsIn = (blocks: readonly Block[]): number =>
  bodyOf(blocks).reduce((sum, { text }) => sum + countWords(text), 0);

/** A sentence that has no id yet. `wellFormed` gives it one. */
export const unnumbered = (text: string, notes: readonly string[] = []): Sentence => ({
  id: "",
  text,
  notes: [...notes],
});

/** For blocks that were numbered apart, and are about to join others. */
export const withoutIds = (blocks: readonly Block[]): Block[] =>
  blocks.map((block) => ({ ...block, sentences: block.sentences.map((sentence) => ({ ...sentence, id: "" })) }));

export const single = (kind: BlockKind, text: string): Block => ({ kind, sentences: [unnumbered(text)] });

export const rowOf = (cells: Sentence[], id = ""): Sentence => ({
  id,
  text: cells.map(({ text }) => text).join(" | "),
  notes: [...new Set(cells.flatMap(({ notes }) => notes))],
  cells,
});

/** What stands in a cell that has no content, or whose content failed the check. */
export const EMPTY_CELL = "–";

export const isEmptyCell = ({ text }: { text: string }): boolean => /^[\s\p{Pd}]*$/u.test(text);

/** The cells of a row that is only a text. */
export const cellsOf = (row: string): string[] =>
  row
    .replace(/^\s*\||\|\s*$/g, "")
    .split("|")
    .map((cell) => cell.trim());

export const cellTextsOf = (row: { text: string; cells?: { text: string }[] }): string[] =>
  row.cells?.map(({ text }) => text) ?? cellsOf(row.text);
