import type { Note } from "../evidence/notes.ts";
import { capitalised, topicsOf } from "../sources/topic.ts";

const LONGEST_TITLE = 140;

/** The title that code gives a text: what the task is about, or else the title of the first source that it draws on. */
export function titleFor(task: string, notes: readonly Pick<Note, "title">[]): string {
  const [topic] = topicsOf(task);
  return capitalised(topic && topic.length <= LONGEST_TITLE ? topic : (notes[0]?.title ?? ""));
}
