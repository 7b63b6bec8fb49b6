import { z } from "zod";
import { InputError } from "./errors.ts";
import { Language } from "./text/tags.ts";

export const MAX_TASK_LENGTH = 8000;
export const MAX_REVISIONS = 10;
export const MAX_WORDS = 10_000;

/** Not `z.instanceof`, which has no JSON Schema, and Studio needs one for a graph's input. */
const Bytes: z.ZodType<Uint8Array, Uint8Array> = z.any().refine((value) => value instanceof Uint8Array);

export const Source = z.union(
  [
    z.string().trim().min(1, "is empty").describe("A file, a folder, a glob or a URL."),
    z.object({ name: z.string().trim().min(1), text: z.string() }).describe("A text, and the name to cite it by."),
    z.object({ snapshot: z.string() }).describe("The id of a set of sources that an earlier run stored."),
    z
      .object({ name: z.string().trim().min(1), bytes: Bytes })
      .describe("A file's bytes. The name's ending gives the format."),
    z
      .object({ pageContent: z.string(), metadata: z.record(z.string(), z.unknown()).optional() })
      .describe("A LangChain document. It is cited by `source` or `title` in its metadata."),
  ],
  "must be a path, { name, text }, { name, bytes } or a LangChain document",
);
export type Source = z.infer<typeof Source>;

export const OutlineSource = z.union(
  [
    z.string().trim().describe("A Markdown or Word file, or the name of an outline that comes with Copydesk."),
    z
      .object({
        text: z.string(),
        struckOut: z.array(z.string()).optional().describe("The sections that a person took out of the plan."),
      })
      .describe("The outline itself, as Markdown."),
  ],
  "must be a file, a name or { text }",
);
export type OutlineSource = z.infer<typeof OutlineSource>;

export const StoredFile = z.object({ name: z.string(), stored: z.string() }).describe("A file that a run has stored.");
export type StoredFile = z.infer<typeof StoredFile>;

export const GivenFile = z.union(
  [
    z.string().trim().describe("A file's path."),
    z.object({ name: z.string().trim().min(1), bytes: Bytes }).describe("A file's bytes, and its name."),
    StoredFile,
  ],
  "must be a path or { name, bytes }",
);
export type GivenFile = z.infer<typeof GivenFile>;

export const Route = z.enum(["direct", "planned", "reviewed", "researched"]);
export type Route = z.infer<typeof Route>;

export const JudgeKind = z.enum(["model", "local", "rules"]);
export type JudgeKind = z.infer<typeof JudgeKind>;

export const Steps = z.enum(["small", "large"]);
export type Steps = z.infer<typeof Steps>;

export const Effort = z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]);
export type Effort = z.infer<typeof Effort>;

export const Citations = z.enum(["marks", "none"]);
export type Citations = z.infer<typeof Citations>;

export const RoleName = z.enum([
  "router",
  "planner",
  "researcher",
  "writer",
  "editor",
  "reviewer",
  "judge",
  "translator",
  "ideator",
  "coder",
]);
export type RoleName = z.infer<typeof RoleName>;

export const perRole = <Value extends z.ZodType>(value: Value) =>
  z.partialRecord(RoleName, value, `takes only the roles ${RoleName.options.join(", ")}`);

/** The judge's are not open to change, since the guarantee rests on them. */
const Instructed = RoleName.exclude(["judge"]);
const Instructions = z.partialRecord(
  Instructed,
  z.string().trim().min(1, "has an empty text").max(8000, "has a text of over 8000 characters"),
  `takes only the roles ${Instructed.options.join(", ")}`,
);

/** A person's answer to a pause. In Studio it is typed, so any text but the two words is feedback. */
export const Decision = z.union([
  z
    .stringbool({ truthy: ["approve", "approved", "yes"], falsy: ["reject", "rejected", "no"] })
    .or(z.boolean())
    .transform((yes) => (yes ? "approve" : "reject")),
  z.object({ approve: z.literal(true) }).transform(() => "approve" as const),
  z.object({ reject: z.literal(true) }).transform(() => "reject" as const),
  z.object({ feedback: z.string().trim().min(1) }),
  z.object({ outline: OutlineSource.refine(Boolean) }),
  z
    .string()
    .trim()
    .min(1)
    .transform((feedback) => ({ feedback })),
]);
export type Decision = z.infer<typeof Decision>;

const Task = z
  .string("is missing: say what to write")
  .trim()
  .min(1, "is empty: say what to write")
  .max(MAX_TASK_LENGTH, `is longer than ${MAX_TASK_LENGTH} characters: give long material as a source`);

export const wholeNumber = (min: number, max: number): z.ZodNumber => {
  const message = `must be a whole number from ${min} to ${max}`;
  return z.number(message).int(message).min(min, message).max(max, message);
};

