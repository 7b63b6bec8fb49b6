import type { Note } from "../research/notes.ts";
import type { Verdict, Verdicts } from "./verdicts.ts";

/** A verdict as a run's state holds it. It names a source's notes by id, and holds only the request's and a whole document's. */
type StoredVerdict = Omit<Verdict, "found"> & { found?: (string | Note)[] };
export type StoredVerdicts = Record<string, StoredVerdict>;

const isOfASentence = ({ id }: Note): boolean => /^p[1-9]\d*s[1-9]/.test(id);

/** Verdicts for the state, and the notes that they rest on which `known` lacks. */
export function storeVerdicts(verdicts: Verdicts, known: readonly Note[]): { verdicts: StoredVerdicts; notes: Note[] } {
  const ids = new Set(known.map(({ id }) => id));
  const notes = new Map<string, Note>();
  const stored: StoredVerdicts = {};
  for (const [key, { found, ...verdict }] of Object.entries(verdicts)) {
    for (const note of found ?? []) if (isOfASentence(note) && !ids.has(note.id)) notes.set(note.id, note);
    stored[key] = found ? { ...verdict, found: found.map((note) => (isOfASentence(note) ? note.id : note)) } : verdict;
  }
  return { verdicts: stored, notes: [...notes.values()] };
}

export function loadVerdicts(stored: StoredVerdicts, notes: readonly Note[]): Verdicts {
  const byId = new Map(notes.map((note) => [note.id, note]));
  const noteFor = (each: string | Note): Note | [] => (typeof each === "string" ? (byId.get(each) ?? []) : each);
  const entries = Object.entries(stored).map(([key, { found, ...verdict }]): [string, Verdict] => [
    key,
    found ? { ...verdict, found: found.flatMap(noteFor) } : verdict,
  ]);
  return Object.fromEntries(entries);
}
