import type { Block } from "../assemble.ts";
import { blocksIn, type Element, parseHtml } from "../html.ts";
import { mainContent, named } from "../page/content.ts";
import { plainText } from "../plain.ts";
import { textDrafts } from "../text.ts";
import type { Message } from "./messages.ts";

/** The prefixes that mail programs give a subject, in their languages. */
const REPLY = /^\s*(?:\[[^\]]*\]\s*)*(?:re|aw|sv|vs|antw|odp|res|r|ответ|回复|答复)\s*(?:\[\d+\])?\s*[:：]/i;
const FORWARD = /^\s*(?:\[[^\]]*\]\s*)*(?:fwd?|wg|tr|rv|vb|enc|i|doorst|转发)\s*[:：]/i;
/** Outlook quotes with no marks, under the old message's header: its sender, and two or more further fields. */
const OLD_HEADER =
  /^(?:[-_]{2,}.*\n)?\*?(?:from|von|de|da|van|från|fra|od|от|发件人|差出人) ?[:：].+(?:\n\*?[\p{L} ]{1,20}[:：].+){2}/iu;
const QUOTED = "\ue000";

/** What the sender wrote. A reply loses what it quotes; a forwarded mail is passed on to be read. */
export function bodyOf({ subject, answers, html, text }: Message): { blocks: Block[]; quotes: boolean } {
  const isReply = !FORWARD.test(subject) && (answers !== undefined || REPLY.test(subject));
  const blocks = html ? htmlBody(html, isReply) : textBody(text, isReply);
  if (!isReply) return { blocks, quotes: false };
  const lines = blocks.map((block) => block.text.split("\n").map(plainText).filter(Boolean).join("\n") || " ");
  const old = lines.findIndex((_, at) => OLD_HEADER.test(lines.slice(at, at + 4).join("\n")));
  const own = old < 0 ? blocks : blocks.slice(0, old);
  // The line above a quotation, "On Monday, Ann wrote:", goes with it.
  const kept = own.filter(
    ({ text }, at) =>
      !text.includes(QUOTED) && !(own[at + 1]?.text.includes(QUOTED) && /\d.*[:：]\s*$/s.test(text.slice(-200))),
  );
  return { blocks: kept, quotes: kept.length < blocks.length };
}

function htmlBody(html: string, isReply: boolean): Block[] {
  const nodes = parseHtml(html);
  const isQuotation = ({ attribs }: Element): boolean =>
    attribs.type === "cite" || /quote/.test(attribs.class ?? "") || /border-left/.test(attribs.style ?? "");
  for (const quotation of isReply ? named("blockquote", nodes).filter(isQuotation) : [])
    quotation.children = parseHtml(QUOTED);
  return blocksIn(mainContent(nodes)).map(({ offset: _, ...block }) => block);
}

function textBody(text: string, isReply: boolean): Block[] {
  const lines = text.split(/\r\n?|\n/);
  const own = lines.map((line, at) => {
    if (!isReply) return line.replace(/^(?:> ?)+/, "");
    if (/^[-_]{2,}\s?\p{L}.*[-_]{2}$/u.test(line)) return `\n${line}\n`;
    return line.startsWith(">") ? (lines[at - 1]?.startsWith(">") ? "" : `\n${QUOTED}.\n`) : line;
  });
  // A greeting or a signature looks like a heading, and is none.
  return textDrafts(own.join("\n")).map(({ kind, text, label }) => ({
    kind: kind === "item" ? kind : "paragraph",
    text,
    ...(label && { label }),
  }));
}
