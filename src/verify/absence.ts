import type { Note } from "../research/notes.ts";
import { positionOf } from "../research/notes.ts";
import type { SourceView } from "../research/view.ts";
import { shortNames } from "../sources/names.ts";

/** More sources than this are cited together. */
const MOST_NAMED = 5;

/** A note for a whole document, or for all of them. It has no words of its own. */
function wholeNote(first: Note, source: string, title: string, location: string): Note {
  return {
    id: `p${positionOf(first).passage}s0`,
    source,
    title,
    location,
    headings: [],
    date: source === first.source ? first.date : null,
    english: true,
    kind: "paragraph",
    text: "",
    lead: [],
    standsAlone: false,
    passage: "",
  };
}

/**
 * What a sentence cites for something that is absent: the whole of each file that it speaks of, or of all where it names
 * none. Undefined if the judge was not shown that whole.
 */
export function wholeDocuments(view: SourceView | undefined, files: readonly string[]): Note[] | undefined {
  const firsts = new Map<string, Note>();
  for (const note of view?.notes.values() ?? []) if (!firsts.has(note.source)) firsts.set(note.source, note);
  const all = [...firsts.values()];
  const nameOf = shortNames([...firsts.keys()]);
  const named = all.filter(({ source }) => files.includes(nameOf(source)));
  const speaksOfAll = files.length === 0 || named.length < new Set(files).size;
  const spokenOf = speaksOfAll ? all : named;
  const wasShown = speaksOfAll ? view?.isWhole : named.every(({ source }) => view?.whole.has(source));
  const [first] = spokenOf;
  if (!wasShown || !first) return undefined;
  if (speaksOfAll && all.length > MOST_NAMED) return [wholeNote(first, `all ${all.length} sources`, "", "read whole")];
  return spokenOf.map((note) => wholeNote(note, note.source, note.title, "read whole"));
}
