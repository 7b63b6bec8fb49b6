import { printable } from "../text/lines.ts";
import type { Part } from "./document.ts";

/** A clause's number, at the start of a part or of a sentence: "4.2 The", "4. The", "Section 4 The". */
const NUMBER =
  /(?<=^|[.:;][)"”]? )((?:§|Section|SECTION|Article|ARTICLE|Clause|CLAUSE) ?)?(\d{1,3}(?:\.\d{1,3})*)([.)]?)(?= (?:[-–—] )?(?:[\p{Lu}\p{Lo}"“‘'[]|\(\w\))|$)/gu;
/** Sheets, slides and the like have better places of their own. */
const IN_RUNNING_TEXT = /(?:^|, )((?:paragraph|page|line) \d+)(?=(?:, OCR|, read by a model from the picture)?$)/;
/** With less of its text under numbers, a document only has some lists in it. */
const LEAST_SHARE = 0.3;
/** In characters. Shorter items under plain numbers are steps or points, and a shorter clause is only a caption. */
const SHORTEST_CLAUSE = 50;

/** A clause, and the offset in a part's text from which it holds. */
export type ClauseStart = [offset: number, clause: string];

interface Numbered {
  numbers: number[];
  /** The index of its part, and its offset there. */
  part: number;
  offset: number;
  /** It may be a figure or a cross-reference, since it stands inside a paragraph or has no point. */
  isDoubtful: boolean;
}

const isRunningText = ({ kind, aside, place }: Part): boolean =>
  !aside && kind !== "code" && IN_RUNNING_TEXT.test(place);

function numbersIn(part: Part, at: number): Numbered[] {
  if (!isRunningText(part) || part.kind === "row") return [];
  return [...printable(part.text).matchAll(NUMBER)].flatMap(({ 1: word, 2: number = "", 3: stop, index }) => {
    const isLabel = index === 0 && part.label === number;
    const isClause = word || stop || isLabel || number.includes(".");
    if (!isClause && (index > 0 || part.text === number)) return [];
    return { numbers: number.split(".").map(Number), part: at, offset: index, isDoubtful: index > 0 || !isClause };
  });
}

/** After 4.2 may come 4.2.1, 4.3, 5 or 5.1. */
function follows(before: Numbered | undefined, next: Numbered | undefined): boolean {
  if (!before || !next) return false;
  const level = next.numbers.findIndex((number, at) => number !== before.numbers[at]);
  const isOneMore = next.numbers[level] === (before.numbers[level] ?? 0) + 1;
  return isOneMore && next.numbers.slice(level + 1).every((number) => number <= 1);
}

/** The index after a list that counts from 1 inside a clause, which is known by the clauses going on after it. */
function endOfInnerList(found: readonly Numbered[], start: number, clause: Numbered | undefined): number | undefined {
  if (found[start]?.numbers.join() !== "1") return undefined;
  let end = start + 1;
  while (found[end]?.numbers.join() === `${end - start + 1}`) end++;
  return follows(clause, found[end]) ? end : undefined;
}

/** A doubtful number counts only where it is the next in turn. */
function clauseNumbers(parts: readonly Part[]): Numbered[] {
  const found = parts.flatMap(numbersIn);
  const clauses: Numbered[] = [];
  let resumesAt = 0;
  for (const [at, each] of found.entries()) {
    resumesAt = endOfInnerList(found, at, clauses.at(-1)) ?? resumesAt;
    if (at >= resumesAt && (!each.isDoubtful || follows(clauses.at(-1), each))) clauses.push(each);
  }
  return clauses;
}

/** The index of the last part that is surely a clause's own: the paragraph under its caption, and its lettered items. */
function lastOwnPart(parts: readonly Part[], { part }: Numbered, limit: number): number {
  const isCaption = parts[part]?.kind === "heading" || (parts[part]?.text.length ?? 0) < SHORTEST_CLAUSE;
  const isOneOfMany = parts[part]?.kind !== "heading" && /\p{Ll}[.;]$/u.test(parts[part]?.text ?? "");
  let last = isCaption && !isOneOfMany ? part + 1 : part;
  while (parts[last + 1]?.kind === "item" && last < limit) last++;
  return Math.min(last, limit);
}

function hasClauses(parts: readonly Part[], clauses: readonly Numbered[]): boolean {
  const lengthOf = (some: readonly Part[]): number =>
    some.reduce((sum, part) => sum + (isRunningText(part) && part.kind !== "row" ? part.text.length : 0), 0);
  const own = clauses.flatMap((clause, at) =>
    parts.slice(clause.part, lastOwnPart(parts, clause, (clauses[at + 1]?.part ?? parts.length) - 1) + 1),
  );
  const inText = clauses.filter(({ part }) => parts[part]?.kind !== "heading");
  // A numbered heading and a page or line say where a thing is. A count of paragraphs beside that number misleads.
  if (inText.length === 0 && !parts[clauses[0]?.part ?? 0]?.place.startsWith("paragraph")) return false;
  const isLongEnough =
    clauses.some(({ numbers }) => numbers.length > 1) || lengthOf(own) >= SHORTEST_CLAUSE * clauses.length;
  const isCounted = clauses.some((clause, at) => follows(clause, clauses[at + 1]));
  return isCounted && isLongEnough && lengthOf(own) >= LEAST_SHARE * lengthOf(parts);
}

/** For each part of a document with numbered clauses, by its index, the clauses that its text belongs to. */
export function clausesIn(parts: readonly Part[]): Map<number, ClauseStart[]> {
  const starts = new Map<number, ClauseStart[]>();
  const clauses = clauseNumbers(parts);
  if (!hasClauses(parts, clauses)) return starts;
  for (const [at, clause] of clauses.entries()) {
    const next = clauses[at + 1];
    const limit = next ? next.part - (next.offset === 0 ? 1 : 0) : parts.length - 1;
    // Where a number is missing, or none follows, later text may be another clause's, a signature or a schedule.
    const last = follows(clause, next) ? limit : lastOwnPart(parts, clause, limit);
    for (const [step, part] of parts.slice(clause.part, last + 1).entries()) {
      if (!isRunningText(part)) continue;
      const own = starts.get(clause.part + step) ?? [];
      own.push([step === 0 ? clause.offset : 0, clause.numbers.join(".")]);
      starts.set(clause.part + step, own);
    }
  }
  return starts;
}

/** "clause 4.2, page 3". A count of paragraphs is printed nowhere, so the clause takes its place. */
export const placeInClause = (place: string, clause: string): string =>
  place.replace(IN_RUNNING_TEXT, (whole: string, own: string) =>
    whole.replace(own, own.startsWith("paragraph") ? `clause ${clause}` : `clause ${clause}, ${own}`),
  );
