import { z } from "zod";

/** One run of a document's plain text, with the markup gone and soft line breaks joined. */
export const Part = z.object({
  kind: z.enum(["heading", "paragraph", "item", "row", "code"]),
  text: z.string(),
  /** Headings only: 1 is the outermost. */
  level: z.number().int().optional(),
  /** Where a person finds it, for display: "line 12", "page 3", "paragraph 7". */
  place: z.string(),
});
export type Part = z.infer<typeof Part>;

/** What a reader makes of a file. It depends on the bytes alone, so it can be stored by their hash. */
export const Document = z.object({
  /** The title that the document gives itself. */
  title: z.string().nullable(),
  /** The date that the document gives itself, as YYYY, YYYY-MM or YYYY-MM-DD. Never the file's time. */
  date: z.string().nullable(),
  parts: z.array(Part),
  /** What had to be left out, such as one unreadable page. */
  warnings: z.array(z.string()),
});
export type Document = z.infer<typeof Document>;
