import type { Entry } from "../office/forms/form.ts";
import type { Citations } from "../options.ts";
import { isWholeSource } from "../render/absence.ts";
import { plainWorking } from "../render/working.ts";
import type { Evidence } from "../result.ts";
import { shortName } from "../sources/names.ts";
import { type Cell, type Row, STATE_LABELS } from "../table-result.ts";
import type { FormCell, FormQuestion } from "./state.ts";

const quoted = ({ source, location, quote }: Evidence): string => `${shortName(source)}, ${location}: “${quote}”`;

/** What the cited copy says beside a cell. */
function noteOn({ state, reason, evidence, calculation, verdict, partial }: Cell): string {
  const quotations = evidence.filter((each) => !isWholeSource(each)).map(quoted);
  if (state === "not_stated") return "Open: the sources don't say.";
  if (state !== "answered") return [`${STATE_LABELS[state]}: ${reason}`, ...quotations].join("\n");
  return [
    ...(verdict === "inference" ? ["Concluded from:"] : []),
    ...(partial ? ["Answered in part."] : []),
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

/** What goes into a form: each answer that passed, and in the cited copy a note on every cell. Typed answers stay as they are. */
export function formEntries(
  questions: readonly FormQuestion[],
  rows: readonly Row[],
  citations: Citations | null | undefined,
): Entry[] {
  return questions.flatMap(({ cells }, number) => {
    const said = new Set<string>();
    return cells.flatMap((own, at): Entry | [] => {
      const cell = rows[number]?.cells[at];
      if (!cell) return [];
      // The cells of one question mostly rest on the same words.
      const lines =
        citations === "none"
          ? []
          : noteOn(cell)
              .split("\n")
              .filter((line) => !said.has(line));
      for (const line of lines) said.add(line);
      const note = lines.join("\n");
      const answer = cell.state === "answered" && !own.typed ? { text: cell.text, ...valueFor(own, cell) } : undefined;
      return answer || note ? { spot: own.spot, ...answer, ...(note && { note }) } : [];
    });
  });
}
