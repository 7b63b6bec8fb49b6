import { codePoint } from "dingbat-to-unicode";
import iconv from "iconv-lite";
import { PICTURE } from "../plain.ts";

/** The boxes of the Wingdings fonts, by their codes. Forms use them where they have no real check box. */
const BOXES = new Map([
  ["wingdings", { empty: [0x6f, 0x71, 0x72, 0xa8], ticked: [0x78, 0xfd, 0xfe] }],
  ["wingdings 2", { empty: [0x2a, 0xa3], ticked: [0x51, 0x52, 0x53, 0x54] }],
]);

const SYMBOL_FONT = /^(?:[a-z]{6}\+)?(?:itc)?(symbol|wingdings[23]?|webdings|zapfdingbats)(?:mt|ps|itc|std|regular)*$/;

/** The plain name of a font of symbols, from a name such as "ABCDEF+Wingdings-Regular" or "SymbolMT". */
const symbolFamily = (font: string): string | undefined =>
  SYMBOL_FONT.exec(font.toLowerCase().replace(/[\s,_-]/g, ""))?.[1]?.replace(/\d/, " $&");

export const isSymbolFont = (font: string): boolean => symbolFamily(font) !== undefined;

/** Unicode's block of dingbats follows the order of Zapf's font, apart from these signs, which it already had. */
const ZAPF_EXCEPTIONS = new Map([
  [0x25, "☎"],
  [0x2a, "☛"],
  [0x2b, "☞"],
  [0x48, "★"],
  [0x6c, "●"],
  [0x6e, "■"],
  [0x73, "▲"],
  [0x74, "▼"],
  [0x75, "◆"],
  [0x77, "◗"],
  [0xa8, "♣"],
  [0xa9, "♦"],
  [0xaa, "♥"],
  [0xab, "♠"],
  [0xd5, "→"],
  [0xd6, "↔"],
  [0xd7, "↕"],
]);

function zapfSign(code: number): string | undefined {
  if (ZAPF_EXCEPTIONS.has(code)) return ZAPF_EXCEPTIONS.get(code);
  if (code >= 0x21 && code <= 0x7e) return String.fromCodePoint(0x2701 + code - 0x21);
  if (code >= 0xac && code <= 0xb5) return String.fromCodePoint("①".charCodeAt(0) + code - 0xac);
  if (code >= 0xa1 && code <= 0xfe) return String.fromCodePoint(0x2761 + code - 0xa1);
  return undefined;
}

/** Rare forms of ticks, crosses and arrows, which few fonts and few models know, and their common forms. */
const COMMON_FORMS = new Map([
  ["⚫", "●"],
  ["◼", "■"],
  ["⮚", "‣"],
  ["🗸", "✓"],
  ["🗴", "✗"],
  ["🗶", "✗"],
  ["🗙", "✗"],
  ["🡨", "←"],
  ["🡪", "→"],
  ["🡩", "↑"],
  ["🡫", "↓"],
  ["🡸", "←"],
  ["🡺", "→"],
  ["🡹", "↑"],
  ["🡻", "↓"],
]);

/** The place in the font that a character stands for: a byte as Windows reads it, or U+F000 plus that byte. */
function fontCode(character: string): number | undefined {
  const code = character.codePointAt(0) ?? 0;
  if (code <= 0xff || (code >= 0xf000 && code <= 0xf0ff)) return code & 0xff;
  const bytes = iconv.encode(character, "windows-1252");
  return iconv.decode(bytes, "windows-1252") === character ? bytes[0] : undefined;
}

function signAt(family: string, code: number): string | undefined {
  if (code === 0x20) return " ";
  if (BOXES.get(family)?.empty.includes(code)) return "☐";
  if (BOXES.get(family)?.ticked.includes(code)) return "☑";
  const sign = family === "zapfdingbats" ? zapfSign(code) : codePoint(family, code)?.string;
  return sign && (COMMON_FORMS.get(sign) ?? sign);
}

/**
 * What text shows when it is set in Symbol, Wingdings, Webdings or ZapfDingbats: "m" in Symbol is "μ".
 * Text in any other font, white space and characters beyond the font's 256 places stay as they are.
 */
export function symbolText(font: string, text: string): string {
  const family = symbolFamily(font);
  if (!family) return text;
  return text.replace(/\S/gu, (character) => {
    const code = fontCode(character);
    return code === undefined ? character : (signAt(family, code) ?? character);
  });
}

/** As `symbolText`, where a format uses the font only for the characters from U+F000. */
export const privateSymbolText = (font: string, text: string): string =>
  text.replace(/[\uf020-\uf0ff]+/g, (signs) => symbolText(font, signs));

/** A sign that was inserted by its code. One that only its font knows counts as a picture, so that it gets a warning. */
export function insertedSign(font: string, code: number): string {
  if (!(code >= 0x20 && code <= 0x10ffff)) return PICTURE;
  const sign = symbolText(font, String.fromCodePoint(code));
  return /\p{Co}/u.test(sign) ? PICTURE : sign;
}
