import type { Evidence } from "../result.ts";
import { shortName, shortNames } from "../sources/names.ts";
import { oneLine } from "../text/lines.ts";
import { wordsOf } from "../text/words.ts";
import { citedLocation } from "./absence.ts";

/** One document in a reference, and the places in it. */
export interface CitedDocument {
  source: string;
  /** Its title and date, as far as they say more than its name. It may be empty. */
  about: string;
  name: string;
  places: string;
}

/** What one mark in the text leads to. Sentences that rest on the same places share it. */
export interface Reference {
  documents: CitedDocument[];
  evidence: Evidence[];
  /** How a figure was worked out from those places. A query stands in backticks. */
  working?: string | undefined;
}

export interface References {
  /** Reference 1 is the first. It grows as `numberOf` meets new ones. */
  list: Reference[];
  numberOf(evidence: readonly Evidence[], working?: string): number | null;
  nameOf(source: string): string;
}

/** Places this near are neighbours. Between two paragraphs' lines there is an empty one, or more. */
const NEAR = { line: 4, other: 1 };
/** The most lines, rows or paragraphs, and characters, that neighbours from different sentences are merged into. */
const WIDEST = { places: 16, characters: 1500 };

const NUMBERED = /^((?:.*, )?)(line|row|paragraph|page|slide) (\d+)((?:, .*)?)$/;

/** A source's address, if it is one that a reader may be sent to. */
export const linkTo = (source: string): string | undefined =>
  /^https?:\/\/\S+$/i.test(source) && URL.canParse(source) ? new URL(source).href : undefined;

function aboutOf({ title = "", date }: Evidence, name: string): string {
  const bare = (text: string): string => wordsOf(text.replace(/[-_]+/g, " ")).join(" ").toLowerCase();
  const isItsName = [name, shortName(name).replace(/\.\w+(?: \(.*\))?$/, "")].some(
    (each) => bare(each) === bare(title),
  );
  return oneLine(isItsName || !title ? (date ?? "") : date ? `${title} (${date})` : title);
}

/** A location, taken apart where it has a number. Places of one `series` can be neighbours. */
interface Place {
  source: string;
  series: string;
  before: string;
  unit: string;
  after: string;
  first: number;
  last: number;
  /** Its offset in the document, where that is known. */
  start: number;
}

function placeOf(evidence: Evidence): Place {
  const { source, span } = evidence;
  const location = citedLocation(evidence);
  const [, before = oneLine(location), unit = "", number = "0", after = ""] = NUMBERED.exec(oneLine(location)) ?? [];
  const series = JSON.stringify([source, before, unit, after]);
  return { source, series, before, unit, after, first: Number(number), last: Number(number), start: span?.start ?? 0 };
}

function merged(places: readonly Place[], widest = { places: Infinity, characters: Infinity }): Place[] {
  const ranges: Place[] = [];
  const latest = new Map<string, Place>();
  for (const place of places.toSorted((a, b) => a.first - b.first || a.start - b.start)) {
    const open = latest.get(place.series);
    const near = place.unit === "line" ? NEAR.line : NEAR.other;
    const fits = open && place.last - open.first < widest.places && place.start - open.start < widest.characters;
    if (open && (place.first === open.last || (place.first - open.last <= near && fits)))
      open.last = Math.max(open.last, place.last);
    else {
      const range = { ...place };
      ranges.push(range);
      latest.set(place.series, range);
    }
  }
  return ranges;
}

/** Gives the stretch of neighbours that a place lies in. Pages and slides stay as they are. */
function widening(all: readonly Place[]): (place: Place) => Place {
  const fine = all.filter(({ unit }) => unit !== "page" && unit !== "slide");
  const stretches = new Map<string, Place>();
  for (const stretch of merged(fine, WIDEST)) {
    for (let step = 0; step <= stretch.last - stretch.first; step++)
      stretches.set(`${stretch.series}${stretch.first + step}`, stretch);
  }
  return (place) => stretches.get(`${place.series}${place.first}`) ?? place;
}

/** The evidence of each source, in the sources' `order`. */
function groupBySource(evidence: readonly Evidence[], order: ReadonlyMap<string, number>): Evidence[][] {
  const groups = new Map<number, Evidence[]>();
  for (const each of evidence) {
    const position = order.get(each.source);
    if (position === undefined) continue;
    const group = groups.get(position) ?? [];
    group.push(each);
    groups.set(position, group);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
}

/** The heading before a place that names a clause. */
const headingOfClause = (place = ""): string | undefined => /^(.+, )clause \d/.exec(place)?.[1];

/** As in "Results, lines 11–18, 30; Outlook, line 41", or "4. Term, clause 4.1; clause 4.2". */
function placesText(ranges: readonly Place[]): string {
  const places = [...new Map(ranges.map((range) => [range.series, range])).values()].flatMap(
    ({ series, before, unit, after }) => {
      const own = ranges.filter((range) => range.series === series);
      const numbers = own.map(({ first, last }) => (first === last ? `${first}` : `${first}–${last}`)).join(", ");
      return unit
        ? `${before}${unit}${/\D/.test(numbers) ? "s" : ""} ${numbers}${after}`
        : before.split(/; (?=sheet )/);
    },
  );
  // Two queries may read the same sheet.
  return [...new Set(places)]
    .map((place, at, all) => {
      const heading = headingOfClause(place);
      return heading && heading === headingOfClause(all[at - 1]) ? place.slice(heading.length) : place;
    })
    .join("; ");
}

export const documentText = ({ about, name, places }: CitedDocument): string =>
  oneLine([about, name, places].filter(Boolean).join(", "));

export const referenceText = ({ documents }: Reference): string => documents.map(documentText).join(". ");

/** Numbers the references of a text that cites `all`. Neighbouring lines are merged across its sentences, and pages within one. */
export function referencesFor(all: readonly Evidence[]): References {
  const sources = [...new Set(all.map(({ source }) => source))];
  const order = new Map(sources.map((source, at) => [source, at]));
  const nameOf = shortNames(sources);
  const widened = widening(all.map(placeOf));
  const list: Reference[] = [];
  const numbers = new Map<string, number>();

  function numberOf(evidence: readonly Evidence[], working?: string): number | null {
    if (evidence.length === 0) return null;
    const documents = groupBySource(evidence, order).flatMap((own): CitedDocument[] => {
      const [cited] = own;
      if (!cited) return [];
      const { source } = cited;
      const places = placesText(merged(own.map(placeOf).map(widened)));
      return [{ source, about: aboutOf(cited, nameOf(source)), name: nameOf(source), places }];
    });
    const key = JSON.stringify([working, documents.map(({ source, places }) => [source, places])]);
    const number = numbers.get(key) ?? list.push({ documents, evidence: [], working });
    numbers.set(key, number);
    list[number - 1]?.evidence.push(...evidence);
    return number;
  }
  return { list, numberOf, nameOf };
}
