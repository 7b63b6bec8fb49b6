import { evidenceOf, type Note } from "../research/notes.ts";
import type { Cell, CellState, Column } from "../table-result.ts";
import { typedValue } from "../text/typed-values.ts";
import { fails, type Verdict } from "../verify/verdicts.ts";
import { choicesOf, type Draft, type Question, type Reading } from "./reader.ts";

/** A draft with the judge's word on its answer, and on what it says is absent. Each verdict has its evidence in `found`. */
export interface Judged {
  question: Question;
  draft: Draft;
  answer?: Verdict | undefined;
  absence?: Verdict | undefined;
}

function typedAs(text: string, { type }: Column): Pick<Cell, "value" | "unit"> {
  const { value, unit } = typedValue(text, type);
  return { value, ...(unit && { unit }) };
}

/** A cell that has no answer. What a person typed stays in it. */
export const emptyCell = ({ column, typed }: Question, state: CellState, reason: string): Cell => ({
  column: column.name,
  state,
  text: typed ?? "",
  value: null,
  verdict: state === "failed" ? "unsupported" : "unchecked",
  reason,
  evidence: [],
  ...(typed && { ...typedAs(typed, column), edited: true }),
});

const holds = (verdict: Verdict | undefined): boolean =>
  verdict?.verdict === "supported" || verdict?.verdict === "inference";

/** The verdict that keeps a draft out of its cell, if there is one. */
export function objectionTo({ draft, answer, absence }: Judged): Verdict | undefined {
  if (answer && !holds(answer)) {
    if (fails(answer)) return answer;
    return { ...answer, verdict: "unsupported", reason: `The sources don't say “${draft.answer}”. ${answer.reason}` };
  }
  if (!absence || absence.verdict === "not_stated") return undefined;
  const isFailure = absence.verdict === "contradicted" || absence.verdict === "misleading";
  return isFailure ? absence : { ...absence, verdict: "unsupported" };
}

const evidenceIn = (...verdicts: (Verdict | undefined)[]): Cell["evidence"] =>
  verdicts.flatMap((verdict): Note[] => verdict?.found ?? []).map(evidenceOf);

/** Only what has passed gets into a cell. `hasUnreadParts` tells why an absence couldn't be confirmed. */
export function cellOf(judged: Judged, hasUnreadParts: boolean, kind: Reading["kind"]): Cell {
  const { question, draft, answer, absence } = judged;
  const { column, typed } = question;
  const objection = objectionTo(judged);
  if (objection) {
    const mayBeUnread = hasUnreadParts && !answer && objection.verdict === "unsupported";
    const cell = emptyCell(question, mayBeUnread ? "unreadable" : "failed", objection.reason);
    return mayBeUnread ? cell : { ...cell, verdict: objection.verdict, evidence: evidenceIn(objection) };
  }
  if (!answer || draft.answer === null)
    return {
      ...emptyCell(question, "not_stated", absence?.reason ?? ""),
      verdict: "not_stated",
      evidence: evidenceIn(absence),
    };
  const isSentence = /[.!?。]$/.test(draft.answer);
  const withMissing = isSentence
    ? `${draft.answer} ${draft.missing}`
    : `${draft.answer} (${draft.missing.replace(/\.$/, "")})`;
  // A form's answer is sent as its owner's word, so what is missing stays beside it.
  const text = draft.missing && kind === "table" && !choicesOf(column) ? withMissing : draft.answer;
  return {
    column: column.name,
    state: "answered",
    text,
    ...typedAs(text, column),
    verdict: answer.verdict,
    reason: answer.reason,
    evidence: evidenceIn(answer, absence),
    ...(answer.calculation && { calculation: answer.calculation }),
    ...(draft.missing && { partial: true, missing: draft.missing }),
    ...(typed && { edited: true }),
  };
}
