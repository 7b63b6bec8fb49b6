import type { Warning } from "../result.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { withoutFolders } from "../sources/names.ts";
import type { Passage } from "../sources/passages.ts";
import { type Note, notesIn } from "./notes.ts";
import { type Remarks, renderSources } from "./rendering.ts";

/** The passages that the prompts of a run begin with. */
export interface SourceView {
  text: string;
  /** One for each sentence, by id. A model can cite no other. */
  notes: ReadonlyMap<string, Note>;
  /** The sources of which every passage is in it. */
  whole: ReadonlySet<string>;
  /** It holds all the sources. */
  isWhole: boolean;
}

function wholeSources(index: KeywordIndex, passages: readonly Passage[]): Set<string> {
  const shown = new Set(passages.map(({ id }) => id));
  const whole = new Set(passages.map(({ source }) => source));
  for (const { id, source } of passages) {
    const missing = [id - 1, id + 1].filter((beside) => !shown.has(beside));
    const neighbours = missing.flatMap((beside) => [...index.between(beside, beside)]);
    if (neighbours.some((neighbour) => neighbour.source === source)) whole.delete(source);
  }
  return whole;
}

/** `warnings` are those of the snapshot: a model must know what could not be read before it says that something is absent. */
export function viewOf(
  index: KeywordIndex,
  passages: readonly Passage[],
  warnings: readonly Warning[],
  whole: ReadonlySet<string> = wholeSources(index, passages),
): SourceView {
  const notes = passages.flatMap(notesIn);
  const messages = (wanted: string): string[] =>
    warnings.flatMap(({ code, message }) => (code === wanted ? message : []));
  function remarksOn(source: string): Remarks {
    const causes = messages("source_incomplete").filter((message) => message.startsWith(`${source}: `));
    return {
      shown: whole.has(source) ? undefined : "in part",
      unread: causes.map((message) => message.slice(source.length + 2)).join("; "),
    };
  }
  return {
    text: renderSources(notes, remarksOn, messages("source_unreadable").map(withoutFolders)),
    notes: new Map(notes.map((note) => [note.id, note])),
    whole,
    isWhole: passages.length === index.size,
  };
}
