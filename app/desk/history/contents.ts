import { z } from "zod";
import type { Result } from "../../../src/result.ts";
import type { StoredRun } from "../../../src/runs/store.ts";
import { shortName, withoutFolders } from "../../../src/sources/names.ts";
import { isTableResult } from "../../../src/table-result.ts";
import { listed } from "../../../src/text/lines.ts";

const Asked = z.object({
  input: z.object({
    sources: z.array(z.unknown()).default([]),
    isRestored: z.boolean().optional(),
    correction: z.object({ text: z.string().nullable() }).optional(),
    revise: z
      .object({
        instruction: z.string().default(""),
        edits: z.array(z.unknown()).default([]),
        refresh: z.boolean().default(false),
      })
      .optional(),
  }),
});
type Asked = z.infer<typeof Asked>["input"];

const LONGEST_OPENING = 50;
const UP_TO_DATE = "Brought up to date";

const askedOf = ({ request }: StoredRun): Asked => Asked.safeParse(request).data?.input ?? { sources: [] };

export const columnNames = (result: Result | null): string[] =>
  result && isTableResult(result) ? result.columns.map(({ name }) => name) : [];

function changeToTable({ correction }: Asked, result: Result | null, earlierColumns: readonly string[]): string {
  const changes = result?.changes ?? [];
  const place = withoutFolders(changes[0]?.place ?? "a cell");
  if (correction) return correction.text === null ? `Took back the correction of ${place}` : `Corrected ${place}`;
  if (!result) return "A new version";
  const added = columnNames(result).filter((name) => !earlierColumns.includes(name));
  if (added.length > 0 && earlierColumns.length > 0) return `Added ${listed(added)}`;
  return changes.length > 0 && changes.every(({ before }) => before === null) ? "Added documents" : UP_TO_DATE;
}

/** Edits are told apart by the first words that they changed. */
function editsInWords(result: Result | null): string {
  const [first] = result?.changes ?? [];
  const words = first?.after ?? first?.before;
  if (!words) return "Your edits";
  const opening = words.length > LONGEST_OPENING ? `${words.slice(0, LONGEST_OPENING).trimEnd()}…` : words;
  return `Your edits: ${first?.after ? "" : "removed "}“${opening}”`;
}

/** What made a version that has a parent. `earlierColumns` are that parent's, if it is a table. */
export function changeInWords(run: StoredRun, result: Result | null, earlierColumns: readonly string[]): string {
  const asked = askedOf(run);
  if (asked.isRestored) return "Back to an earlier version";
  if (run.job === "table" || run.job === "fill") return changeToTable(asked, result, earlierColumns);
  if (run.job === "check") return "Your edits";
  if (!asked.revise) return withoutFolders(run.title);
  const { instruction, edits, refresh } = asked.revise;
  if (refresh) return instruction ? `${UP_TO_DATE}: ${instruction}` : UP_TO_DATE;
  if (instruction) return instruction;
  return asked.sources.length > 0 && edits.length === 0 ? "More sources" : editsInWords(result);
}

function textLines(result: Result): string[] {
  if (isTableResult(result))
    return result.rows.flatMap(({ name, cells }) => {
      const row = withoutFolders(name);
      const filled = cells.filter(({ text }) => text);
      return filled.length > 0 ? filled.map(({ column, text }) => `${row} · ${column}: ${text}`) : row;
    });
  if (result.sentences.length === 0) return result.final_output.split("\n");
  return result.sentences.map(({ text, cells }) => cells?.map((cell) => cell.text).join(" · ") ?? text);
}

/** What a search looks through, with a line for each sentence or cell, and for the name of each cited source. */
export function searchedText(run: StoredRun, result: Result | null): string {
  const cited = result?.sentences.flatMap(({ evidence }) => evidence.map(({ source }) => source)) ?? [];
  const lines = [
    ...(result ? textLines(result) : []),
    // The result of a correction may hold no rows.
    askedOf(run).correction?.text ?? "",
    ...[...new Set(cited)].map((source) => `Source: ${shortName(source)}`),
  ];
  return lines.map((line) => line.replace(/\s+/g, " ").trim()).join("\n");
}
