import { InputError } from "../../../errors.ts";
import type { Document, Part } from "../../document.ts";
import { isSecret } from "../../folders/secrets.ts";
import { assemble, type Draft } from "../assemble.ts";
import { parseDate } from "../date.ts";
import { CellCount } from "../limits.ts";
import { byParagraph } from "../office/places.ts";
import { plainText } from "../plain.ts";
import { bodyOf } from "./body.ts";
import { type Message, parseEml, parseMsg, splitMbox } from "./messages.ts";

/** Reads a file of any format. It throws an InputError for one that can't be read. */
type ReadAttachment = (name: string, bytes: Uint8Array) => Promise<Document>;

export async function readMail(
  bytes: Uint8Array,
  extension: ".eml" | ".msg" | ".mbox",
  read: ReadAttachment,
): Promise<Document> {
  const saved = extension === ".msg" ? bytes : withLineFeeds(bytes);
  const raw = extension === ".mbox" ? splitMbox(saved) : [saved];
  const [groups, warnings]: [Part[][], string[]] = [[], []];
  const [ids, size] = [new Set<string | undefined>(), new CellCount()];
  let [title, date]: (string | null)[] = [];
  let lacksQuoted = false;
  for (const [index, each] of raw.entries()) {
    const within = raw.length > 1 ? `message ${index + 1}` : "";
    try {
      const message = extension === ".msg" ? parseMsg(each) : await parseEml(each);
      const { blocks, quotes } = bodyOf(message);
      const own = assemble([...headOf(message), ...byParagraph(blocks)]);
      groups.push(own.parts.map((part) => placedIn(within, part)));
      warnings.push(...own.warnings.map((warning) => prefixed(within, warning, ": ")));
      lacksQuoted ||= quotes && !(message.answers && ids.has(message.answers));
      ids.add(message.id);
      if (!within) [title, date] = [plainText(message.subject) || null, dayOf(message)];
      for (const { name, bytes } of message.attachments) {
        const place = prefixed(within, `attachment ${plainText(name)}`);
        const attached = await readAttachment(name, bytes, read);
        size.addText(attached.parts.map(({ text }) => text));
        const heading: Part = { kind: "heading", level: 2, text: `Attachment ${plainText(name)}`, place };
        if (attached.parts.length > 0)
          groups.push(
            [heading],
            attached.parts.map((part) => placedIn(place, part, 2)),
          );
        warnings.push(...attached.warnings.map((warning) => `${place}: ${warning}`));
      }
    } catch (error) {
      if (!(error instanceof InputError) || !within || error.message.startsWith("too large")) throw error;
      warnings.push(`${within}: ${error.message}`);
    }
  }
  if (lacksQuoted)
    warnings.push("earlier messages that a reply quotes were left out; give them as sources of their own");
  if (groups.length === 0 && warnings[0]) throw new InputError(warnings[0]);
  return { title: title ?? null, date: date ?? null, parts: groups.flat(), warnings };
}

/** Some mail programs for the Mac end a line with a carriage return alone. */
const withLineFeeds = (bytes: Uint8Array): Uint8Array =>
  bytes.includes(0x0a) ? bytes : bytes.map((byte) => (byte === 0x0d ? 0x0a : byte));

async function readAttachment(
  name: string,
  bytes: Uint8Array,
  read: ReadAttachment,
): Promise<Pick<Document, "parts" | "warnings">> {
  try {
    if (isSecret(name, bytes)) throw new InputError("it may hold keys or passwords");
    return await read(name, bytes);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { parts: [], warnings: [`not read (${error.message.split(";")[0]})`] };
  }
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
    { kind: "heading", level: 2, text: sender && `Mail from ${sender}`, place: "header" },
    { kind: "row", text: fields.map(([name, value]) => `${name}: ${value}`).join("; "), place: "header" },
  ];
}

const prefixed = (prefix: string, text: string, separator = ", "): string =>
  prefix ? prefix + separator + text : text;

/** A part of one message or attachment, as a part of the whole file. Its own headings come below the file's. */
function placedIn(within: string, { level, places, ...part }: Part, below = 0): Part {
  const isOwn = part.place === "subject" || part.place === "header";
  return {
    ...part,
    place: prefixed(within, part.place),
    ...(level && { level: level + (below || (isOwn ? 0 : 2)) }),
    ...(places && { places: places.map(([offset, place]) => [offset, prefixed(within, place)]) }),
  };
}
