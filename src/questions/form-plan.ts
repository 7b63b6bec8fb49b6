import { InputError } from "../errors.ts";
import type { OutlineSource } from "../options.ts";
import type { Settings } from "../settings.ts";
import { findFiles, readBytes } from "../sources/files.ts";
import type { Column } from "../table-result.ts";
import type { FormQuestion } from "./state.ts";

export const typeInWords = ({ type, choices }: Column): string => choices?.join(" / ") ?? type;

/** A question with the places of its answers. */
export function questionInLine({ name, cells }: FormQuestion): string {
  const places = cells.map(({ place, column, typed }) => `${place} (${typed ? "typed already" : typeInWords(column)})`);
  return `${name} → ${places.join("; ")}`;
}

/** The questions as a numbered list. A person leaves one out by deleting its line, and the others keep their numbers. */
export function formPlan(questions: readonly FormQuestion[], leftOut: readonly FormQuestion[] = []): string {
  return questions
    .flatMap((question, at) => (leftOut.includes(question) ? [] : `${at + 1}. ${questionInLine(question)}\n`))
    .join("");
}

/**
 * The questions that an edited `formPlan` still lists, whose lines may have been numbered anew. There are none if a
 * line was reworded, since its question would otherwise be left out unasked.
 */
export function questionsKeptIn(plan: string, questions: readonly FormQuestion[]): FormQuestion[] {
  const lines = questions.map(questionInLine);
  const kept = new Set<number>();
  for (const [, number, line = ""] of plan.matchAll(/^[ \t]*(\d+)\.[ \t]+(.*\S)/gm)) {
    const numbered = Number(number) - 1;
    kept.add(lines[numbered] === line ? numbered : lines.indexOf(line));
  }
  return kept.has(-1) ? [] : questions.filter((_, at) => kept.has(at));
}

/** An edited `formPlan`, given as its text or as a file. */
export async function readFormPlan(given: OutlineSource, { roots }: Pick<Settings, "roots">): Promise<OutlineSource> {
  if (given === "" || typeof given !== "string") return given;
  const [file, ...more] = (await findFiles([given], { roots })).files;
  if (!file || more.length > 0) throw new InputError(`The list of questions ${given} must be one file.`);
  return { text: new TextDecoder().decode(await readBytes(file)) };
}
