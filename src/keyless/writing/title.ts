import type { Note } from "../../research/notes.ts";
import { capitalised } from "../../text/lines.ts";
import { namesNoSubject, questionsIn, topicsOf } from "../topic.ts";

const LONGEST_TITLE = 140;

/** What the task is about, in its own words, if they can serve as a title. */
export function topicAsTitle(task: string): string {
  const [topic = ""] = topicsOf(task);
  return topic.length <= LONGEST_TITLE ? capitalised(topic) : "";
}

/** The title that code gives a text: what the task is about, or else the title of the first source that it draws on. */
export const titleFor = (task: string, notes: readonly Pick<Note, "title">[]): string =>
  (!namesNoSubject(task) && topicAsTitle(task)) || capitalised(notes[0]?.title ?? "");

/** The headings that code may give a text: the task's own questions, but for the one in its title. */
export const headingsFor = (task: string, notes: readonly Pick<Note, "title">[]): string[] =>
  [...new Set(questionsIn(task))].filter((question) => question !== titleFor(task, notes));
