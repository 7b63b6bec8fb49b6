import { z } from "zod";
import { Citations, MAX_TASK_LENGTH, Source, TeamContext } from "../options.ts";

const Sources = z.array(Source, "is missing: add one with --source").min(1, "is empty: add one with --source");

const Request = z.string().trim().max(MAX_TASK_LENGTH, `is longer than ${MAX_TASK_LENGTH} characters`).default("");

/** A column as a person gives it. Its type is read by `columnsFrom`, which takes other spellings too. */
export const GivenColumn = z.object({
  name: z.string(),
  type: z.string().optional().describe('text, number, amount, date, duration, yes/no, list, or "one of: A, B, C".'),
  question: z.string().optional().describe("By default, the name."),
  choices: z.array(z.string()).optional(),
});
export type GivenColumn = z.infer<typeof GivenColumn>;

const Parent = z.string().optional().describe("An earlier run, whose cells `changes` compares these with.");

export const TableInput = z.object({
  task: Request.describe("What to find out about each document. With columns, it is only background."),
  columns: z
    .union([z.string().trim(), z.array(GivenColumn)], "must be a file, or a list of { name, type, question }")
    .default([])
    .describe("A CSV file or workbook of name, type and question, or a list. Without any, the model proposes some."),
  sources: Sources.describe("Files, folders, globs or texts. Each document gets a row."),
  citations: Citations.nullable().default(null).describe("With none, the table has no marks and no evidence."),
  parent: Parent,
});
export type TableInput = z.infer<typeof TableInput>;

export const StoredForm = z.object({ name: z.string(), stored: z.string() });
export type StoredForm = z.infer<typeof StoredForm>;

const [, , , FileBytes] = Source.options;

export const FillInput = z.object({
  form: z
    .union([z.string().trim().min(1, "is empty"), FileBytes, StoredForm], "is missing: name an .xlsx or .docx file")
    .describe("The .xlsx or .docx file to fill in. It is not changed."),
  task: Request.describe("Anything that the answers should take into account, such as who is asking."),
  sources: Sources.describe("Files, folders, globs or texts to answer from."),
  citations: Citations.nullable().default(null).describe("With none, the filled form holds no evidence."),
  parent: Parent,
});
export type FillInput = z.infer<typeof FillInput>;

export const QuestionsContext = TeamContext.pick({
  model: true,
  models: true,
  instructions: true,
  effort: true,
  readTokens: true,
  tokenBudget: true,
  timeLimit: true,
  maxParallelCalls: true,
  unattended: true,
  offline: true,
  run: true,
}).extend({
  pause: z.boolean().default(false).describe("Wait for a person to approve the columns, or the form's questions."),
});
export type QuestionsContext = z.infer<typeof QuestionsContext>;

/** What a run is listed as. */
export function titleFor(input: { task?: string; form?: StoredForm | null; columns?: TableInput["columns"] }): string {
  const { task, form, columns = [] } = input;
  if (form) return form.name;
  return task || (typeof columns === "string" ? columns : columns.map(({ name }) => name).join(", "));
}
