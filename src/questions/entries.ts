import type { Entry } from "../office/forms/form.ts";
import type { Citations } from "../options.ts";
import { isWholeSource } from "../render/absence.ts";
import { plainWorking } from "../render/working.ts";
import type { Evidence } from "../result.ts";
import { shortName } from "../sources/names.ts";
import { type Cell, type Row, STATE_LABELS } from "../table-result.ts";
import type { MappedQuestion } from "./form.ts";
import { questionProgress } from "./form-progress.ts";
import type { FormCell } from "./state.ts";

const quoted = ({ source, location, quote }: Evidence): string => `${shortName(source)}, ${location}: “${quote}”`;

/** What the cited copy says beside a cell. */
function noteOn({ state, reason, evidence, calculation, verdict, missing }: Cell): string {
  const quotations = evidence.filter((each) => !isWholeSource(each)).map(quoted);
  if (state === "not_stated") return "Open: the sources don't say.";
  if (state !== "answered") return [`${STATE_LABELS[state]}: ${reason}`, ...quotations].join("\n");
  return [
    ...(verdict === "inference" ? ["Concluded from:"] : []),
    ...(missing ? [`Answered in part. ${missing}`] : []),
    ...new Set(quotations),
    calculation && plainWorking(calculation.working),
  ]
    .filter(Boolean)
    .join("\n");
}

function valueFor({ column }: FormCell, { value, unit }: Cell): Pick<Entry, "value"> {
  if (typeof value === "number") return { value: { number: value, ...(unit && { unit }) } };
  const isDate = column.type === "date" && typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value);
  return isDate ? { value: { date: value } } : {};
}

/** An answer that passed, or a person's correction whatever its verdict. What they typed in the file stays as it is. */
function answerFor(own: FormCell, cell: Cell): Pick<Entry, "text" | "value"> | undefined {
  if (cell.text === (own.typed ?? "")) return undefined;
  return cell.state === "answered" || cell.edited ? { text: cell.text, ...valueFor(own, cell) } : undefined;
}

function questionEntries({ cells: places }: MappedQuestion, cells: readonly Cell[], isCited: boolean): Entry[] {
  const isOpen = questionProgress(cells, places) === "open";
  const said = new Set<string>();
  return places.flatMap((own, at): Entry | [] => {
    const cell = cells[at];
    if (!cell) return [];
    const isUnneeded = !isOpen && own.optional && cell.state === "not_stated";
    const lines = isCited && !isUnneeded ? noteOn(cell).split("\n") : [];
    // The cells of one question mostly rest on the same words.
    const note = lines.filter((line) => !said.has(line)).join("\n");
    for (const line of lines) said.add(line);
    const answer = answerFor(own, cell);
    return answer || note ? { spot: own.spot, ...answer, ...(note && { note }) } : [];
  });
}

/** What goes into a form: its answers, and in the cited copy a note on each cell that has or needs one. */
export function formEntries(
  questions: readonly MappedQuestion[],
  rows: readonly Row[],
  citations: Citations | null | undefined,
): Entry[] {
  return questions.flatMap((question, at) => questionEntries(question, rows[at]?.cells ?? [], citations !== "none"));
}
