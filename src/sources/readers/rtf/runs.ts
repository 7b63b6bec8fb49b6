import iconv from "iconv-lite";
import { checkNesting } from "../limits.ts";
import { withBoxes } from "../office/symbols.ts";
import { superscript } from "../plain.ts";

/** What the formatting of RTF comes down to: text that is seen, and the control words around it. */
export interface Listener {
  text(text: string): void;
  /** Returns true if the word's group holds no text of the document's. */
  word(name: string, value: number | undefined, isOptional: boolean): boolean;
  open(): void;
  close(): void;
}

type Group = { skips: boolean; inFonts: boolean; font: number; fallback: number; unseen: string[]; isRaised: boolean };

const TOKEN = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([^a-zA-Z])|([{}])|[\r\n]+|([^\\{}\r\n]+)/y;
const SIGNS = new Map(
  Object.entries({
    "~": " ",
    _: "-",
    "\\": "\\",
    "{": "{",
    "}": "}",
    tab: " ",
    line: "\n",
    emdash: "—",
    endash: "–",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    emspace: " ",
    enspace: " ",
  }),
);
const CODE_PAGES = new Map([
  [77, 10000],
  [128, 932],
  [129, 949],
  [134, 936],
  [136, 950],
  [161, 1253],
  [162, 1254],
  [163, 1258],
  [177, 1255],
  [178, 1256],
  [186, 1257],
  [204, 1251],
  [222, 874],
  [238, 1250],
]);
const HIDES = /^(?:strike|striked|deleted|v)$/;

export function walkRtf(rtf: string, listener: Listener): void {
  let group: Group = { skips: false, inFonts: false, font: 0, fallback: 1, unseen: [], isRaised: false };
  const outer: Group[] = [];
  const fonts = new Map<number, { name: string; codePage?: number | undefined }>();
  let [codePage, bytes, toSkip, isOptional] = [1252, "", 0, false];

  function show(text: string): void {
    const font = fonts.get(group.font);
    if (group.inFonts && font && !group.skips) font.name += text.replace(";", "");
    else if (!group.skips && !group.inFonts && group.unseen.length === 0)
      listener.text(withBoxes(font?.name ?? "", group.isRaised ? superscript(text) : text));
  }
  function flush(): void {
    const page = fonts.get(group.font)?.codePage ?? codePage;
    const encoding = page === 10000 ? "macroman" : iconv.encodingExists(`cp${page}`) ? `cp${page}` : "cp1252";
    if (bytes) show(/[\x80-\xff]/.test(bytes) ? iconv.decode(Buffer.from(bytes, "latin1"), encoding) : bytes);
    bytes = "";
  }
  function control(name: string, value: number | undefined): void {
    const sign = SIGNS.get(name);
    if (sign) show(sign);
    else if (name === "u") {
      show(String.fromCharCode((value ?? 0) & 0xffff));
      toSkip = group.fallback;
    } else if (name === "uc") group.fallback = value ?? 1;
    else if (name === "ansicpg") codePage = value ?? codePage;
    else if (name === "fonttbl") group.inFonts = true;
    else if (name === "f") {
      group.font = value ?? 0;
      if (group.inFonts) fonts.set(group.font, { name: "" });
    } else if (name === "fcharset") fonts.set(group.font, { name: "", codePage: CODE_PAGES.get(value ?? 0) });
    else if (HIDES.test(name))
      group.unseen = [...group.unseen.filter((each) => each !== name), ...(value === 0 ? [] : [name])];
    else if (name === "super" || name === "nosupersub") group.isRaised = name === "super";
    else if (name === "plain") Object.assign(group, { unseen: [], isRaised: false });
    else if (!group.skips) group.skips = listener.word(name, value, isOptional);
  }

  const token = new RegExp(TOKEN);
  for (let match = token.exec(rtf); match; match = token.exec(rtf)) {
    const [, word, digits, hex, symbol, brace, text] = match;
    if (hex || text) {
      const own = text ?? String.fromCharCode(Number.parseInt(hex ?? "", 16));
      if (!group.skips) bytes += own.slice(toSkip);
      toSkip = Math.max(0, toSkip - own.length);
      continue;
    }
    if (!word && !symbol && !brace) continue;
    flush();
    toSkip = 0;
    if (brace === "{") {
      checkNesting(outer.push(group));
      group = { ...group };
      listener.open();
    } else if (brace) {
      listener.close();
      group = outer.pop() ?? group;
      if (outer.length === 0) return;
    } else if (word === "bin") token.lastIndex += Math.max(0, Number(digits) || 0);
    else if (symbol !== "*")
      control(word ?? (/[\r\n]/.test(symbol ?? "") ? "par" : (symbol ?? "")), digits ? Number(digits) : undefined);
    isOptional = symbol === "*";
  }
  throw new Error("the RTF is cut short");
}