/** What to write. Every optional field has a default, or a second run on a thread would inherit the first's. */
export const TeamInput = z.object({
  task: Task.describe("What to write: a question, a topic or an instruction."),
  sources: z
    .array(Source)
    .default([])
    .describe("Files, folders, globs, URLs or texts to write from. Without any, the text is not checked."),
  web: z.boolean().default(false).describe("Also search the web. The task and its questions go to the search service."),
  route: z
    .enum(["auto", ...Route.options])
    .default("auto")
    .describe("Who works. With auto, sources mean researched; without them the router picks."),
  words: wholeNumber(20, MAX_WORDS)
    .nullable()
    .default(null)
    .describe("The length to aim for. By default, the length that the task names or calls for."),
  audience: z.string().trim().max(500).default("").describe("Who will read the text."),
  style: z.string().trim().max(2000).default("").describe("Tone and form, in your own words."),
  language: Language.default("").describe(
    "The language to write in, as in de or German. Quotations stay in their own.",
  ),
  outline: OutlineSource.default("").describe(
    "The sections to write: a file of headings with guidance under each, or minutes, briefing, faq, timeline, comparison or how-to.",
  ),
  template: GivenFile.default("").describe(
    "A .docx or .dotx file to write into. Its headings, [fields] and tables are filled in. It is never evidence.",
  ),
  like: GivenFile.default("").describe("A file to follow in tone and form. It is never evidence."),
  citations: Citations.nullable()
    .default(null)
    .describe("With none, the text has no marks and no list of sources. The evidence stays in the result."),
});
export type TeamInput = z.infer<typeof TeamInput>;

/** Who works, and their limits. */
export const TeamContext = z.object({
  model: z
    .string()
    .trim()
    .optional()
    .describe(
      "provider:name (openai, anthropic, gemini, openrouter, azure, ollama, compatible, local) or none. By default it follows your keys, else local.",
    ),
  models: perRole(z.string().trim())
    .default({})
    .describe("Models for single roles, such as a cheaper researcher or another reviewer."),
  instructions: Instructions.default({}).describe(
    "Your own instructions for single roles. In them, {default} stands for the built-in ones.",
  ),
  judge: JudgeKind.optional().describe("Who checks sentences: the chat model, the embedded judge, or rules alone."),
  steps: Steps.optional().describe("small gives the writer one note at a time. It is the default for local models."),
  effort: Effort.optional().describe("How long a reasoning model thinks. By default each role has its own."),
  maxRevisions: wholeNumber(0, MAX_REVISIONS).default(2).describe("How often a draft may go back to the writer."),
  readTokens: wholeNumber(1000, 1e7)
    .optional()
    .describe(
      "The most tokens of the sources that a model reads in one call: 100,000 by default, if its window allows.",
    ),
  tokenBudget: wholeNumber(1, 1e9).optional().describe("The most tokens, in and out, that the run may spend."),
  timeLimit: z
    .number("must be a number of seconds")
    .positive("must be above 0")
    .max(1e6, "is too long")
    .optional()
    .describe("The most seconds that the run may work, once its models are loaded."),
  pause: z.boolean().default(false).describe("Wait for a person after the plan, and before publishing."),
  unattended: z
    .boolean()
    .optional()
    .describe("Nobody can approve a reading of over a million tokens, so without a token budget that is an error."),
  maxParallelCalls: wholeNumber(1, 64).default(12).describe("The most model calls under way at once."),
  offline: z.boolean().default(false).describe("Download no model."),
  run: z
    .string()
    .regex(/^\w[\w.-]{0,99}$/, "takes up to 100 letters, digits, dots, dashes and underscores")
    .optional()
    .describe("A name for the run."),
});
export type TeamContext = z.infer<typeof TeamContext>;

/** For a limit that has no message of its own. */
function limitInWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "too_big") {
    if (issue.origin === "string") return `is longer than ${issue.maximum} characters`;
    return issue.origin === "array"
      ? `has over ${issue.maximum} entries`
      : `is too large: the limit is ${issue.maximum}`;
  }
  if (issue.code !== "too_small") return undefined;
  return issue.origin !== "number" && issue.minimum === 1 ? "is empty" : `is too small: the limit is ${issue.minimum}`;
}

/** Parses a user's options, and turns the first fault into one line. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, options: unknown): z.output<Schema> {
  const parsed = schema.safeParse(options, { error: limitInWords });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  if (issue?.code === "unrecognized_keys" && issue.path.length === 0)
    throw new InputError(`There is no option "${issue.keys[0]}".`);
  const subject = issue?.path.length ? `"${String(issue.path[0])}"` : "The options";
  if (issue?.code === "invalid_value") throw new InputError(`${subject} must be one of ${issue.values.join(", ")}.`);
  if (issue?.message.startsWith("Invalid input: ")) throw new InputError(`${subject}: ${issue.message.slice(15)}.`);
  throw new InputError(`${subject} ${issue?.message}.`);
}

export const CheckInput = z.object({
  text: z.string().default("").describe("The text to check, as Markdown. Give this or files."),
  files: z
    .array(z.union([z.string().min(1), z.object({ stored: z.string() })], "must be a path"))
    .default([])
    .describe("Markdown, text, DOCX or PDF files to check."),
  sources: z
    .array(Source, "is missing: add one with --source")
    .min(1, "is empty: add one with --source")
    .describe("Files, folders, globs or texts to check against."),
  strict: z
    .boolean()
    .default(false)
    .describe("Hold the text to the embedded judge's threshold for Copydesk's own drafts."),
  failOn: z
    .enum(["unsupported", "contradicted"])
    .default("unsupported")
    .describe("The mildest verdict that fails the check."),
  fix: z
    .boolean()
    .default(false)
    .describe(
      "Rewrite what the sources contradict, and with a capable model trim what goes beyond them. No file is changed.",
    ),
});
export type CheckInput = z.infer<typeof CheckInput>;

export const CheckContext = TeamContext.pick({
  model: true,
  judge: true,
  effort: true,
  tokenBudget: true,
  timeLimit: true,
  maxParallelCalls: true,
  offline: true,
  run: true,
});
export type CheckContext = z.infer<typeof CheckContext>;
