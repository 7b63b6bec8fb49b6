import { type ISectionPropertiesOptions, PageOrientation } from "docx";
import { TEXT_WIDTH } from "./docx-styles.ts";
import { isWideTable, type Section, spansIn } from "./layout.ts";

export interface PageSetup {
  properties: ISectionPropertiesOptions;
  textWidth: number;
}

const PORTRAIT: PageSetup = { properties: {}, textWidth: TEXT_WIDTH };

const MARGIN = 1000;
const A4_LENGTH = 16_838;

export const LANDSCAPE: PageSetup = {
  properties: {
    page: {
      size: { orientation: PageOrientation.LANDSCAPE },
      margin: { top: MARGIN, bottom: MARGIN, left: MARGIN, right: MARGIN },
    },
  },
  textWidth: A4_LENGTH - 2 * MARGIN,
};

/** Sections that follow each other on pages of one kind. */
export interface PageRun {
  setup: PageSetup;
  sections: Section[];
}

/** Fewer characters than these, beside a wide table, would leave an upright page of their own nearly empty. */
const SHORT_TEXT = 1000;

function lengthOf(section: Section): number {
  if (section.kind === "code") return section.sentence.text.length;
  if (section.kind === "list") {
    const parts = section.items.flatMap(({ pieces, inside }): Section[] => [{ kind: "paragraph", pieces }, ...inside]);
    return totalLength(parts);
  }
  const pieces = section.kind === "table" ? section.rows.flat() : section.pieces;
  return pieces.flatMap(spansIn).reduce((sum, { text }) => sum + text.length, 0);
}

const totalLength = (sections: readonly Section[]): number => sections.reduce((sum, each) => sum + lengthOf(each), 0);

const needsLandscape = (section: Section): boolean =>
  section.kind === "list" ? section.items.some(({ inside }) => inside.some(needsLandscape)) : isWideTable(section);

/** Turns the pages of each wide table on their side, with the headings above it. */
export function pageRuns(sections: readonly Section[]): PageRun[] {
  if (!sections.some(needsLandscape)) return [{ setup: PORTRAIT, sections: [...sections] }];
  const runs: PageRun[] = [];
  function add(setup: PageSetup, more: Section[]): void {
    const last = runs.at(-1);
    if (last?.setup === setup) last.sections.push(...more);
    else if (more.length > 0) runs.push({ setup, sections: more });
  }
  const addText = (text: Section[]): void => add(totalLength(text) < SHORT_TEXT ? LANDSCAPE : PORTRAIT, text);
  let start = 0;
  for (const [at, section] of sections.entries()) {
    if (!needsLandscape(section)) continue;
    const headings = start + sections.slice(start, at).findLastIndex(({ kind }) => kind !== "heading") + 1;
    addText(sections.slice(start, headings));
    add(LANDSCAPE, sections.slice(headings, at + 1));
    start = at + 1;
  }
  addText(sections.slice(start));
  return runs;
}
