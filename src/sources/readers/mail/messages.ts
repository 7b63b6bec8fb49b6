import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import iconv from "iconv-lite";
import PostalMime, { type Address, type Email } from "postal-mime";
import { InputError } from "../../../errors.ts";
import { decode } from "../decode.ts";

/** A mail, whichever way it was saved. */
export interface Message {
  subject: string;
  from: string;
  to: string;
  cc: string;
  /** As the sender's clock gave it, where that is known. */
  date: string;
  id: string | undefined;
  answers: string | undefined;
  html: string | undefined;
  text: string;
  /** A picture that is part of the text is no attachment. */
  attachments: { name: string; bytes: Uint8Array }[];
}

const NOT_MAIL = "damaged, or not a saved mail; save it again from the mail program";

const personOf = (name = "", address = ""): string =>
  name && address.includes("@") && name !== address ? `${name} (${address})` : name || address;

const peopleOf = (addresses: readonly Address[] = []): string =>
  addresses
    .map(({ name, address, group }) => (group ? peopleOf(group) || name : personOf(withWindowsSigns(name), address)))
    .join(", ");

/** A subject without the "Re:" and "[list]" that mail programs put before it, in any language. */
export const bareSubject = (subject: string): string =>
  subject
    .replace(/^(?:\s*(?:\[[^\]]*\]|\p{L}{1,6}(?:\[\d+\])? ?[:：]))+/u, "")
    .trim()
    .toLowerCase();

/** A mail that an editor has saved as UTF-16 or UTF-32, in the bytes that a mail's parser expects. */
export const withoutWideEncoding = (bytes: Uint8Array): Uint8Array =>
  bytes.subarray(0, 4).includes(0) ? Buffer.from(decode(bytes)) : bytes;

function parseMime(bytes: Uint8Array): Promise<Email> {
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb;
  return PostalMime.parse(hasMark ? bytes.subarray(3) : bytes, { forceRfc822Attachments: true }).catch(
    (cause: unknown) => {
      throw new InputError(NOT_MAIL, { cause });
    },
  );
}

/** The parser only guesses at a header, or at a text that names no charset or a wrong one. */
async function parseInAnyEncoding(bytes: Uint8Array): Promise<Email> {
  const mail = await parseMime(bytes);
  if (isUtf8(bytes) || bytes.includes(0)) return mail;
  const isGarbled = (text = ""): boolean => text.includes("\ufffd");
  const isTextGuessed = isGarbled(mail.html ?? mail.text) || !/charset=/i.test(Buffer.from(bytes).toString("latin1"));
  if (!isTextGuessed && !mail.headers.some(({ value }) => isGarbled(value))) return mail;
  const decoded = await parseMime(Buffer.from(decode(bytes)));
  const { html, text } = isTextGuessed ? decoded : mail;
  return { ...decoded, html, text, attachments: mail.attachments };
}

/** Some releases of Node decode Windows-1252 as Latin-1, which turns "€", dashes and curly quotes into control characters. */
const withWindowsSigns = (text: string): string =>
  text.replace(/[\u0080-\u009f]/g, (control) => iconv.decode(Buffer.from(control, "latin1"), "windows-1252"));

export async function parseEml(bytes: Uint8Array): Promise<Message> {
  const mail = await parseInAnyEncoding(bytes);
  if (!mail.from && !mail.subject && !mail.date && !mail.to) throw new InputError(NOT_MAIL);
  const attached = mail.attachments.filter(({ related, mimeType }) => !(related && mimeType.startsWith("image/")));
  return {
    subject: withWindowsSigns(mail.subject ?? ""),
    from: peopleOf(mail.from && [mail.from]),
    to: peopleOf(mail.to),
    cc: peopleOf(mail.cc),
    date: mail.headers.find(({ key }) => key === "date")?.value ?? "",
    id: mail.messageId,
    answers: mail.inReplyTo,
    html: mail.html && withWindowsSigns(mail.html),
    text: withWindowsSigns(mail.text ?? ""),
    attachments: attached.map(({ filename, mimeType, content }) => ({
      name: filename ?? (mimeType === "message/rfc822" ? "message.eml" : mimeType.replace("/", ".")),
      bytes: typeof content === "string" ? Buffer.from(content) : new Uint8Array(content),
    })),
  };
}

export function parseMsg(bytes: Uint8Array): Message {
  // The package is CommonJS that loaders import in different ways.
  const { default: MsgReader }: typeof import("@kenjiuno/msgreader") = createRequire(import.meta.url)(
    "@kenjiuno/msgreader",
  );
  try {
    const reader = new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    // Old files give their text in a code page, which is known only once they are read.
    const codePage = reader.getFileData().messageCodepage;
    const exact = new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    exact.parserConfig = { ansiEncoding: `cp${codePage ?? 1252}` };
    const fields = exact.getFileData();
    if (fields.error) throw new Error(fields.error);
    const header = (name: string): string | undefined =>
      new RegExp(`^${name}: *(.*)`, "im").exec(fields.headers ?? "")?.[1];
    const recipients = (type: string): string =>
      (fields.recipients ?? [])
        .filter(({ recipType = "to" }) => recipType === type)
        .map(({ name, smtpAddress, email }) => personOf(name, smtpAddress ?? email))
        .join(", ");
    return {
      subject: fields.subject ?? "",
      from: personOf(fields.senderName, fields.senderSmtpAddress ?? fields.senderEmail),
      to: recipients("to"),
      cc: recipients("cc"),
      date: header("Date") ?? fields.clientSubmitTime ?? fields.messageDeliveryTime ?? "",
      id: fields.messageId,
      answers: header("In-Reply-To"),
      html: fields.bodyHtml ?? (fields.html?.length ? decode(fields.html) : undefined),
      text: fields.body ?? "",
      attachments: (fields.attachments ?? [])
        .filter(({ attachmentHidden }) => !attachmentHidden)
        .map((attachment) => exact.getAttachment(attachment))
        .map(({ fileName, content }) => ({ name: fileName ?? "attachment", bytes: content })),
    };
  } catch (cause) {
    throw new InputError(NOT_MAIL, { cause });
  }
}

/** A mailbox's messages each follow a line that opens with "From ". In a message, such a line is escaped by ">". */
export function splitMbox(bytes: Uint8Array): Uint8Array[] {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
  return text
    .split(/^(?:\xef\xbb\xbf)?From .*\r?\n(?=[!-9;-~]+:)/m)
    .filter((message) => message.trim())
    .map((message) => Buffer.from(message.replace(/^>(>*From )/gm, "$1"), "latin1"));
}
