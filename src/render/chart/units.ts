import type { CellFigure } from "../../text/cell-figures.ts";

/** The unit of more than half of a column's figures. */
export function commonUnit(figures: readonly (CellFigure | undefined)[]): string | undefined {
  const units = figures.flatMap((figure) => figure?.unit ?? []);
  return units.find((unit) => units.filter((each) => each === unit).length > units.length / 2);
}

const UNIT_WORDS = [...Intl.supportedValuesOf("unit"), "thousand", "million", "billion", "tonne", "unit", "count"];
const UNIT_WORD = new RegExp(String.raw`\b(?:${UNIT_WORDS.join("|")})s?\b`, "i");
/** "£m", "%", "000s", "kg", "km/h", "EUR" or "MWh", but not "Oct", "Q3", "2026" or "actual". */
const UNIT_SIGN = /[\p{Sc}%°]|\b000|^\p{Ll}{1,3}(?:[²³]|\/\p{L}+)?$|^\p{L}\p{Lu}\p{L}?$/u;

/** The unit that a header gives in brackets, as in "Revenue (£m)", or by a sign, as in "Margin %". */
export function unitInHeader(header: string): string {
  const bracketed = Array.from(header.matchAll(/\(([^()]+)\)/g), ([, words = ""]) => words.trim());
  const unit = bracketed.find((words) => UNIT_SIGN.test(words) || UNIT_WORD.test(words));
  return unit ?? /\S*[\p{Sc}%]\S*/u.exec(header)?.[0] ?? "";
}
