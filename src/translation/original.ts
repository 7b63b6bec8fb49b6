import { z } from "zod";
import { type Block, single } from "../document/draft.ts";
import { readSubject } from "../document/given/given-text.ts";
import { InputError } from "../errors.ts";
import { hashOf } from "../hash.ts";
import { Citations } from "../options.ts";
import { type Article, uncheckedArticle } from "../render/article.ts";
import { renderMarkdown } from "../render/markdown.ts";
import { Result } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import type { Services } from "../services.ts";
import type { Part } from "../sources/document.ts";
import { findFiles } from "../sources/files.ts";

const MOST_CHARACTERS = 300_000;

const StoredArticle = z.custom<Article>(Array.isArray);

/** What is translated: a document's text, or the article of a run with what that run found. */
const Original = z.discriminatedUnion("format", [
  z.object({ format: z.enum(["markdown", "text"]), name: z.string(), text: z.string() }),
  z.object({
    format: z.literal("article"),
    name: z.string(),
    article: StoredArticle,
    result: Result,
    language: z.string(),
    citations: Citations.nullish(),
  }),
]);
export type Original = z.infer<typeof Original>;

const Outcome = z.object({
  result: Result,
  article: StoredArticle.optional(),
  language: z.string().default(""),
  citations: Citations.nullish(),
  verbatim: z.boolean().optional(),
});

async function ofRun(store: RunStore, name: string): Promise<Original> {
  const run = await store.run(name);
  if (!run)
    throw new InputError(`There is no file or run named ${JSON.stringify(name)}. \`copydesk runs\` lists the runs.`);
  if (run.job !== "write" && run.job !== "translate")
    throw new InputError(`The run "${name}" wrote no text of its own.`);
  const { result, article, language, citations, verbatim } = Outcome.safeParse(run.outcome).data ?? {};
  if (!result?.final_output || !article || result.status === "paused")
    throw new InputError(`The run "${name}" has published no text to translate.`);
  return verbatim
    ? { format: "markdown", name, text: result.final_output }
    : { format: "article", name, article, result, language: language ?? "", citations };
}

const blockOf = ({ kind, level, text }: Part): Block => ({
  ...single(kind === "heading" && level === 1 ? "title" : kind === "row" ? "item" : kind, text),
  ...(level && { level }),
});

async function ofFile({ settings }: Pick<Services, "settings">, name: string): Promise<Original> {
  const [file, ...more] = (await findFiles([name], { roots: settings().roots })).files;
  if (!file || more.length > 0) throw new InputError(`${name} must be one file.`);
  const subject = await readSubject(file);
  if (subject.format !== "parts") return { format: subject.format, name, text: subject.text };
  return { format: "markdown", name, text: renderMarkdown(uncheckedArticle(subject.parts.map(blockOf))).text };
}

/** Stores what is to be translated, and gives its key, which is all that state holds of it. */
export async function storeOriginal(
  services: Pick<Services, "settings" | "store">,
  { text, file, from, stored }: { text: string; file: string; from: string; stored: string },
): Promise<string> {
  if (stored) return stored;
  if ([text, file, from].filter(Boolean).length > 1)
    throw new InputError("Give one of a text, a file and a run to translate.");
  // A run's name can be guessed, and its text may come from files outside the roots.
  if (from && services.settings().roots)
    throw new InputError("A served graph can't read stored runs. Give the text itself.");
  const original: Original = from
    ? await ofRun(services.store, from)
    : file
      ? await ofFile(services, file)
      : { format: "markdown", name: "<text>", text };
  if (original.format !== "article") {
    original.text = original.text.replace(/^\ufeff/, "");
    if (!original.text.trim()) throw new InputError(`${file || "The text"} is empty: there is nothing to translate.`);
    if (original.text.length > MOST_CHARACTERS)
      throw new InputError(
        `${file || "The text"} has over ${MOST_CHARACTERS.toLocaleString("en")} characters. Translate it in parts.`,
      );
  }
  const key = hashOf(original);
  await services.store.saveText(key, JSON.stringify(original));
  return key;
}

export async function loadOriginal(store: RunStore, key: string): Promise<Original> {
  const original = Original.safeParse(JSON.parse((await store.text(key)) ?? "null"));
  if (!original.success) throw new InputError(`No text is stored under ${JSON.stringify(key)}.`);
  return original.data;
}
