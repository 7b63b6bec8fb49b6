import { InputError } from "../../../errors.ts";
import type { Document } from "../../document.ts";
import { isSecret } from "../../folders/secrets.ts";
import { assemble, type Draft } from "../assemble.ts";
import { parseDate } from "../date.ts";
import { type Content, enclosedContent, placedIn, prefixed, type ReadEnclosed } from "../enclosed.ts";
import { CellCount } from "../limits.ts";
import { plainText } from "../plain.ts";
import { readBody, SENDER_LEVEL } from "./body.ts";
import { type Message, parseEml, parseMsg, splitMbox, withoutWideEncoding } from "./messages.ts";
import { Threads } from "./threads.ts";

export async function readMail(
  bytes: Uint8Array,
  extension: ".eml" | ".msg" | ".mbox",
  read: ReadEnclosed,
): Promise<Document> {
  const saved = extension === ".msg" ? bytes : withLineFeeds(withoutWideEncoding(bytes));
  const raw = extension === ".mbox" ? splitMbox(saved) : [saved];
  const contents: Content[] = [];
  const threads = new Threads();
  const size = new CellCount();
  let only: Message | undefined;
  for (const [index, each] of raw.entries()) {
    const within = raw.length > 1 ? `message ${index + 1}` : "";
    try {
      const message = extension === ".msg" ? parseMsg(each) : await parseEml(each);
      const own = assemble([...headOf(message), ...readBody(message, within, threads)]);
      contents.push({
        parts: own.parts.map((part) => placedIn(within, part)),
        warnings: own.warnings.map((warning) => prefixed(within, warning, ": ")),
      });
      if (!within) only = message;
      for (const attachment of message.attachments) {
        const attached = await readAttachment(attachment, within, read);
        size.addText(attached.parts.map(({ text }) => text));
        contents.push(attached);
      }
    } catch (error) {
      if (!(error instanceof InputError) || !within || error.message.startsWith("too large")) throw error;
      contents.push({ parts: [], warnings: [`${within}: ${error.message}`] });
    }
  }
  const parts = contents.flatMap((content) => content.parts);
  const warnings = contents.flatMap((content) => content.warnings);
  if (parts.length === 0 && warnings[0]) throw new InputError(warnings[0]);
  return { title: plainText(only?.subject ?? "") || null, date: only ? dayOf(only) : null, parts, warnings };
}

/** Some mail programs for the Mac end a line with a carriage return alone. */
const withLineFeeds = (bytes: Uint8Array): Uint8Array =>
  bytes.includes(0x0a) ? bytes : bytes.map((byte) => (byte === 0x0d ? 0x0a : byte));

function readAttachment(
  { name, bytes }: Message["attachments"][number],
  within: string,
  read: ReadEnclosed,
): Promise<Content> {
  return enclosedContent(`Attachment ${plainText(name)}`, prefixed(within, `attachment ${plainText(name)}`), () => {
    if (isSecret(name, bytes)) throw new InputError("it may hold keys or passwords");
    return read(name, bytes);
  });
}

/** The day by the sender's clock, which a change to UTC could move. */
const dayOf = ({ date }: Message): string | null => parseDate(date.replace(/^\w+, *| +\d\d?:\d\d.*/g, ""));

/** Sender and date are a heading too, so that they go with every passage of a long message. */
function headOf(message: Message): Draft[] {
  const { subject, from, to, cc, date } = message;
  const fields = Object.entries({ From: from, To: to, Cc: cc, Date: date }).filter(([, value]) => value);
  const sender = [from.replace(/ \([^()]*@[^()]*\)$/, ""), dayOf(message)].filter(Boolean).join(", ");
  return [
    { kind: "heading", level: 1, text: subject || "No subject", place: "subject" },
    { kind: "heading", level: SENDER_LEVEL, text: sender && `Mail from ${sender}`, place: "header" },
    { kind: "row", text: fields.map(([name, value]) => `${name}: ${value}`).join("; "), place: "header" },
  ];
}
