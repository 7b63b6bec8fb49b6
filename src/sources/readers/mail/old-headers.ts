import { plainText } from "../plain.ts";
import { ADDRESS, isStamped, personName, sharesName } from "./attribution.ts";
import type { NestedBlock } from "./blocks.ts";
import { withoutColours } from "./colours.ts";
import { bareSubject, type Message } from "./messages.ts";

/** The header that Outlook, or a forwarded mail, puts above an earlier message. */
export type OldHeader = { text: string; author: string; depth: number };

type Line = { raw: string; text: string; within: NestedBlock };

const FIELD = /^\*?([\p{L} .-]{1,20}?) ?[:：]\*? ?(.*)/u;
const FROM = /^(?:from|von|de|da|van|från|fra|od|от|发件人|差出人)$/iu;
const RULE = /^[-_]{2,}\s?\p{L}.*[-_]{2}$/u;
const LEAST_FIELDS = 3;
const MOST_LINES = 30;

/** The blocks, with each old header taken out of them and put in its place. A line that opens a quotation begins a block. */
export function withOldHeaders(blocks: readonly NestedBlock[], message: Message): (NestedBlock | OldHeader)[] {
  const lines = blocks.flatMap(linesIn);
  const result: (NestedBlock | OldHeader)[] = [];
  let hasHeader = false;
  let open: NestedBlock | undefined;
  let next = 0;
  for (const [at, { raw, text, within }] of lines.entries()) {
    if (at < next) continue;
    const found = headerAtStart(lines.slice(at, at + MOST_LINES), message, hasHeader);
    if (found) {
      result.push(found.header);
      next = at + found.length;
      hasHeader = true;
      open = undefined;
    } else if (open && lines[at - 1]?.within === within && !isStamped(text)) {
      open.block.text += `\n${raw}`;
    } else {
      open = { block: { ...within.block, text: raw }, depth: within.depth };
      result.push(open);
    }
  }
  return result;
}

function linesIn(within: NestedBlock): Line[] {
  const { kind, text } = within.block;
  const lines = kind === "paragraph" ? text.split("\n").filter((line) => line.trim()) : [text];
  return lines.map((raw) => ({ raw, text: plainText(withoutColours(raw)), within }));
}

const fieldValue = (field: string): string => FIELD.exec(field)?.[2] ?? "";

/** A list of fields may also be the sender's own, such as a journey's, so a header needs a further sign. */
function headerAtStart(
  lines: readonly Line[],
  message: Message,
  followsHeader: boolean,
): { header: OldHeader; length: number } | undefined {
  const ruleLines = RULE.test(lines[0]?.text ?? "") ? 1 : 0;
  const subject = bareSubject(message.subject);
  const isSubject = (field: string): boolean => subject !== "" && bareSubject(fieldValue(field)) === subject;
  const { fields, length } = fieldsAtStart(lines.slice(ruleLines), isSubject);
  const [first = ""] = fields;
  if (fields.length < LEAST_FIELDS) return undefined;
  const from = fields.find((field) => FROM.test(FIELD.exec(field)?.[1] ?? ""));
  // A field above the sender's, such as a signature's "Phone", is no part of the header.
  if (from && from !== first && !ruleLines && !isSubject(first)) return undefined;
  const hasSubject = fields.some(isSubject);
  const hasAddress = ADDRESS.test(from ?? first);
  const namesSender = fields.some((field) => sharesName(fieldValue(field), personName(message.from)));
  const isHeader = from
    ? hasSubject || hasAddress || namesSender || followsHeader || ruleLines > 0
    : hasSubject && (hasAddress || namesSender);
  if (!isHeader) return undefined;
  const author = personName(fieldValue(from ?? first));
  return {
    header: { text: fields.join("; "), author, depth: lines[0]?.within.depth ?? 0 },
    length: ruleLines + length,
  };
}

/** `length` counts their lines, since a long list of recipients takes several. */
function fieldsAtStart(
  lines: readonly Line[],
  isSubject: (field: string) => boolean,
): { fields: string[]; length: number } {
  const fields: string[] = [];
  let length = 0;
  for (const { text, within } of lines) {
    if (within.depth !== lines[0]?.within.depth) break;
    const isPastSubject = fields.slice(LEAST_FIELDS - 1).some(isSubject);
    if (isPastSubject && !(FIELD.test(text) && ADDRESS.test(text))) break;
    const isWrapped = fields.length > 0 && /[;,<]$/.test(fields.at(-1) ?? "");
    if (FIELD.test(text)) fields.push(text.replace(/^\*(.*?)\*/, "$1"));
    else if (isWrapped || (fields.length > 0 && ADDRESS.test(text))) fields.push(`${fields.pop()} ${text}`);
    else break;
    length++;
  }
  return { fields, length };
}
