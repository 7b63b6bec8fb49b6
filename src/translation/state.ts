import { Annotation } from "@langchain/langgraph";
import { z } from "zod";
import { type Route, TeamContext } from "../options.ts";
import { resultChannels } from "../runs/channels.ts";
import type { Run } from "../runs/run.ts";
import type { RunStore } from "../runs/store.ts";
import { Language } from "../text/tags.ts";
import type { Verdict } from "../verify/verdicts.ts";
import { articleLayout } from "./article-layout.ts";
import { fileLayout } from "./file-layout.ts";
import type { Layout } from "./layout.ts";
import { loadOriginal, type Original } from "./original.ts";

export const TranslateInput = z.object({
  text: z.string().default("").describe("The text to translate, as Markdown. Give this, a file or a run."),
  file: z.string().default("").describe("A Markdown, text, DOCX or PDF file to translate."),
  from: z.string().default("").describe("The run whose text to translate."),
  stored: z.string().default("").describe("The key of an original that an earlier run stored."),
  language: Language.min(1, "is empty: give a code such as de").describe(
    "The language to translate into, as in de or German.",
  ),
});
export type TranslateInput = z.infer<typeof TranslateInput>;

export const TranslateContext = TeamContext.omit({ pause: true, readTokens: true }).extend({
  judge: z
    .enum(["model", "rules"])
    .optional()
    .describe("With rules, no model compares the sentences, and all are unchecked."),
});
export type TranslateContext = z.infer<typeof TranslateContext>;

/** A segment's latest translation. Its verdict is null until it is checked, so a new wording can't inherit one. */
export interface Attempt {
  text: string;
  verdict: Verdict | null;
}

export const TranslateAnnotation = Annotation.Root({
  text: Annotation<string>,
  file: Annotation<string>,
  from: Annotation<string>,
  /** After the reader, the only one of the four that is set. */
  stored: Annotation<string>,
  language: Annotation<string>,

  run: Annotation<Run>,
  originalLanguage: Annotation<string>,
  /** By the segment's place in the layout. */
  attempts: Annotation<Record<number, Attempt>>,
  /** The judge passed a false probe, so nothing that it passes counts. */
  disqualified: Annotation<boolean>,
  /** How often failed sentences went back to the translator. */

  ...resultChannels,
  route: Annotation<Route>,
});

export type TranslateState = typeof TranslateAnnotation.State;
export type TranslateUpdate = typeof TranslateAnnotation.Update;

export async function layoutOf(
  store: RunStore,
  { stored, language }: Pick<TranslateState, "stored" | "language">,
): Promise<Layout & { original: Original }> {
  const original = await loadOriginal(store, stored);
  const layout =
    original.format === "article"
      ? articleLayout(original.article, original.language, language)
      : fileLayout(original, language);
  return { ...layout, original };
}

export const titleOf = ({ text, file, from, language }: TranslateInput): string =>
  `${language}: ${from || file || text.slice(0, 200)}`;
