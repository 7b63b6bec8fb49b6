import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { z } from "zod";
import { messageOf } from "../../errors.ts";
import { MASK } from "../../sources/mask.ts";

export const Edit = z.object({
  file: z.string().describe("Its path from the repository's root."),
  old: z
    .string()
    .describe("The exact text to replace, which must occur once. Empty to create the file, or to delete it."),
  new: z.string().nullable().describe("What replaces it. Null deletes the file."),
});
export type Edit = z.infer<typeof Edit>;

/** By absolute path, each file's new text, or null where it is deleted. */
export type Outcome = Map<string, string | null>;

/** Where a model's path leads. It throws unless that is in the worktree, with no link on the way. */
function placeOf(worktree: string, file: string): string {
  const parts = file.split("/").filter((part) => part && part !== ".");
  if (isAbsolute(file) || parts.length === 0 || /[\\\p{C}]/u.test(file) || parts.includes(".."))
    throw new Error("the path must be relative, and stay inside the repository");
  if (parts.some((part) => /^(?:\.git[. ]*|git~1)$/i.test(part))) throw new Error(".git can't be edited");
  let path = worktree;
  for (const part of parts) {
    path = join(path, part);
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error("the path leads through a link");
  }
  return path;
}

/** Any other encoding would be damaged by writing it back. */
const textAt = (path: string): string | null =>
  lstatSync(path, { throwIfNoEntry: false })
    ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
    : null;

function edited(text: string | null, edit: Edit): string | null {
  if (text === null && (edit.old || edit.new === null)) throw new Error("there is no such file");
  if (`${edit.old}${edit.new}`.includes(MASK) && !text?.includes(MASK))
    throw new Error(`${MASK} stands for a secret: keep it out of "old" and "new"`);
  if (edit.new === null && edit.old)
    throw new Error('to delete the file leave "old" empty, and to delete text give "" as "new"');
  if (!text || edit.new === null) return edit.new;
  if (!edit.old) throw new Error('the file exists, so "old" must be the text to replace');
  // A model writes \n, whatever the file has.
  const inItsEndings = (lines: string): string =>
    text.includes("\r\n") && !text.includes(edit.old.includes("\n") ? edit.old : "\0")
      ? lines.replace(/\r?\n/g, "\r\n")
      : lines;
  const old = inItsEndings(edit.old);
  const replacement = inItsEndings(edit.new);
  const at = text.indexOf(old);
  if (at === -1) throw new Error('"old" is not in the file: copy it exactly, with its white space');
  if (text.includes(old, at + 1)) throw new Error('"old" occurs more than once: add the lines around it');
  return text.slice(0, at) + replacement + text.slice(at + old.length);
}

/** What the edits would make of the files, or why one can't be made. It writes nothing, so they apply all or not at all. */
export function outcomeOf(worktree: string, edits: readonly Edit[]): Outcome | string {
  const outcome: Outcome = new Map();
  for (const edit of edits) {
    try {
      const path = placeOf(worktree, edit.file);
      if ([...outcome.keys()].some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`)))
        throw new Error("it would be both a file and a folder");
      outcome.set(path, edited(outcome.has(path) ? (outcome.get(path) ?? null) : textAt(path), edit));
    } catch (error) {
      return `in ${JSON.stringify(edit.file)}, ${messageOf(error).replaceAll(worktree, "")}`;
    }
  }
  return outcome;
}

export function apply(outcome: Outcome): void {
  for (const [path, text] of outcome) {
    mkdirSync(dirname(path), { recursive: true });
    if (text === null) rmSync(path, { force: true });
    else writeFileSync(path, text);
  }
}
