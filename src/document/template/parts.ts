import { splitSentences } from "../../text/sentences.ts";
import { countWords, wordsOf } from "../../text/words.ts";

/** One thing in a Word template that the text takes the place of. `id` leads back to it in the file. */
export type TemplatePart = { id: number } & (
  | { kind: "heading"; text: string /** 1 is the title. */; level: number }
  /** A paragraph of fixed wording, which may have fields in it. */
  | { kind: "wording"; text: string }
  /** A paragraph that only says what to write in its place. */
  | { kind: "guidance"; text: string }
  /** A header row, and rows to fill in. */
  | { kind: "table"; rows: string[][] }
);

/** A block's place in the template. */
export interface TemplatePlace {
  /** A part's id, START or END. */
  part: number;
  /** It is not the part itself, and only follows it. */
  follows?: true;
  /** A paragraph that is numbered within its section, as in 2.1. */
  numbered?: true;
}
export const START = -1;
export const END = -2;

/** What stands before a field of the page's header or footer, where a text has it as a line. */
export const MARGIN_LABELS = { header: "Page header: ", footer: "Page footer: " };

const BRACKETED = /\[[^[\]]+\]|<[^<>]+>|\{\{[^{}]+\}\}/g;
/** A reference such as [3] or [AC-2], an editor's remark, or an address. */
const NO_FIELD = /^.(?:[^\p{L}#]*.$|\s|sic.$|emphasis |\p{Lu}{1,5}[- ]?\d|\p{Lu}{2,} \p{Lu}{2,} \d|.*(?:@|:\/\/))/u;

export const fieldsIn = (text: string): RegExpExecArray[] =>
  [...text.matchAll(BRACKETED)].filter(([field]) => !NO_FIELD.test(field));

export const hasFields = (text: string): boolean => fieldsIn(text).length > 0;

const replaceFields = (text: string, by: (field: string) => string): string =>
  text.replace(BRACKETED, (field) => (NO_FIELD.test(field) ? field : by(field)));

export const withoutFields = (text: string): string => replaceFields(text, () => "");

/** Guidance may have full stops of its own, which end no sentence. */
export const sentencesOfWording = (text: string): string[] =>
  splitSentences(replaceFields(text, (field) => "X".repeat(field.length))).map(({ start, end }) =>
    text.slice(start, end),
  );

const LONGEST_LABEL = 4;

/** Whether it only names what stands beside it, as "Date" does. */
export const isLabel = (text: string): boolean => !/\d/.test(text) && countWords(text) <= LONGEST_LABEL;

/** Only labels with fields or lines to write on, such as "Date: [date]". It needs no judge. */
export function isBlankLine(text: string): boolean {
  const pieces = withoutFields(text).split(":");
  const isOpen = hasFields(text) || text.includes("___");
  return isOpen && pieces.every(isLabel) && !/[\p{L}\p{N}]/u.test(pieces.at(-1) ?? "");
}

export const LEFT_OPEN = "A field that is left open.";

export const EMPTY_BOX = "☐";
export const hasTick = (text: string): boolean => /[☒☑]/.test(text);

/** Only labels and empty boxes, such as "Inspected: ☐ Yes ☐ No". It states nothing. */
export const isLineOfBoxes = (text: string): boolean =>
  text.includes(EMPTY_BOX) && !hasFields(text) && text.split(/[☐:]/).every(isLabel);

/** Whether a text is the wording with some of its boxes ticked. */
export const ticksABox = (wording: string, text: string): boolean =>
  text !== wording && text.replace(/[☒☑]/g, EMPTY_BOX) === wording;

const bareWords = (text: string): string => ` ${wordsOf(text.replaceAll("_", " ")).join(" ").toLowerCase()} `;

/** Whether a text is the wording, with anything in place of its fields. */
export function fillsIn(wording: string, text: string): boolean {
  const said = bareWords(text);
  if (!hasFields(wording)) return said === bareWords(wording);
  const pieces = replaceFields(wording, () => "\0").split("\0");
  let from = 0;
  for (const [at, piece] of pieces.map(bareWords).entries()) {
    if (!piece.trim()) continue;
    const found = said.indexOf(piece, from);
    if (found < 0 || (at === 0 && found > 0)) return false;
    from = found + piece.length - 1;
  }
  return true;
}

/** "2.1 ", as a paragraph's writer typed it. */
export const PARAGRAPH_NUMBER = /^(\d\d?)\.\d\d?\.?\s+(?=[^\p{Ll}])/u;

function partAsMarkdown(part: TemplatePart): string {
  if (part.kind === "heading") return `${"#".repeat(part.level)} ${part.text}`;
  if (part.kind !== "table") return part.text;
  const [header = [], ...rows] = part.rows;
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** The template as a model sees it. */
export const templateAsMarkdown = (parts: readonly TemplatePart[]): string => parts.map(partAsMarkdown).join("\n\n");

export const fieldOfColumn = (name: string): string => `[${name.replace(/[[\]]/g, "") || "Value"}]`;

/** Each field as it looks while it is open. */
export function openFieldTexts(parts: readonly TemplatePart[]): string[] {
  const columns = parts.flatMap((part) => (part.kind === "table" ? (part.rows[0] ?? []) : []));
  const texts = parts.flatMap((part) => (part.kind === "table" ? part.rows.flat() : part.text));
  return [...texts.flatMap(fieldsIn).map(([field]) => field), ...columns.map(fieldOfColumn)];
}
