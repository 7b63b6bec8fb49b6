/** One section of a planned text. */
export interface PlannedSection {
  heading: string;
  /** Its purpose: what it must answer. Notes are filed under it. */
  question: string;
  words: number;
  /** What to look for, where the sources are too long to read whole. */
  queries: string[];
  open: string[];
  /** The files to search in, by their names in the catalog. Without any, all are. */
  files?: string[];
  /** It sums up the other sections, so it needs no research and is written after them. */
  sumsUp?: boolean;
  /** From the user's outline: the heading's level, and what stands under it. */
  level?: number;
  guidance?: string;
}

/** A section for a bare question: a reviewer's, or one of a plan that has no outline. */
export const sectionFor = (question: string, words: number): PlannedSection => ({
  heading: "",
  question,
  words: Math.round(words),
  queries: [],
  open: [],
});

/** In words. A shorter part of a text is not worth a call of its own. */
const SHORTEST_SHARE = 200;

/** Consecutive sections in groups, for one researcher or writer each. */
export function sharesOf(sections: readonly PlannedSection[]): PlannedSection[][] {
  const shares: PlannedSection[][] = [];
  for (const section of sections) {
    const last = shares.at(-1);
    if (last && !last[0]?.sumsUp && !section.sumsUp && wordsOfSections(last) < SHORTEST_SHARE) last.push(section);
    else shares.push([section]);
  }
  return shares;
}

export const wordsOfSections = (sections: readonly PlannedSection[]): number =>
  sections.reduce((sum, { words }) => sum + words, 0);
