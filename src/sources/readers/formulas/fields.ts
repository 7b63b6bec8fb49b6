import { checkNesting } from "../limits.ts";
import { insertedSign } from "../office/symbols.ts";
import { fraction, matrix, root, scripted } from "./notation.ts";

const SYMBOL_FIELD = /^\s*SYMBOL\s+(0x[\da-f]+|\d+)/i;
const FONT_SWITCH = /\\f\s*(?:"([^"]*)"|(\S+))/i;
const EQ_FIELD = /^\s*EQ\s+(.*)/is;
/** Switches with their opening bracket, an escaped character, or any other character. */
const EQ_TOKEN = /((?:\\(?:[lrbfv]c\s*\\.|[a-z]{1,2}\s*(?:-?\d+\s*)?)){1,8})\(|\\([,;()\\])|(.)/gis;
/** How Word formats a field's result, and the font of a phonetic guide. */
const FORMAT_SWITCH = /\\\*\s*(?:"[^"]*"|\w+)/g;

export const isDrawnField = (code: string): boolean => SYMBOL_FIELD.test(code) || EQ_FIELD.test(code);

/** What a field shows that Word draws from its code alone: a formula or a sign. Any other has its result in the file. */
export function fieldText(code: string): string | undefined {
  const sign = SYMBOL_FIELD.exec(code)?.[1];
  if (sign) {
    const [, quoted, bare] = FONT_SWITCH.exec(code) ?? [];
    return insertedSign(quoted ?? bare ?? "", Number(sign));
  }
  const formula = EQ_FIELD.exec(code)?.[1];
  return formula === undefined ? undefined : formulaText(formula.replace(FORMAT_SWITCH, "").trim());
}

type Bracket = { switches: string; finished: string[]; text: string };

function formulaText(formula: string): string {
  // Where the comma is the decimal sign, the semicolon divides arguments.
  const divider = /(?<!\\);/.test(formula) ? ";" : ",";
  const outer: Bracket[] = [];
  let open: Bracket = { switches: "", finished: [], text: "" };
  function close(): void {
    const text = drawn(open.switches.toLowerCase(), [...open.finished, open.text]);
    open = outer.pop() ?? open;
    open.text += text;
  }
  for (const [, switches, escaped, character] of formula.matchAll(EQ_TOKEN)) {
    if (switches || character === "(") {
      checkNesting(outer.push(open));
      open = { switches: switches ?? "", finished: [], text: "" };
    } else if (character === ")" && outer.length > 0) {
      close();
    } else if (character === divider && open.switches) {
      open.finished.push(open.text);
      open.text = "";
    } else {
      open.text += escaped ?? character;
    }
  }
  while (outer.length > 0) close();
  return open.text;
}

function drawn(switches: string, parts: string[]): string {
  const [first = "", second = "", third = ""] = parts;
  switch (switches.charAt(1)) {
    case "f":
      return fraction(first, second);
    case "r":
      return parts.length > 1 ? root(second, first) : root(first);
    case "s":
      if (parts.length > 1) return scripted("", second, first);
      return switches.includes("\\do") ? scripted("", first, "") : scripted("", "", first);
    case "i":
      return `${scripted(operatorIn(switches), first, second)} ${third}`;
    case "a":
      return matrix(inRows(parts, Number(/\\co\s*(\d+)/.exec(switches)?.[1]) || 1));
    case "b":
    case "":
      return `(${first})`;
    case "l":
      return parts.join(", ");
    default:
      return parts.join(" ");
  }
}

function operatorIn(switches: string): string {
  if (switches.includes("\\su")) return "∑";
  return switches.includes("\\pr") ? "∏" : "∫";
}

const inRows = (cells: string[], width: number): string[][] =>
  Array.from({ length: Math.ceil(cells.length / width) }, (_, row) => cells.slice(row * width, (row + 1) * width));
