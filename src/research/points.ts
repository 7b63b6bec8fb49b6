import type { ResearchNote } from "./notes.ts";
import { positionOf } from "./notes.ts";

/** One thing that a researcher found, and the passages that show it. */
export interface Point {
  question: string;
  about: string;
  passages: number[];
}

/** The points behind some notes, each question's most important first. A keyless note is a point of its own. */
export function pointsIn(notes: readonly ResearchNote[]): Point[] {
  const points = new Map<string, Point>();
  for (const note of notes.toSorted((a, b) => a.rank - b.rank)) {
    const { question, point: about = note.text } = note;
    if (!about) continue;
    const key = `${question}\n${about}`;
    const point = points.get(key) ?? { question, about, passages: [] };
    points.set(key, { ...point, passages: [...new Set([...point.passages, positionOf(note).passage])] });
  }
  return [...points.values()];
}

export const shownPoint = ({ about, passages }: Point): string =>
  `${about} (${passages.map((id) => `p${id}`).join(", ")})`;
