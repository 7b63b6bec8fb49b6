import { diffArrays } from "diff";
import { hasFields } from "../../document/template/parts.ts";
import { answerFormat } from "../forms/word/format.ts";
import { isolate, runText, type Slice, slicesBetween, sliceText, textRun } from "../word/runs.ts";
import type { XmlElement } from "../xml.ts";
import { slicesIn, unwrapControls } from "./paragraphs.ts";
import type { LocatedPart } from "./read.ts";
import { inheritFormat } from "./run-formats.ts";

/** A word, a space, a sign or a whole field. A footnote's mark has no text. */
interface Token {
  text: string;
  element?: XmlElement;
}

const TOKEN = /\[[^[\]]+\]|<[^<>]+>|\{\{[^{}]+\}\}|\s+|[\p{L}\p{M}\p{N}]+|./gsu;

const tokensOf = (text: string): Token[] => Array.from(text.matchAll(TOKEN), ([each]) => ({ text: each }));

const joinedText = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join("");

export const paragraphContent = (paragraph: XmlElement): XmlElement[] =>
  paragraph.children.filter(({ name }) => name !== "pPr");

function writtenTokens(paragraph: XmlElement, label: string): Token[] {
  const tokens = paragraphContent(paragraph).flatMap((element): Token[] => {
    if (element.name !== "r" || !element.child("t")) return [{ text: "", element }];
    return tokensOf(runText(element)).map(({ text }) => ({ text, element }));
  });
  const hasLabel = joinedText(tokens).toLowerCase().startsWith(label.toLowerCase());
  return hasLabel ? tokens.slice(tokensOf(label).length) : tokens;
}

/** Tokens as runs again, each as long as it can be. */
function elementsOf(tokens: readonly Token[]): XmlElement[] {
  const groups: Required<Token>[] = [];
  for (const { text, element } of tokens) {
    const last = groups.at(-1);
    if (last && last.element === element) last.text += text;
    else if (element) groups.push({ text, element });
  }
  return groups.map(({ text, element }) => (text ? textRun(element, text, element.child("rPr")?.clone()) : element));
}

/** A stretch of the template's text, and what takes its place. */
interface Replacement {
  start: number;
  end: number;
  tokens: Token[];
}

function replacementsFor(old: Token[], written: Token[]): Replacement[] {
  const isSame = (a: Token, b: Token): boolean => a.text === b.text || (/^\s+$/.test(a.text) && /^\s+$/.test(b.text));
  const replacements: Replacement[] = [];
  let index = 0;
  let offset = 0;
  for (const { added, removed, count, value } of diffArrays(old, written, { comparator: isSame })) {
    const start = offset;
    if (!added) {
      offset += joinedText(old.slice(index, index + count)).length;
      index += count;
    }
    if (!added && !removed) continue;
    const last = replacements.at(-1);
    const replacement = last?.end === start ? last : { start, end: offset, tokens: [] };
    if (replacement !== last) replacements.push(replacement);
    replacement.end = offset;
    if (added) replacement.tokens.push(...value);
  }
  return replacements;
}

/** Changes a paragraph of the template into what was written for it. The words that stay keep their runs and formats. */
export function fillParagraph(
  { element: paragraph, label = "", slices = slicesIn(paragraph) }: LocatedPart,
  written: XmlElement,
  styles: XmlElement | undefined,
): void {
  const text = sliceText(slices);
  const lead = text.length - text.trimStart().length;
  const stretch = (start: number, end: number): Slice[] => slicesBetween(slices, lead + start, lead + end);
  for (const { start, end, tokens } of replacementsFor(
    tokensOf(text.trim()),
    writtenTokens(written, label),
  ).reverse()) {
    const isField = hasFields(sliceText(stretch(start, end)));
    const gone = isolate(stretch(start, end));
    const [before] = gone.length === 0 ? isolate(stretch(0, start).slice(-1)) : [];
    const model = gone[0] ?? before;
    const own = model?.child("rPr");
    const added = elementsOf(tokens);
    inheritFormat(added, isField || !model ? answerFormat(own, paragraph, styles) : (own ?? paragraph.create("rPr")));
    for (const run of gone) unwrapControls(run);
    if (model) model.after(...added);
    else paragraph.insertAt(paragraph.child("pPr") ? 1 : 0, added);
    for (const run of gone) removeText(run);
  }
}

/** A run may hold a picture beside its text. */
function removeText(run: XmlElement): void {
  for (const child of run.children.filter(({ name }) => ["t", "tab", "br", "noBreakHyphen", "sym"].includes(name)))
    child.remove();
  if (run.children.every(({ name }) => name === "rPr")) run.remove();
}
