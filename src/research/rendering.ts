import { shortNames } from "../sources/names.ts";
import { BETWEEN_PIECES } from "../sources/opening.ts";
import { inSourceOrder, type Note, positionOf } from "./notes.ts";

// The one way in which a model is shown sources. Each passage stands inside the tag that names its file.

/** What a source's tag says beside its name, title and date. */
export type Remarks = Record<string, string | undefined>;

/** A source's words must not pass for the tags or the ids around them. */
const asText = (text: string): string =>
  text.replace(/<(?=\/?(?:sources?|unreadable|queried_table)\b)/gi, "‹").replace(/\[(p\d+s\d+)\]/g, "($1)");

const attributes = (values: Remarks): string =>
  Object.entries(values)
    .flatMap(([name, value]) => (value ? ` ${name}=${JSON.stringify(asText(value))}` : []))
    .join("");

function groupedBy<T>(items: readonly T[], key: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return [...groups.values()];
}

/** A passage's whole text, with an id before each sentence that has a note. */
function renderPassage(notes: readonly Note[]): string {
  const passage = notes[0]?.passage ?? "";
  let rendered = "";
  let done = 0;
  for (const { id, text } of notes) {
    const start = passage.indexOf(text, done);
    if (start >= 0) rendered += asText(passage.slice(done, start));
    rendered += `[${id}] ${asText(text)}`;
    if (start >= 0) done = start + text.length;
  }
  return rendered + asText(passage.slice(done));
}

function renderPassages(notes: readonly Note[]): string[] {
  const lines: string[] = [];
  let last: Note | undefined;
  for (const own of groupedBy(notes, (note) => positionOf(note).passage)) {
    const [first] = own;
    if (!first) continue;
    const follows = last !== undefined && positionOf(last).passage === positionOf(first).passage - 1;
    const heading = first.headings.join(" > ");
    const earlier = first.setting ?? first.lead.filter((text) => !first.passage.includes(text)).join(" ");
    if (last && !follows) lines.push("[…]");
    if (heading !== (last?.headings.join(" > ") ?? "")) lines.push(`## ${asText(heading)}`);
    if (first.leftOut) lines.push(`Rows left out as no records: ${first.leftOut}.`);
    if (earlier && !follows) lines.push(`(${first.query ? "" : "Before this: "}${asText(earlier)})`);
    lines.push(renderPassage(own));
    last = first;
  }
  return lines;
}

/** As much of a source's opening as its passages don't show anyway. */
function unseenOpening(notes: readonly Note[]): string {
  const squeezed = (text: string): string => text.replace(/\s/g, "");
  const passages = new Set(notes.map(({ passage }) => passage));
  const shown = squeezed([...passages, ...new Set(notes.flatMap(({ headings }) => headings))].join(""));
  const pieces = notes.find(({ opening }) => opening)?.opening?.split(BETWEEN_PIECES) ?? [];
  return pieces.filter((piece) => !shown.includes(squeezed(piece))).join(BETWEEN_PIECES);
}

/** The passages of some notes, by source. `unreadable` says of other files why they have none. */
export function renderSources(
  notes: readonly Note[],
  remarksOn: (source: string) => Remarks = () => ({ shown: "in part" }),
  unreadable: readonly string[] = [],
): string {
  const distinct = inSourceOrder([...new Map(notes.map((note) => [note.id, note])).values()]);
  const nameOf = shortNames(distinct.map(({ source }) => source));
  const sources = groupedBy(distinct, ({ source, query }) => `${source}\n${query}`).flatMap((own) => {
    const { source = "", title, date, query } = own[0] ?? {};
    const remarks: Remarks = query ? { query } : remarksOn(source);
    const opening = remarks.shown && unseenOpening(own);
    const tag = attributes({ file: nameOf(source), title, date: date ?? undefined, opening, ...remarks });
    return [`<source${tag}>`, ...renderPassages(own), "</source>"];
  });
  const views = [...new Set(distinct.flatMap(({ sheetViews = [] }) => sheetViews))];
  const tables = views.map((view) => `<queried_table>${asText(view)}</queried_table>`);
  const missing = unreadable.map((cause) => `<unreadable>${asText(cause)}</unreadable>`);
  return sources.length > 0 ? ["<sources>", ...sources, ...tables, ...missing, "</sources>\n\n"].join("\n") : "";
}
