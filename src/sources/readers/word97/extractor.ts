import BufferReader from "word-extractor/lib/buffer-reader.js";
import WordOleExtractor, { type Stories } from "word-extractor/lib/word-ole-extractor.js";
import { inSuperscript } from "../../../text/raised.ts";
import { fieldText } from "../formulas/fields.ts";
import { Baseline, shifted } from "../office/shift.ts";
import { insertedSign, symbolText } from "../office/symbols.ts";
import { PICTURE } from "../plain.ts";
import { type Format, type Run, runsIn } from "./formats.ts";

/** The library finds each story by its offset, so no text may change its length. It drops this character at the end. */
const FILLER = "\0";
/** What stands between the control characters that end paragraphs and cells, and that enclose fields. */
const WORDS = /\P{Cc}+/gu;
const INLINE_PICTURE = "\x01";
const FIELD_START = "\x13";
const FIELD_RESULT = "\x14";
const FIELD_END = "\x15";
const HARD_HYPHEN = "\x1e";
const SOFT_HYPHEN = "\x1f";
const FIELD = new RegExp(`${FIELD_START}(\\P{Cc}*)(?:${FIELD_RESULT}\\P{Cc}*)?${FIELD_END}`, "gu");

export const extractStories = (file: Buffer): Promise<Stories> =>
  new FormattedExtractor().extract(new BufferReader(file));

/** The library reads a .doc file's text and none of its formats. This gives the text as those formats show it. */
class FormattedExtractor extends WordOleExtractor {
  #baseline = new Baseline();

  override writeCharacterProperties(main: Buffer, tables: Buffer): void {
    const runs = runsIn(main, tables);
    for (const piece of this._pieces) {
      const offsetOf = (position: number): number => Math.max(0, (position - piece.startFilePos) / piece.bpc);
      const isInPiece = ({ from, to }: Run): boolean => to > piece.startFilePos && from < piece.endFilePos;
      let text = "";
      // The library would drop the one hyphen, and write "undefined" for the other.
      piece.text = piece.text.replaceAll(HARD_HYPHEN, "-").replaceAll(SOFT_HYPHEN, FILLER);
      for (const { from, to, format } of runs.filter(isInPiece)) {
        text += piece.text.slice(text.length, offsetOf(from));
        text += this.#shown(piece.text.slice(text.length, offsetOf(to)), format);
      }
      piece.text = (text + piece.text.slice(text.length))
        .replace(FIELD, (field, code: string) => fitted(fieldText(code) ?? field, field))
        .replaceAll(INLINE_PICTURE, PICTURE);
    }
  }

  #shown(text: string, format: Format): string {
    const { isDeleted, isStruck, isStruckTwice, isHidden, shift = "none", offset, font = "", sign } = format;
    if (isDeleted) return fitted("", text);
    if (isStruck || isStruckTwice || isHidden) return text.replace(WORDS, (words) => fitted("", words));
    const signOf = (character: string): string =>
      fitted(sign ? insertedSign(sign.font, sign.code) : symbolText(font, character), character);
    const paragraphs = text.split("\r").map((paragraph, index) => {
      if (index > 0) this.#baseline = new Baseline();
      return paragraph.replace(WORDS, (words) => {
        const signs = sign || symbolText(font, words) !== words ? words.replace(/./gu, signOf) : words;
        const moved = shifted(signs, shift === "none" ? this.#baseline.shiftOf(signs, offset) : shift);
        return moved.length === signs.length ? moved : signs.replace(/./gu, (each) => inSuperscript(each) ?? each);
      });
    });
    return paragraphs.join("\r");
  }
}

/** Text in the room of the original. What doesn't fit counts as a picture, so that it gets a warning. */
const fitted = (text: string, original: string): string =>
  (text.length > original.length ? PICTURE : text).padEnd(original.length, FILLER);
