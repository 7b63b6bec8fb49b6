import iconv from "iconv-lite";
import { checkNesting } from "../limits.ts";
import { Baseline, type Shift, shifted } from "../office/shift.ts";
import { isSymbolFont, privateSymbolText, symbolText } from "../office/symbols.ts";

/** What the formatting of RTF comes down to: text that is seen, and the control words around it. */
export interface Listener {
  text(text: string): void;
  /** Returns true if the word's group holds no text of the document's. */
  word(name: string, value: number | undefined, isOptional: boolean): boolean;
  open(): void;
  close(): void;
}

type Group = {
  skips: boolean;
  inFonts: boolean;
  font: number;
  fallback: number;
  unseen: string[];
  shift: Shift;
  offset: number;
};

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
const SHIFTS = new Map<string, Shift>([
  ["super", "raised"],
  ["sub", "lowered"],
  ["nosupersub", "none"],
]);
/** In half points, for \up and \dn without a number. */
const USUAL_OFFSET = 6;
const HIDES = /^(?:strike|striked|deleted|v)$/;

export function walkRtf(rtf: string, listener: Listener): void {
  let group: Group = { skips: false, inFonts: false, font: 0, fallback: 1, unseen: [], shift: "none", offset: 0 };
  const outer: Group[] = [];
  const fonts = new Map<number, { name: string; codePage?: number | undefined }>();
  let codePage = 1252;
  let bytes = "";
  let toSkip = 0;
  let isOptional = false;
  let defaultFont = 0;
  let baseline = new Baseline();
  const fontName = (): string => (group.inFonts ? "" : (fonts.get(group.font)?.name ?? ""));

  function show(text: string): void {
    const font = fonts.get(group.font);
    if (group.inFonts && font && !group.skips) font.name += text.replace(";", "");
    else if (!group.skips && !group.inFonts && group.unseen.length === 0)
      listener.text(shifted(text, group.shift === "none" ? baseline.shiftOf(text, group.offset) : group.shift));
  }
  function flush(): void {
    const page = fonts.get(group.font)?.codePage ?? codePage;
    const encoding = page === 10000 ? "macroman" : iconv.encodingExists(`cp${page}`) ? `cp${page}` : "cp1252";
    if (bytes && isSymbolFont(fontName())) show(symbolText(fontName(), bytes));
    else if (bytes) show(/[\x80-\xff]/.test(bytes) ? iconv.decode(Buffer.from(bytes, "latin1"), encoding) : bytes);
    bytes = "";
  }
  function control(name: string, value: number | undefined): void {
    const sign = SIGNS.get(name);
    if (name === "par" || name === "cell") baseline = new Baseline();
    if (name === "plain") Object.assign(group, { unseen: [], shift: "none", offset: 0, font: defaultFont });
    if (sign) show(sign);
    else if (name === "u") {
      // Symbol has signs that Unicode keeps in other places below 256, such as "µ". Given by number, they mean themselves.
      const inFont = /symbol/i.test(fontName()) ? privateSymbolText : symbolText;
      show(inFont(fontName(), String.fromCharCode((value ?? 0) & 0xffff)));
      toSkip = group.fallback;
    } else if (name === "uc") group.fallback = value ?? 1;
    else if (name === "ansicpg") codePage = value ?? codePage;
    else if (name === "deff") [defaultFont, group.font] = [value ?? 0, value ?? 0];
    else if (name === "fonttbl") group.inFonts = true;
    else if (name === "f") {
      group.font = value ?? 0;
      if (group.inFonts) fonts.set(group.font, { name: "" });
    } else if (name === "fcharset") fonts.set(group.font, { name: "", codePage: CODE_PAGES.get(value ?? 0) });
    else if (HIDES.test(name))
      group.unseen = [...group.unseen.filter((each) => each !== name), ...(value === 0 ? [] : [name])];
    else if (SHIFTS.has(name)) group.shift = value === 0 ? "none" : (SHIFTS.get(name) ?? "none");
    else if (name === "up") group.offset = value ?? USUAL_OFFSET;
    else if (name === "dn") group.offset = -(value ?? USUAL_OFFSET);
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
