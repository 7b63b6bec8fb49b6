import { z } from "zod";

/** A header cell, or the cell that names a row. Its id finds it after a rewording, and its name after a move. */
const CellPointer = z.strictObject({ name: z.string(), id: z.string().optional() });
export type CellPointer = z.infer<typeof CellPointer>;

/** What a writer asked to have drawn. It only points into a table, and holds no figure. */
export const ChartRequest = z.strictObject({
  type: z.enum(["bar", "line", "share"]),
  /** The column that names the rows. Without one, it is the first. */
  labels: CellPointer.optional(),
  values: z.array(CellPointer),
  /** The rows that stay out. */
  without: z.array(CellPointer),
  /** How many columns the table had when the ids were taken. */
  width: z.number().optional(),
  /** In a translation, the language of its cells' originals. */
  translatedFrom: z.string().optional(),
});
export type ChartRequest = z.infer<typeof ChartRequest>;
