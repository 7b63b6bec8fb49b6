import { z } from "zod";
import type { GivenColumn } from "../../../../src/questions/options.ts";
import { type Column, ColumnType } from "../../../../src/table-result.ts";
import { useKept } from "../storage.ts";

/** A column as its fields hold it. */
const ColumnDraft = z.object({ name: z.string(), type: ColumnType, question: z.string(), choices: z.string() });
export type ColumnDraft = z.infer<typeof ColumnDraft>;

export const NEW_COLUMN: ColumnDraft = { name: "", type: "text", question: "", choices: "" };

export const TYPE_NAMES: Record<ColumnType, string> = {
  text: "Text",
  date: "Date",
  amount: "Money",
  number: "Number",
  duration: "Duration",
  "yes/no": "Yes or no",
  choice: "One of a list",
  list: "Several items",
};

export const draftOfColumn = ({ name, type, question, choices = [] }: Column): ColumnDraft => ({
  name,
  type,
  question: question === name ? "" : question,
  choices: choices.join("; "),
});

/** A line that was left empty is no column. */
export const givenColumns = (drafts: readonly ColumnDraft[]): GivenColumn[] =>
  drafts
    .filter(({ name, question }) => name.trim() || question.trim())
    .map(({ name, type, question, choices }) => ({
      name,
      question,
      type: type === "choice" ? `one of: ${choices}` : type,
    }));

/** Columns that outlive a reload. */
export function useKeptColumns(name: string, first: ColumnDraft[]): [ColumnDraft[], (drafts: ColumnDraft[]) => void] {
  const [json, setJson] = useKept(name);
  const drafts = z.array(ColumnDraft).safeParse(JSON.parse(json || "null")).data ?? first;
  return [drafts, (next) => setJson(JSON.stringify(next))];
}
