import { z } from "zod";
import { ChartRequest } from "./chart-request.ts";
import { MAX_TASK_LENGTH, TeamInput, wholeNumber } from "./options.ts";

const MAX_EDITS = 500;
const MAX_BLOCKS = 5000;
const MAX_COLUMNS = 200;

/** A person's own words for one sentence, cell or row of a finished text. */
export const Edit = z.strictObject({
  sentence: z.string().min(1).describe("Its id, from the result's `sentences`."),
  text: z.string().max(MAX_TASK_LENGTH).describe("The new words. An empty text deletes it."),
});
export type Edit = z.infer<typeof Edit>;

/** What to change in a finished run. */
export const Change = z.object({
  run: z.string("is missing: name the run to revise").describe("The id of a finished run."),
  instruction: z
    .string()
    .trim()
    .max(4000, "is longer than 4000 characters")
    .default("")
    .describe('What to change, as in "Shorter, and add a section on risks".'),
  edits: z
    .array(Edit, "must be a list of { sentence, text }")
    .max(MAX_EDITS, `has over ${MAX_EDITS} entries`)
    .default([])
    .describe("Your own words for some sentences. They are checked, and never rewritten or cut."),
});
export type Change = z.infer<typeof Change>;

const TypedRun = z.strictObject({
  text: z.string(),
  strong: z.boolean().optional(),
  italic: z.literal(true).optional(),
});

/** A block as a person left it in the desk's editor. It has one text, or in a row one for each cell. */
export const TypedBlock = z.object({
  kind: z.enum(["title", "heading", "paragraph", "item", "step", "row", "quotation", "code", "chart"]),
  level: wholeNumber(1, 6).optional(),
  depth: wholeNumber(0, 8).optional(),
  opens: z.literal(true).optional(),
  number: wholeNumber(0, 999_999_999).optional(),
  chart: ChartRequest.optional(),
  texts: z.array(z.array(TypedRun)).max(MAX_COLUMNS),
});
export type TypedBlock = z.infer<typeof TypedBlock>;

/** The two changes that take an editor to make. */
export const EditorsChange = z.object({
  typed: z
    .array(TypedBlock)
    .max(MAX_BLOCKS, `has over ${MAX_BLOCKS} blocks`)
    .optional()
    .describe("For the desk: the whole text, in place of edits."),
  only: z
    .array(z.string())
    .max(MAX_EDITS)
    .optional()
    .describe("For the desk: the ids of the sentences that the instruction is about."),
});
export type EditorsChange = z.infer<typeof EditorsChange>;

const FullChange = Change.extend({
  ...EditorsChange.shape,
  refresh: z.literal(true).optional().describe("`sources` are today's, and take the place of the run's own."),
});
export type FullChange = z.infer<typeof FullChange>;

/** The team's graph can also revise, and follow up. */
export const GraphInput = TeamInput.extend({
  revise: z
    .union([z.boolean(), FullChange])
    .default(false)
    .describe("If true, the task says what to change in this thread's last result."),
  after: z
    .union([z.boolean(), z.string().trim().min(1)])
    .default(false)
    .describe("If true, the task is a follow-up to this thread's last result. It may also be a run's id."),
});
export type GraphInput = z.infer<typeof GraphInput>;
