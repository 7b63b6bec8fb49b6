import { z } from "zod";
import { unnumbered } from "../document/draft.ts";
import { messageOf } from "../errors.ts";
import { hashOf } from "../hash.ts";
import { type Column, ColumnType } from "../table-result.ts";
import type { Claim } from "../verify/claims.ts";
import { verify } from "../verify/verify.ts";
import { columnsFrom } from "./columns.ts";
import type { Workload } from "./workload.ts";

// Columns that a model proposes.

export const HOW_TO_CHOOSE_COLUMNS = `A column has a short, neutral name, a type, and a question about one document that stands alone. Its type is the one that most answers will have: a cell that doesn't fit may still be given in words.`;

export const ProposedColumns = z.array(
  z.object({
    name: z.string(),
    type: ColumnType,
    question: z.string(),
    choices: z.array(z.string()).catch([]).describe("Empty, unless it is a choice"),
  }),
);

export function faultInColumns(columns: z.infer<typeof ProposedColumns>): string | undefined {
  try {
    columnsFrom(columns);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

const headerClaim = ({ name }: Column): Claim => ({
  sentence: unnumbered(name),
  key: hashOf(name),
  kind: "row",
  isHeader: true,
  cell: { column: "", row: [] },
  heading: "",
  before: null,
  code: null,
  notes: [],
  unknown: [],
});

/** A column's name is published, so a model's own wording must claim nothing. One that does gives way to a number. */
export async function withCheckedNames(
  { services, run, runtime }: Workload,
  columns: readonly Column[],
  request: string,
): Promise<Column[]> {
  const isCopied = ({ name }: Column): boolean => request.toLowerCase().includes(name.toLowerCase());
  const claims = columns.filter((column) => !isCopied(column)).map(headerClaim);
  const { verdicts } = await verify(
    services,
    claims,
    { task: request, notes: [], verdicts: {} },
    { run, runtime, index: undefined, trust: "good", bar: "own", chatOnly: true, skipsProbes: true },
  );
  const passes = (column: Column): boolean =>
    isCopied(column) || verdicts[headerClaim(column).key]?.verdict === "no_claim";
  return columns.map((column, at) => (passes(column) ? column : { ...column, name: `Column ${at + 1}` }));
}
