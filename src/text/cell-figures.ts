import { inEnglishNotation } from "./notation.ts";
import { typedValue } from "./typed-values.ts";

export interface CellFigure {
  value: number;
  /** Empty for a bare number. */
  unit: string;
}

/** "120 kg" or "45 orders". */
const WITH_A_WORD = /^(.*\d) ?([\p{L}°][\p{L}/²³]*)$/u;

/** The figure that is all of a cell's text, as its language writes numbers. */
export function cellFigure(text: string, language?: string): CellFigure | undefined {
  const english = inEnglishNotation(text, language).trim();
  const { value, unit = "" } = typedValue(english);
  if (typeof value === "number") return { value, unit };
  const [, digits = "", word = ""] = WITH_A_WORD.exec(english) ?? [];
  const bare = typedValue(digits, "number").value;
  return typeof bare === "number" ? { value: bare, unit: word } : undefined;
}
