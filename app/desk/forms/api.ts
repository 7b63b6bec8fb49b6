/**
 * What the desk's server sends about a form. The pages import it, so it holds types alone.
 *
 * - `PUT /forms/:collection?name=&note=` takes the file, and starts a run that pauses at its questions.
 * - `GET /forms/:id` gives a `FormView`, and `POST /forms/:id/questions` takes a `QuestionsReply`.
 * - `GET /forms/:id/downloads` lists its copies.
 *
 * Its answers and their corrections are a table's: see ../tables/api.ts.
 */
import type { Column } from "../../../src/table-result.ts";

/** Where one answer to a question goes. */
export interface AnswerPlace {
  place: string;
  column: Column;
  /** What stood there when the form came. */
  typed?: string | undefined;
  optional?: boolean | undefined;
}

export interface DeskQuestion {
  /** It stays the same when the questions are looked for again. */
  key: string;
  name: string;
  places: AnswerPlace[];
}

export interface FormView {
  fileName: string;
  /** In the order of the grid's rows. There are none until they have been found. */
  questions: DeskQuestion[];
  /** How often they have been looked for. */
  looks: number;
  /** They wait for a person. */
  isPaused: boolean;
  /** The questions are settled, and are being answered or have been. */
  isConfirmed: boolean;
  /** About how many tokens answering all of them takes. */
  estimate: number;
}

/** Either confirms the questions but for those with these keys, or has them looked for again. */
export type QuestionsReply = { leaveOut: string[] } | { missed: string };
