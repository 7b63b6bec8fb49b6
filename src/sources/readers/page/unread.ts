import { DomUtils } from "htmlparser2";
import type { Element, Node } from "../html.ts";
import type { Cascade } from "./cascade.ts";
import { named } from "./content.ts";
import { stylesheetsIn } from "./looks.ts";

const WRITES_TEXT =
  /document\.write|\.(?:innerHTML|innerText|textContent)\s*\+?=(?!=)|insertAdjacent|\.(?:html|text)\([^)]/;
/** In characters. A page with scripts and less text than this is mostly made by them. */
const LITTLE_TEXT = 200;

/** Warnings for what a browser would fetch or run to show the page. Call it before the page is pruned. */
export function unfetchedParts(nodes: Node[]): string[] {
  const remedy = "print the page to PDF to read it as it shows";
  return [
    ...(linksStyles(nodes)
      ? [`its linked stylesheets were not fetched, so text that they hide may have been read; ${remedy}`]
      : []),
    ...(isFilledByScript(nodes) ? [`its scripts were not run, so text that they add is missing; ${remedy}`] : []),
  ];
}

export const unappliedStyles = ({ isComplete }: Cascade): string[] =>
  isComplete ? [] : ["a stylesheet is faulty or too large to apply, so text that it hides may have been read"];

const linksStyles = (nodes: Node[]): boolean =>
  stylesheetsIn(nodes).some((sheet) => sheet.name === "link" || DomUtils.textContent(sheet).includes("@import"));

function isFilledByScript(nodes: Node[]): boolean {
  const scripts = named("script", nodes).filter(({ attribs }) => /^$|script|module/i.test(attribs.type ?? ""));
  if (scripts.some((script) => WRITES_TEXT.test(DomUtils.textContent(script)))) return true;
  if (!scripts.some(({ attribs }) => attribs.src)) return false;
  return DomUtils.innerText(nodes).replace(/\s/g, "").length < LITTLE_TEXT || DomUtils.existsOne(awaitsContent, nodes);
}

function awaitsContent({ name, attribs, children }: Element): boolean {
  const isHolder = /^(?:main|tbody)$/.test(name) || (/^(?:div|span|p|td|ul)$/.test(name) && "id" in attribs);
  return isHolder && children.length === 0;
}
