// How a formula is written on one line, whichever format it came in.

import { inSubscript, inSuperscript } from "../../../text/raised.ts";
import { APART } from "../plain.ts";

const ONE_TERM = /^(?:[-−]?[\d.,]+%?|\p{L}+|\p{Sc}[\d.,]+|\([^()]*\))[\p{No}\p{Lm}]*$/u;
const ROOT_SIGNS = new Map(Object.entries({ "": "√", 2: "√", 3: "∛", 4: "∜" }));

function bracketed(text: string): string {
  const term = text.trim();
  return term === "" || ONE_TERM.test(term) ? term : `(${term})`;
}

/** Stays apart from its neighbours, so that two and a third is not 21/3. */
export const fraction = (above: string, below: string): string =>
  `${APART}${bracketed(above)}/${bracketed(below)}${APART}`;

export function root(radicand: string, degree = ""): string {
  const sign = ROOT_SIGNS.get(degree.trim()) ?? `${APART}${power(degree)}√`;
  return `${sign}${bracketed(radicand)}${APART}`;
}

function power(text: string): string {
  // Primes and degree signs are drawn high already.
  if (/^[′″‴'°*†]*$/.test(text.trim())) return text.trim();
  if (text.trim() === "∘") return "°";
  return inSuperscript(text.replace(/\s/g, "")) ?? `^${bracketed(text)}${APART}`;
}

const index = (text: string): string => inSubscript(text.replace(/\s/g, "")) ?? `_${bracketed(text)}${APART}`;

/** A base with what stands below and above it: an index and a power, or the limits of a sum. */
export function scripted(base: string, below: string, above: string): string {
  const isCompound = base.includes(APART) && !/^[([{].*[)\]}]$/.test(base);
  return (isCompound ? `(${base})` : base) + index(below) + power(above);
}

export const matrix = (rows: readonly string[][]): string =>
  APART + rows.map((cells) => cells.join(", ")).join("; ") + APART;

/** Equation editors store an italic x as a character of its own, which no search would find. */
export const withPlainLetters = (text: string): string =>
  text.replace(/[\u{1d400}-\u{1d7ff}ℎ]/gu, (letter) => letter.normalize("NFKC")).replace(/[\u2061-\u2064]/g, APART);
