import { subscript, superscript } from "../../../text/raised.ts";

/** Where a run of text stands against its line. */
export type Shift = "raised" | "lowered" | "none";

/** In half points. Converters move whole words by less, to match a printed page. */
const SMALLEST_OFFSET = 4;

export function shifted(text: string, shift: Shift | undefined): string {
  if (shift === "raised") return superscript(text);
  return shift === "lowered" ? subscript(text) : text;
}

/** Follows the runs of a paragraph. Text that is moved by some points is raised only against the text before it. */
export class Baseline {
  #offset: number | undefined;

  /** `offset` is in half points, upwards. */
  shiftOf(text: string, offset = 0): Shift {
    if (!text.trim()) return "none";
    this.#offset ??= offset;
    const rise = offset - this.#offset;
    if (offset === 0 || Math.abs(rise) < SMALLEST_OFFSET) {
      this.#offset = offset;
      return "none";
    }
    return rise > 0 ? "raised" : "lowered";
  }
}
