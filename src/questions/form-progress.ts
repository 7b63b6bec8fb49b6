import type { Cell } from "../table-result.ts";

/** How far a question of a form is answered. */
export type QuestionProgress = "answered" | "partial" | "open";

export interface MayBeOptional {
  /** The question is answered in full without this cell, as it is without a comment. */
  optional?: boolean | undefined;
}

/** `places` are the form's own cells, in the order of their answers. */
export function questionProgress(
  answers: readonly Pick<Cell, "text" | "partial">[],
  places: readonly MayBeOptional[] = [],
): QuestionProgress {
  if (answers.every(({ text }) => !text)) return "open";
  const lacksSome = answers.some(({ text, partial }, at) => partial || (!text && !places[at]?.optional));
  return lacksSome ? "partial" : "answered";
}
