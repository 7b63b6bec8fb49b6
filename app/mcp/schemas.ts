import { z } from "zod";
import { Change } from "../../src/change.ts";
import { CheckContext, CheckInput, Source, TeamContext, TeamInput, wholeNumber } from "../../src/options.ts";
import { FillInput, TableInput } from "../../src/questions/options.ts";
import { Warning } from "../../src/result.ts";
import { RefreshInput } from "../jobs/refresh.ts";

// No tool takes the id of a stored snapshot or document: it may hold what the user read outside COPYDESK_ROOTS.
// Nor does one take a model: whoever starts the server chooses it, and `local:` could name any file or download.
const [Place, Text] = Source.options;
const Sources = z
  .array(z.union([Place, Text.strict()], "must be a path, a URL or { name, text }"))
  .describe("Files, folders, globs, public URLs, or texts as { name, text }.");

export const WriteArguments = z.strictObject({
  ...TeamInput.shape,
  sources: Sources.default([]),
  after: z
    .string()
    .optional()
    .describe("The `run_id` of an answer or a table. The task is then a follow-up, on its sources."),
  template: z
    .string()
    .default("")
    .describe("The path of a .docx or .dotx file to write into. It is not changed: the reply holds a filled-in copy."),
  like: z.string().default("").describe("The path of a file to follow in tone and form. It is never evidence."),
  ...TeamContext.pick({ maxRevisions: true, readTokens: true, tokenBudget: true, timeLimit: true }).shape,
});

/** It takes no `edits`: those may stay in a text though they fail, which only a person may decide. */
export const ReviseArguments = z.strictObject({
  ...Change.omit({ edits: true }).shape,
  sources: Sources.default([]).describe(
    "More sources: files, folders, globs, public URLs, or texts as { name, text }.",
  ),
  ...WriteArguments.pick({ citations: true, maxRevisions: true, tokenBudget: true, timeLimit: true }).shape,
});

export const CheckArguments = z.strictObject({
  ...CheckInput.shape,
  files: z.array(z.string().min(1)).default([]).describe("Markdown, text, DOCX or PDF files to check."),
  sources: Sources.min(1),
  ...CheckContext.pick({ tokenBudget: true, timeLimit: true }).shape,
});

const Limits = TeamContext.pick({ readTokens: true, tokenBudget: true, timeLimit: true }).shape;

export const TableArguments = z.strictObject({
  ...TableInput.omit({ parent: true }).shape,
  sources: Sources.min(1),
  ...Limits,
});

export const FillArguments = z.strictObject({
  ...FillInput.omit({ parent: true }).shape,
  form: z.string().min(1).describe("The path of the .xlsx or .docx file to fill in. It is not changed."),
  sources: Sources.min(1),
  ...Limits,
});

export const RefreshArguments = z.strictObject({
  ...RefreshInput.shape,
  sources: Sources.default([]).describe("Each replaces the file of its name, or is added."),
  ...Limits,
});

export const SearchArguments = z.strictObject({
  query: z.string().min(1).describe("A question, or some words."),
  sources: Sources.min(1),
  limit: wholeNumber(1, 200).default(5).describe("How many passages."),
});

export const Passages = z.object({
  passages: z.array(z.object({ source: z.string(), location: z.string(), text: z.string() })).describe("Best first."),
  covered: z
    .boolean()
    .describe("Whether the sources seem to answer the query. The passages are the nearest either way."),
  warnings: z.array(Warning),
});
