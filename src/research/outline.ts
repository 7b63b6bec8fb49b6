import { z } from "zod";

export const Form = z.enum(["prose", "list", "steps", "table"]);

/** One section of a planned text. */
export interface PlannedSection {
  heading: string;
  /** Its purpose: what it must answer. Notes are filed under it. */
  question: string;
  form: z.infer<typeof Form>;
  words: number;
  /** What to look for, where the sources are too long to read whole. */
  queries: string[];
  open: string[];
}

/** A section for a bare question: a reviewer's, or one of a plan that has no outline. */
export const sectionFor = (question: string, words: number): PlannedSection => ({
  heading: "",
  question,
  form: "prose",
  words: Math.round(words),
  queries: [],
  open: [],
});
