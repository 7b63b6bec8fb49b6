import { z } from "zod";
import { oneLine, printable } from "../text/lines.ts";
import { splitSentences } from "../text/sentences.ts";
import { type Block, BlockKind, isProse, type Sentence, unnumbered } from "./draft.ts";

export const WrittenSentence = z.object({
  text: z.string().describe("One sentence, with no citation mark and no Markdown but `code`."),
  notes: z.array(z.string()).describe("The ids of the source sentences that it rests on."),
});
export type WrittenSentence = z.infer<typeof WrittenSentence>;

export const WrittenKind = BlockKind.exclude(["title", "quotation"]).describe(
  'item: one bullet of a list. step: one entry of a numbered list. row: one row of a table, cells parted by " | ", the header first.',
);

export const WrittenBlock = z.object({
  kind: WrittenKind,
  language: z.string().nullable().describe("For code, its language."),
  sentences: z.array(WrittenSentence).describe("For a heading, a row or code, one entry with all of it."),
});
export type WrittenBlock = z.infer<typeof WrittenBlock>;

/** A code block's language is published without a check, so only these names pass. */
const LANGUAGES = new Set(
  `bash c c# c++ clojure console cpp csharp css dart diff dockerfile elixir erlang go graphql haskell hcl html ini java javascript
  js json jsx julia kotlin latex lua makefile markdown matlab perl php powershell py python r ruby rust scala sh shell sql swift
  text toml ts tsx typescript xml yaml zig zsh`.split(/\s+/),
);

const NOTE_MARK = /\s*[[(]\s*p\d+s\d+(?:\s*[,;]\s*p\d+s\d+)*\s*[\])]/g;

/** What a model calls a sentence may be several, and each needs its own verdict. Ids typed into the text count as cited. */
export function sentencesFrom(kind: BlockKind, { text, notes }: WrittenSentence): Sentence[] {
  if (kind === "code") return text.trim() ? [unnumbered(printable(text).replace(/^\n+|\s+$/g, ""), notes)] : [];
  const typed = text.match(NOTE_MARK)?.flatMap((mark) => mark.match(/p\d+s\d+/g) ?? []) ?? [];
  const line = oneLine(text.replace(NOTE_MARK, ""));
  const texts = isProse({ kind }) ? splitSentences(line).map((sentence) => sentence.text) : [line];
  return texts.filter(Boolean).map((each) => unnumbered(each, [...new Set([...notes, ...typed])]));
}

/** A block whose kind holds one sentence gets them all as one. */
export function blockOf(kind: BlockKind, sentences: Sentence[], language?: string | null): Block {
  if (isProse({ kind })) return { kind, sentences };
  const text = sentences.map((sentence) => sentence.text).join(kind === "code" ? "\n" : kind === "row" ? " | " : " ");
  const joined =
    sentences.length > 1 ? [unnumbered(text, [...new Set(sentences.flatMap(({ notes }) => notes))])] : sentences;
  return {
    kind,
    sentences: joined,
    ...(kind === "code" && language && LANGUAGES.has(language) && { language }),
  };
}

/** A model may give a whole table as one block, with an entry for each row. */
export function blocksOf(kind: BlockKind, sentences: Sentence[], language?: string | null): Block[] {
  const isTable = kind === "row" && sentences.length > 1 && sentences.every(({ text }) => text.includes("|"));
  return isTable ? sentences.map((row) => blockOf(kind, [row])) : [blockOf(kind, sentences, language)];
}

export const blocksFrom = ({ kind, sentences, language }: WrittenBlock): Block[] =>
  blocksOf(
    kind,
    sentences.flatMap((sentence) => sentencesFrom(kind, sentence)),
    language?.toLowerCase(),
  );
