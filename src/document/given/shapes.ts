import { endsSentence } from "../../sources/readers/plain.ts";
import { contentWords, wordsOf } from "../../text/words.ts";

// What a stretch of a checked document is shaped like. Whatever has none of these shapes goes to the judge.

const FILE_TYPES = "md|txt|pdf|docx|html?|csv|xlsx|pptx|epub|json";

/** A file's name or a web address, anywhere in a text. */
export const LOCATOR = new RegExp(String.raw`://|\w\.(?:${FILE_TYPES})\b`, "i");

/** How a reference of our own ends: ", lines 9–16", ", clause 4.2", ", read whole", or with figures from the request. */
const ENDS_IN_A_PLACE =
  /(?:, (?:(?:line|row|paragraph|para|page|slide|clause)s? |pp?\. ?)\S*\d(?:, \S*\d)*|, read whole(?: \p{Ll}+){0,4}|the request,(?: “[^”]+”)+)\.?$/u;
/** What may follow the place: a quotation, which is looked up, or the working of a figure, which is redone. */
const AFTER_THE_PLACE = [/: “.*”$|\.? — .*(?:=|select).*$/i, /(?<=\d\.) (?:select .*|.* = [^=]+)$/i];
/** A file, an address or a DOI that stands as a field of its own, and not inside a clause. */
const LOCATOR_FIELD = new RegExp(
  String.raw`(?:^|[,.;:] |<|^[Ss]ee )(?:\w+://|www\.|doi:|10\.\d{4}|[^\s(]+\.(?:${FILE_TYPES})\b)`,
  "i",
);
const AUTHOR_AND_YEAR = /\((?:1[6-9]|20)\d\d[a-z]?\)[.,:]/;
/** As in "A book, 1999.", but not "on March 5, 1975". */
const YEAR_FIELD = /(?<!\d), (?:1[6-9]|20)\d\d(?:[.;]|, \d|$)/;
const AMOUNT = /\p{Sc}\s?\d|\d\s?[%\p{Sc}]|\d[,.]\d{3}\b/u;

/** More ordinary words than this make a clause, and not a name. */
const WORDS_OF_A_NAME = 2;
const WORDS_OF_A_SENTENCE = 5;

const hasAmount = (text: string): boolean => AMOUNT.test(text);

const ordinaryWords = (text: string): string[] => contentWords(text).filter((word) => /^\p{Ll}|^\p{Lo}/u.test(word));

const withoutFileNames = (text: string): string => text.replace(/\S*[./]\w\S*/g, "");

const saysSomething = (text: string): boolean => hasAmount(text) || ordinaryWords(text).length > WORDS_OF_A_NAME;

/** Whether the text of a link states a dated or counted fact, and doesn't just name a page. */
export const linkStatesAFact = (text: string): boolean =>
  endsSentence(text) || hasAmount(text) || (/\d/.test(text) && ordinaryWords(text).length > 1);

/** Whether a text has a field of some kind, and no remark after it. One word, such as "accessed", is none. */
function endsWithField(text: string, field: RegExp): boolean {
  const found = field.exec(text);
  const rest = found ? text.slice(found.index + found[0].length).replace(/^\S*/, "") : "";
  return found !== null && !hasAmount(rest) && ordinaryWords(withoutFileNames(rest)).length <= 1;
}

/** For an entry in a list of references, or a footnote: whether it only says where something stands. */
export function isReference(text: string): boolean {
  if (AFTER_THE_PLACE.some((ending) => ENDS_IN_A_PLACE.test(text.replace(ending, "")))) return true;
  const [opening = ""] = text.split(/(?<=\p{Sentence_Terminal})\s|,\s/u);
  if (endsSentence(opening) && saysSomething(withoutFileNames(opening))) return false;
  if (AUTHOR_AND_YEAR.test(text) || endsWithField(text, LOCATOR_FIELD) || endsWithField(text, YEAR_FIELD)) return true;
  return !endsSentence(text) && !saysSomething(text);
}

/** A line of a program, a command or a setting. */
const CODE_SIGNS = /[{}=]|[;([]$|\w\([^\s)]*\)|^[$>] |^\/\/|^<\/?\w|\s--?[a-z]|^[a-z_][\w.-]*(?::|\s|$)/;

const linesIn = (block: string): string[] => block.split(/[\r\n]+/).flatMap((line) => line.trim() || []);

/** Pasted text is often indented by accident, so indentation alone makes nothing code. */
export function isShapedLikeCode(block: string): boolean {
  const lines = linesIn(block);
  return !holdsASentence(block) && lines.filter((line) => CODE_SIGNS.test(line)).length >= lines.length / 2;
}

/** Whether a block that is marked as code or as front matter has a plain sentence in it. */
export const holdsASentence = (block: string): boolean =>
  block.split(/\n\s*\n|\n(?=\s*\p{Lu})/u).some((stretch) => {
    const text = linesIn(stretch).join(" ");
    return endsSentence(text) && wordsOf(text).length >= WORDS_OF_A_SENTENCE && !CODE_SIGNS.test(text);
  });
