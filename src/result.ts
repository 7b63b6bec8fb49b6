import { z } from "zod";
import { Route } from "./options.ts";

export const Status = z.enum(["approved", "needs_review", "insufficient_evidence", "unverified", "paused", "rejected"]);
export type Status = z.infer<typeof Status>;

export const VerdictName = z.enum([
  "supported",
  "unsupported",
  "contradicted",
  "no_claim",
  "inference",
  "unchecked",
  "not_stated",
  "misleading",
]);
export type VerdictName = z.infer<typeof VerdictName>;

/** Where a cited sentence stands: its offsets in the text that `read` gives, and its page or line where the format has them. */
export const Span = z.object({
  start: z.number(),
  end: z.number(),
  page: z.number().optional(),
  line: z.number().optional(),
});
export type Span = z.infer<typeof Span>;

export const Evidence = z.object({
  source: z.string(),
  title: z.string().optional().describe("The title of the source's document."),
  date: z.string().optional().describe("The date that the document gives itself: YYYY, YYYY-MM or YYYY-MM-DD."),
  location: z.string(),
  quote: z.string(),
  span: Span.optional(),
});
export type Evidence = z.infer<typeof Evidence>;

export const Calculation = z.object({
  working: z
    .string()
    .describe(
      'What code computed, as in "14,732 + 5,739 = 20,471", or a query in plain words, with its SQL in backticks.',
    ),
  operands: z
    .array(Evidence.extend({ text: z.string() }))
    .describe("Each figure that went into it, and where it stands."),
});
export type Calculation = z.infer<typeof Calculation>;

/** Runs of stored formats 1 to 3 have no ids and no offsets. What was cut has no offsets. */
export const CheckedCell = z.object({
  id: z.string().optional(),
  text: z.string(),
  start: z.number().optional().describe("Where it starts in `final_output`, or in the checked text."),
  end: z.number().optional(),
  verdict: VerdictName,
  reason: z.string(),
  evidence: z.array(Evidence),
  calculation: Calculation.optional().describe("Set where a figure is worked out, and not stated in the evidence."),
  edited: z.literal(true).optional().describe("A person wrote it."),
});

export const CheckedSentence = CheckedCell.extend({
  cells: z.array(CheckedCell).optional().describe("For a table's row: each cell, with a verdict of its own."),
});
export type CheckedSentence = z.infer<typeof CheckedSentence>;

/** A part of a text's tree. It holds no words, but the ids of its sentences. */
export interface DocumentNode {
  kind: "section" | "paragraph" | "quotation" | "code" | "list" | "item" | "table" | "chart";
  /** A section's heading, a table's rows with the header first, or else the part's own. */
  sentences: string[];
  level?: number | undefined;
  /** The first number of a numbered list. */
  start?: number | undefined;
  language?: string | undefined;
  children?: DocumentNode[] | undefined;
}

const DocumentNode: z.ZodType<DocumentNode, DocumentNode> = z.object({
  kind: z.enum(["section", "paragraph", "quotation", "code", "list", "item", "table", "chart"]),
  sentences: z.array(z.string()),
  level: z.number().optional(),
  start: z.number().optional(),
  language: z.string().optional(),
  // LangChain can't turn a recursive schema into JSON Schema, which Studio needs.
  children: z.array(z.any()).optional().describe("The parts inside it, of this same shape."),
});

export const Warning = z.object({ code: z.string(), message: z.string() });
export type Warning = z.infer<typeof Warning>;

export const Gap = z.object({ question: z.string() });
export type Gap = z.infer<typeof Gap>;

export const Conflict = z.object({ summary: z.string(), evidence: z.array(Evidence) });
export type Conflict = z.infer<typeof Conflict>;

