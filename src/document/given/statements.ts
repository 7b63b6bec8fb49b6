import { endsSentence } from "../../sources/readers/plain.ts";
import { headsSources, isOwnNote } from "../../text/labels.ts";
import { splitSentences } from "../../text/sentences.ts";
import { type Located, sliced, startOf, without } from "./located.ts";
import type { Mark, Unit } from "./units.ts";

/** What a sentence points to as its source. A `firm` citation must be among the sources; a mere link needn't. */
export interface Citation {
  target: string;
  firm: boolean;
}

/** One sentence of a document that is being checked. */
export interface Statement extends Located {
  kind: Unit["kind"];
  /** "page 3" where the file has no lines. */
  place: string | undefined;
  heading: string;
  /** The sentence before it under the same heading. */
  before: string;
  citations: Citation[];
  waived: boolean;
}

const REFERENCE_LIST =
  /^(?:\d+\.? )?(?:references?|sources?|bibliography|works cited|citations|footnotes|endnotes|further reading|see also|external links|(?:table of )?contents):?$/i;
const NUMBERED_REFERENCE = /^\[(\d+)\]:? /;
const NUMBER_MARK = /\s*(?<![\p{L}\p{N}_`])\[(\d{1,3}(?:\s*[,;]\s*\d{1,3})*)\]|(?<=[\p{L}%])\[(\d{1,3})\](?=[.,;]|$)/gu;
const FILE_MARK =
  /\s*[([](?:(?:[Ss]ources?:|[Ss]ee) ([^()[\]]+\.[a-z]{2,5}\b[^()[\]]*)|([\w./-]+\.(?:md|txt|pdf|docx|html?|csv|xlsx|pptx|epub|json)(?:, [^()[\]]*)?))[)\]]|\s*\([Ss]ources?: ([^()]+)\)/g;
const MARKS = new RegExp(
  `${NUMBER_MARK.source}|${FILE_MARK.source.replaceAll("\\w./-", "\\w.\\/\\-")}|(?<=\\S)†`,
  "gu",
);
const LOCATOR = /:\/\/|\w\.(?:md|txt|pdf|docx|html?|csv|xlsx|pptx|epub|json)\b/i;
const WAIVER = /^\s*copydesk[-: ]\s*ignore([- ]section)?\b/i;

const isNavigation = ({ text, linked }: Unit): boolean =>
  linked > 0 && linked >= 0.8 * text.replace(/[^\p{L}\p{N}]+/gu, " ").trim().length && !endsSentence(text);

/** Parts a document into its prose and its list of references, by number. */
function withoutReferences(units: readonly Unit[]): { prose: Unit[]; references: Map<number, string> } {
  const references = new Map<number, string>();
  let listLevel: number | undefined;
  const prose = units.filter((unit) => {
    const text = unit.text.trim();
    if (unit.kind === "heading" && (unit.level ?? 1) <= (listLevel ?? 0)) listLevel = undefined;
    if (unit.kind !== "item" && (REFERENCE_LIST.test(text) || headsSources(text)))
      listLevel = unit.kind === "heading" ? (unit.level ?? 1) : 9;
    if (listLevel === undefined && !NUMBERED_REFERENCE.test(text)) return true;
    const links = unit.marks.map(({ value }) => value).join(" ");
    if (unit.number) references.set(unit.number, `${text} ${links}`.trim());
    for (const entry of text.split(/\s+(?=\[\d+\]:? )/)) {
      const [mark, number] = NUMBERED_REFERENCE.exec(entry) ?? [];
      if (mark) references.set(Number(number), entry.slice(mark.length));
    }
    return false;
  });
  return { prose, references };
}

/** The citations in a unit, each with the position in its text that it follows. */
function citationsIn(unit: Unit, references: Map<number, string>): (Citation & { at: number })[] {
  const position = ({ offset }: Mark): number => unit.offsets.findLastIndex((each) => each >= 0 && each <= offset);
  const typed = [...unit.text.matchAll(MARKS)].flatMap(
    ({ 0: mark, 1: list, 2: one, 3: file, 4: bare, 5: name, index: at }) => {
      if (mark === "†") return [];
      const numbers = (list ?? one)?.split(/[,;]/).flatMap((number) => references.get(Number(number)) ?? []);
      return (numbers ?? [file ?? bare ?? name ?? ""]).map((target) => ({
        target,
        firm: bare === undefined,
        at: at - 1,
      }));
    },
  );
  const marked = unit.marks
    .filter(({ kind }) => kind !== "comment")
    .map((mark) => ({
      target: mark.value.replace(/^\[\^[^\]]+\]:\s*/, ""),
      firm: mark.kind === "footnote" && LOCATOR.test(mark.value),
      at: position(mark),
    }));
  return [...typed, ...marked];
}

/** The sentences to check. Reference lists and navigation are left out, and citation marks are taken out of the text. */
export function statementsOf(units: readonly Unit[]): Statement[] {
  const { prose, references } = withoutReferences(units);
  const statements: Statement[] = [];
  let [heading, level, before] = ["", 0, ""];
  let waivesNext = false;
  /** The level of the waived section. `next` waives the one that the next unit opens or stands in. */
  let waivedLevel: number | "next" | undefined;

  for (const unit of prose) {
    const waivers = unit.marks.filter(({ kind, value }) => kind === "comment" && WAIVER.test(value));
    const ofSentences = waivers.filter(({ value }) => !WAIVER.exec(value)?.[1]);
    const isEmpty = !unit.text.trim();
    if (unit.kind === "heading") {
      [level, before] = [unit.level ?? 1, ""];
      if (typeof waivedLevel === "number" && level <= waivedLevel) waivedLevel = undefined;
    }
    if (waivers.length > ofSentences.length) waivedLevel ??= "next";
    if (waivedLevel === "next" && !isEmpty) waivedLevel = level || 9;
    waivesNext ||= isEmpty && ofSentences.length > 0;
    if (isEmpty || isNavigation(unit) || isOwnNote(unit.text)) continue;

    // Positions in the unit stand in for offsets here, so that marks can be matched to sentences in any kind of file.
    const located = { text: unit.text, offsets: [...unit.offsets.keys()] };
    const bare = unit.kind === "code" ? located : without(located, MARKS);
    const spans =
      unit.kind === "row" || unit.kind === "heading" || unit.kind === "code"
        ? [{ start: 0, end: bare.text.trimEnd().length }]
        : splitSentences(bare.text);
    const citations = unit.kind === "code" ? [] : citationsIn(unit, references);
    const waivedAt = ofSentences.map(({ offset }) => unit.offsets.findLastIndex((each) => each >= 0 && each < offset));
    for (const [index, { start, end }] of spans.entries()) {
      const sentence = sliced(bare, start, end);
      const [from, to] = [
        index === 0 ? -1 : startOf(sentence),
        bare.offsets[spans[index + 1]?.start ?? -1] ?? Infinity,
      ];
      const within = (at: number): boolean => at >= from && at < to;
      if (!/[\p{L}\p{N}]/u.test(sentence.text)) continue;
      statements.push({
        text: sentence.text,
        offsets: sentence.offsets.map((position) => unit.offsets[position] ?? -1),
        kind: unit.kind,
        place: unit.place,
        heading: unit.kind === "heading" ? "" : heading,
        before,
        citations: citations.filter(({ at }) => within(at)).map(({ target, firm }) => ({ target, firm })),
        waived: waivedLevel !== undefined || waivesNext || waivedAt.some(within),
      });
      waivesNext = false;
      if (unit.kind === "heading") heading = sentence.text;
      else if (unit.kind !== "code") before = sentence.text;
    }
  }
  return statements;
}
