import type { Claim } from "./claims.ts";
import { datesIn } from "./dates.ts";

// A memo or a letter says who wrote it, to whom and when. No source can, so these lines may pass as claiming nothing.

const ADDRESS = "To|From|Cc|Bcc|Attn|Author|Prepared (?:by|for)";
const DATE = "Dated?|Datum|Data|Fecha";
const REFERENCE = "(?:Our |Your )?Ref(?:erence)?";
/** The lines of a head often run together into one paragraph, so a field ends where the next begins. */
const FIELD = new RegExp(String.raw`(?<=^|\s)(?=(?:${ADDRESS}|${DATE}|${REFERENCE}|Subject|Re):)`, "i");
const opening = (labels: string): RegExp => new RegExp(`^(?:${labels}):`, "i");

const IN_DIGITS = /\b\d\d?[./-]\d\d?[./-]\d{4}\b|\b\d{4}-\d\d-\d\d\b|\b\d\d?\.? \p{L}{3,} \d{4}\b/u;
/** Beside its date, a date line may have a place and a weekday: "Leeds, Tuesday". */
const BESIDE_A_DATE = /^(?:\p{Lu}\p{L}+(?:[ -]\p{Lu}\p{L}+){0,2}, ?)?(?:\p{Lu}\p{L}+day,? ?)?$/u;
/** "Kind regards, Ann Reed" */
const SIGN_OFF = /^(\p{L}+(?: \p{L}+){0,2}),(?:\s\p{Lu}[\p{L}.'’-]*){1,4}(?<!\.)$/u;

function isOnlyADate(line: string): boolean {
  const text = line.trim().replace(/\.$/, "");
  const date = datesIn(text).find((each) => each.year && text.endsWith(each.text))?.text ?? IN_DIGITS.exec(text)?.[0];
  return date !== undefined && text.endsWith(date) && BESIDE_A_DATE.test(text.slice(0, -date.length));
}

/** A head may be set as a table, with each field's name in the first column. */
function fieldsIn(text: string, { cell }: Claim): string[] {
  const line = cell?.row.length === 1 ? `${cell.row[0]?.replace(/:$/, "")}: ${text}` : text;
  return line.search(FIELD) === 0 ? line.split(FIELD) : [];
}

/** A person's own edit, or a sentence of a text that is being checked. */
const isTyped = ({ sentence, around }: Claim): boolean =>
  sentence.pinned === "edit" || (!sentence.id && around !== undefined);

const PHONE_NUMBER = /(?<![\d\p{Sc}.,])(?:\+|\(?0)\d[\d ()-]{6,}\d|\b(?:ext\.?|extension) ?\d{2,5}\b/giu;

/** A claim's text without the date and the reference that a memo gives itself, or the phone number that a person typed. */
export function withoutOwnDate(given: string, claim: Claim): string {
  const text = isTyped(claim) ? given.replace(PHONE_NUMBER, "") : given;
  // Further down, a date on a line of its own heads an entry of a timeline or a diary.
  const isInTheHead = claim.kind === "paragraph" && !/[.!?]$/.test(claim.before?.text ?? "");
  if (isInTheHead && isOnlyADate(text.replace(/^Dated /, ""))) return "";
  const isOwn = (field: string): boolean => {
    const value = field.slice(field.indexOf(":") + 1).trim();
    return opening(DATE).test(field) ? isOnlyADate(value) : opening(REFERENCE).test(field) && !/\s/.test(value);
  };
  const fields = fieldsIn(text, claim);
  return fields.some(isOwn) ? fields.filter((field) => !isOwn(field)).join("") : text;
}

/** A claim's text without its sender and its addressees. */
export function withoutAddresses(text: string, claim: Claim): string {
  const fields = fieldsIn(text, claim);
  if (fields.length === 0) return text.replace(SIGN_OFF, "$1");
  const others = fields.filter((field) => !opening(ADDRESS).test(field));
  return others.map((field) => field.slice(field.indexOf(":"))).join("");
}
