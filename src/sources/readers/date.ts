import { de, en, es, fr, ja, nl, type ParsedResult, pt, ru, zh } from "chrono-node";
import type { Part } from "../document.ts";

const PARTS_NEAR_TOP = 12;
const PARTS_UNDER_TITLE = 4;
const MAX_LINE_LENGTH = 80;
const PARSERS = [
  en.casual,
  en.GB,
  de.casual,
  fr.casual,
  es.casual,
  pt.casual,
  nl.casual,
  ru.casual,
  ja.casual,
  zh.casual,
];

const LABEL =
  /^(?:(?:last|first|date|originally) )?(?:dated?|published|updated?|modified|revised|reviewed|edited|issued|posted|created|written|as of|(?:publication|issue|report|revision) date|date of (?:issue|publication)|datum|stand|fecha|дата|日期|日付)(?: on)?\s*[:：]?\s*/iu;

/** The date that the opening lines give the document. A date in a sentence is an event's, and doesn't count. */
export function findDate(parts: readonly Part[]): string | null {
  const top = parts.slice(0, PARTS_NEAR_TOP).filter((part) => part.kind !== "code");
  const isLog = top.filter((part) => part.kind === "row" && LABEL.test(part.text)).length > 1;
  const labelled = top
    .flatMap((part) => (isLog && part.kind === "row" ? [] : linesOf(part)))
    .filter((line) => LABEL.test(line));
  const body = top.findIndex((part, index) => index > 0 && (part.kind !== "paragraph" || linesOf(part).length === 0));
  const underTitle = top.slice(0, body < 0 ? PARTS_UNDER_TITLE : Math.min(body, PARTS_UNDER_TITLE)).flatMap(linesOf);
  const candidates = [...labelled.map((line) => line.replace(LABEL, "").replace(/ by .*/, "")), ...underTitle];
  return candidates.map(parseDate).find((date) => date !== null) ?? null;
}

/** Reads text that is a date and nothing else. Where readings differ, as for 01/02/2024, only the year is sure. */
export function parseDate(text: string): string | null {
  const spelled = text.trim().replace(/^\(|[.)]$/g, "");
  const year = /(?<!\d)(?:1[5-9]|20)\d\d(?!\d)/.exec(spelled)?.[0];
  if (year === undefined || spelled.length > MAX_LINE_LENGTH) return null;
  if (/^\d{4}(?:-(?:0[1-9]|1[0-2]))?$/.test(spelled)) return spelled;
  const readings = PARSERS.flatMap((parser) => parser.parse(spelled))
    .filter((result) => !result.end && result.text.length >= spelled.length - 1)
    .map(isoDate)
    .filter((date) => date.startsWith(year));
  const [first] = readings;
  if (first === undefined) return null;
  return readings.every((date) => date === first) ? first : year;
}

function isoDate({ start }: ParsedResult): string {
  const units = (["year", "month", "day"] as const).filter((unit) => start.isCertain(unit));
  return units.map((unit) => String(start.get(unit)).padStart(2, "0")).join("-");
}

function linesOf(part: Part): string[] {
  // In a table's row, "Date: ..." beside other columns dates that row alone.
  const lines = part.kind === "row" ? [part.text] : part.text.split(/[\n|·•]/, PARTS_NEAR_TOP);
  return lines.map((line) => line.replace(/\s+/g, " ").trim()).filter((line) => line.length <= MAX_LINE_LENGTH);
}