export const Usage = z.object({
  calls: z.number(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  cached_tokens: z.number().optional().describe("How many of the input tokens the provider read from its cache."),
});
export type Usage = z.infer<typeof Usage>;

export const Read = z.object({
  sources: z.number().describe("How many sources were read, in whole or in part."),
  of: z.number().describe("How many sources there are."),
  share: z.number().describe("The share of all their passages that was read, from 0 to 1."),
  unread: z
    .array(z.string())
    .optional()
    .describe("The sources that couldn't be read, or weren't as far as the task needed."),
});
export type Read = z.infer<typeof Read>;

/** A sentence or cell that differs from the parent run's. `before` is null if it was added, and `after` if it was removed. */
export const TextChange = z.object({
  id: z.string(),
  place: z.string().describe("Its heading, or its row and column."),
  before: z.string().nullable(),
  after: z.string().nullable(),
  sources: z.array(z.string()).describe("The changed sources that moved it."),
});
export type TextChange = z.infer<typeof TextChange>;

/** What a run gives back: the graph's output, the library's result and what `--json` prints. */
export const Result = z.object({
  run_id: z.string(),
  parent: z.string().optional().describe("The run that this one revises, refreshes or follows."),
  status: Status,
  summary: z.string().describe("One line on what was checked, and what a person should still read for."),
  route: Route,
  final_output: z.string().describe("The text, as Markdown with numbered citations. Empty if none could be given."),
  revisions: z.number(),
  sentences: z.array(CheckedSentence).describe("Each part of the text, with its verdict and evidence."),
  document: z.array(DocumentNode).optional().describe("The text as a tree of sections, lists and tables."),
  removed: z.array(CheckedSentence).describe("What failed the check and was cut or replaced by a quotation."),
  changes: z.array(TextChange).optional().describe("After `revise` or `refresh`: what differs from the parent."),
  gaps: z.array(Gap).describe("Questions that the sources don't answer."),
  conflicts: z.array(Conflict),
  warnings: z.array(Warning),
  usage: Usage,
  read: Read.optional().describe("How much of the sources the research read. Only a written text has it."),
});
export type Result = z.infer<typeof Result>;

export const distinct = <T>(items: readonly T[]): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

/** While a run is `paused`, its result says what waits, and holds the draft as it would be published. */
export const WriteResult = Result.extend({
  awaiting: z.enum(["plan", "draft", "cost"]).optional(),
  outline: z.array(z.string()).optional(),
  estimated_tokens: z.number().optional().describe("About what the reading that waits will cost."),
  outline_text: z.string().optional().describe("The plan as a Markdown outline, to edit and hand back."),
});
export type WriteResult = z.infer<typeof WriteResult>;

const Place = z.object({
  file: z.string(),
  /** Null in a DOCX or PDF file. */
  line: z.number().nullable(),
  location: z.string(),
});

const CellFinding = CheckedCell.extend({
  ...Place.shape,
  /** Whether it fails the check, at the bar that was set. */
  failed: z.boolean(),
});

export const Finding = CellFinding.extend({
  cells: z.array(CellFinding).optional().describe("For a table's row: each cell, with a finding of its own."),
});
export type Finding = z.infer<typeof Finding>;

/** What has a verdict of its own: each sentence, and in a table each cell. */
export const leafFindings = (findings: readonly Finding[]): Finding[] => findings.flatMap((each) => each.cells ?? each);

/** A `waiver` is what the author set aside: by a comment, by striking it out, or as a comment in the margin. */
export const SkipReason = z.enum(["reference", "code", "navigation", "waiver"]);
export type SkipReason = z.infer<typeof SkipReason>;

export const Skipped = Place.extend({
  text: z.string(),
  reason: SkipReason,
  start: z.number().optional(),
  end: z.number().optional(),
});
export type Skipped = z.infer<typeof Skipped>;

export const Fix = z.object({
  file: z.string(),
  line: z.number(),
  location: z.string().optional().describe("Set in a Word file, where `line` is 0."),
  before: z.string(),
  after: z.string(),
});
export type Fix = z.infer<typeof Fix>;

export const CheckResult = Result.extend({
  final_output: z.string().describe("The document, with its fixes if there are any. Empty where several were checked."),
  sentences: z.array(Finding),
  skipped: z.array(Skipped).optional().describe("What was not judged, and why."),
  fixes: z.array(Fix),
  diff: z.string().describe("The fixes as a unified diff."),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** `code` copied the text, `rules` are code too, `local` is the embedded judge, and `model` a chat model. */
export type CheckedBy = "code" | "rules" | "local" | "model";

/** A finding with what only the evidence page shows. One from an older checkpoint lacks both. */
export const FullFinding = Finding.extend({
  by: z.custom<CheckedBy | null>().default(null),
  passages: z.array(z.string()).default([]),
});
export type FullFinding = z.infer<typeof FullFinding>;

export const skippedIn = (result: object): Skipped[] => CheckResult.pick({ skipped: true }).parse(result).skipped ?? [];
