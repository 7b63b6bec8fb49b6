import type { Message } from "./messages.ts";

export const ADDRESS = /[^\s<>()[\]:;,"']{1,64}@[^\s<>()[\]:;,"']+/;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)|\b\d\d?[./]\d\d?[./]\d\d\b/;
const CLOCK = /\d:\d\d/;
/** Up to the end of a line's last year or time, with the half of the day and the zone. */
const THROUGH_DATE = new RegExp(
  String.raw`^.*(?:${YEAR.source}|${CLOCK.source})(?: ?[ap]\.?m\b\.?)?(?: ?(?:GMT|UTC)?[-+][\d:]+| (?:GMT|UTC|Uhr)\b)?`,
  "i",
);
/** A name between the few small words that say, in any language, that this person wrote. */
const NAME_AND_VERB = /^[\s,]*(?:\p{Ll}+ ){0,2}([\p{Lu}\p{Lo}"].*?)(?:,? \p{Ll}[\p{Ll}()]*){0,3}[\s,]*$/u;
const LONGEST_ATTRIBUTION = 200;
const LONGEST_NAME = 60;

/** "Ada Quill" for "Ada Quill <ada@example.org>", or the address if there is no more. */
export function personName(text: string): string {
  const name = text.replace(/[<[(][^<[(]*@.*/, "").replace(/["*:：]/g, "");
  return (name.trim() || (ADDRESS.exec(text)?.[0] ?? "")).slice(0, LONGEST_NAME);
}

/** Whether two ways to name a person, or lists of people, have a name in common. */
export function sharesName(one: string, other: string): boolean {
  const namesIn = (text: string): string[] =>
    text
      .replace(/@\S+/g, "")
      .toLowerCase()
      .match(/\p{L}{2,}/gu) ?? [];
  const names = new Set(namesIn(one));
  return namesIn(other).some((name) => names.has(name));
}

/** Whom a line such as "On 3 March 2025, Ada wrote:" names. The sender's own sentence before a quotation names nobody. */
export function attributedAuthor(text: string, { from, to, cc }: Message): string | undefined {
  if (!/[:：]$/.test(text)) return undefined;
  const line = text.slice(-LONGEST_ATTRIBUTION, -1);
  const address = ADDRESS.exec(line);
  const beforeAddress = line.slice(0, address?.index).replace(/[<([\s]+$/, "");
  const undated = beforeAddress.replace(THROUGH_DATE, "");
  const name = NAME_AND_VERB.exec(undated)?.[1];
  const isName = name !== undefined && name.length <= LONGEST_NAME && !/\d| \p{Ll}{4}/u.test(name);
  const isDated = undated !== beforeAddress;
  if (isName && (isDated || sharesName(name, `${from} ${to} ${cc}`))) return personName(name);
  return YEAR.test(line) ? address?.[0] : undefined;
}

/** Only a mail program gives the year and the minute, so such a line opens a quotation even where nothing else marks it. */
export const isStamped = (text: string): boolean =>
  text.length <= LONGEST_ATTRIBUTION && YEAR.test(text) && CLOCK.test(text) && ADDRESS.test(text);
