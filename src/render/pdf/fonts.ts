import { InputError } from "../../errors.ts";

/** Typst brings this one along, with Latin, Greek, Cyrillic and Hebrew. */
export const BUNDLED_FONT = "Libertinus Serif";

/** Left to itself, Typst may set Arabic in its typewriter font. */
const ARABIC = ["Noto Naskh Arabic", "Noto Sans Arabic", "Geeza Pro", "Times New Roman", "DejaVu Sans"];

/** These languages share characters, and draw them differently. */
const EAST_ASIAN: Record<string, string[]> = {
  Jpan: ["Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Mincho ProN", "Yu Mincho", "Yu Gothic"],
  Kore: ["Noto Serif CJK KR", "Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"],
  Hant: ["Noto Serif CJK TC", "Noto Sans CJK TC", "Songti TC", "Microsoft JhengHei"],
  Hans: ["Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "Microsoft YaHei"],
};

/** Hindi is set in one of these or in none. The first has no Devanagari, and is there so that Typst reports the lack. */
export const DEVANAGARI_FONTS = [
  BUNDLED_FONT,
  "Noto Serif Devanagari",
  "Noto Sans Devanagari",
  "Kohinoor Devanagari",
  "Devanagari Sangam MN",
  "Nirmala UI",
  "Mangal",
  "Lohit Devanagari",
  "FreeSerif",
];

const MOST_NAMED = 5;

/** The fonts to try first, where the system has them. After these, Typst tries all its others. */
export const fontsFor = ({ script = "" }: Intl.Locale): string[] => [
  BUNDLED_FONT,
  ...(EAST_ASIAN[script] ?? []),
  ...ARABIC,
];

/** The characters that Typst's error says no font has. It is Rust's debug text, which escapes some twice. */
export function missingCharacters(message: string): string[] {
  const texts = [...message.matchAll(/the text `\\"(.+?)\\"` could not be displayed/g)].map(([, text = ""]) =>
    text.replace(/\\+u\{([\da-f]+)\}/g, (_, code: string) => String.fromCodePoint(Number.parseInt(code, 16))),
  );
  return [...new Set(texts)];
}

const codeOf = (character: string): string =>
  `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

function fontToInstall(characters: string): string {
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u.test(characters))
    return "Noto CJK (on Debian or Ubuntu: apt install fonts-noto-cjk)";
  if (/\p{Emoji_Presentation}/u.test(characters))
    return "Noto Color Emoji (on Debian or Ubuntu: apt install fonts-noto-color-emoji)";
  return "one of the Noto fonts (on Debian or Ubuntu: apt install fonts-noto-core)";
}

export function missingFontError(characters: readonly string[], run: string): InputError {
  const named = characters.slice(0, MOST_NAMED).map((text) => `“${text}” (${[...text].map(codeOf).join(" ")})`);
  const more = characters.length > MOST_NAMED ? ` and ${characters.length - MOST_NAMED} more` : "";
  const all = characters.join("");
  const remedy = /^[\p{Co}\p{Cn}]+$/u.test(all)
    ? `That is no standard character. Install the font of the source that it comes from`
    : `Install a font that does, such as ${fontToInstall(all)}`;
  return new InputError(
    `Can't make the PDF: no font on this computer has ${named.join(", ")}${more}. ${remedy}, and then run: copydesk runs ${run} --out ${run}.pdf. Or save it as .docx.`,
  );
}
