import { type Figure, statedIn } from "../../../../src/verify/figures.ts";
import { plainWords } from "./words.ts";

/** What a sentence takes from its source. */
export interface Claim {
  /** The operands of its calculation. Without them, its own figures are looked for. */
  figures: readonly string[] | undefined;
  /** Its words, which tell between two columns that hold the same figure. */
  text: string;
}

/** A cell of a cited row, or a number in a cited sentence. */
export interface Candidate {
  text: string;
  /** The name of a cell's row, and the names above it. */
  row: string;
  column: string;
  /** It names its row, so a figure in it is seldom the one that is meant. */
  isLabel: boolean;
}

const EXACT = 2;
const ROUNDED = 1;
/** A table in millions has "34,229" for a sentence's "$34.2 billion", and for its "$34,229,000,000". */
const UNIT_STEPS = [1, 1e3, 1e6, 1e9, 1e-3, 1e-6];

const asWritten = ({ value, scale }: Figure): number => Number((value / scale).toPrecision(15));
const isYear = ({ kind }: Figure): boolean => kind === "year";

function likeness(claimed: Figure, stated: Figure): number {
  if (asWritten(claimed) === asWritten(stated) || claimed.value === stated.value) return EXACT;
  if (isYear(claimed) || isYear(stated)) return 0;
  const isPercent = claimed.kind === "percent" || stated.kind === "percent";
  const tolerance = Math.min(claimed.precision / claimed.scale / 2, asWritten(claimed) * 0.1);
  const fits = (step: number): boolean => Math.abs(asWritten(stated) / step - asWritten(claimed)) <= tolerance;
  const steps = isPercent ? [1] : UNIT_STEPS;
  return steps.some(fits) ? ROUNDED : 0;
}

function bestOf<T>(items: readonly T[], score: (item: T) => number): T[] {
  const top = Math.max(...items.map(score));
  return items.filter((item) => score(item) === top);
}

/** How well the claim's words name a cell's column. Those that name its row don't count. */
function columnFit({ row, column }: Candidate, claimWords: readonly string[]): number {
  const rowWords = plainWords(row);
  const count = (word: string, words: readonly string[]): number => words.filter((each) => each === word).length;
  const words = [...new Set(plainWords(column))];
  const shared = words.filter((word) => count(word, claimWords) > count(word, rowWords)).length;
  return shared === 0 ? 0 : shared + shared / words.length;
}

/** Those that state a figure, in any of its readings: exactly rather than rounded, and in the column that is named. */
function stating(readings: readonly Figure[], candidates: readonly Candidate[], claimWords: string[]): Candidate[] {
  const closeness = ({ text }: Candidate): number =>
    Math.max(0, ...statedIn(text).flatMap((stated) => readings.map((claimed) => likeness(claimed, stated))));
  const fitting = candidates.filter((candidate) => closeness(candidate) > 0);
  return bestOf(bestOf(fitting, closeness), (candidate) => columnFit(candidate, claimWords));
}

/**
 * Picks the very figures that a claim rests on, from the candidates of each cited row or sentence. A year, or a figure
 * in a row's name, is picked only where nothing else is.
 */
export function claimedFigures(groups: readonly Candidate[][], claim: Claim): Set<Candidate> {
  const claimWords = plainWords(claim.text || (claim.figures ?? []).join(" "));
  // "The two probes" doesn't rest on the 2 of "Voyager 2".
  const inClaim = statedIn(claim.text).filter(({ spelled, value }) => !spelled || value >= 10);
  const figures = claim.figures?.map(statedIn) ?? inClaim.map((figure) => [figure]);
  const amounts = figures.filter((readings) => !readings.every(isYear));
  const pick = (wanted: readonly Figure[][], among: Candidate[]): Candidate[] =>
    wanted.flatMap((readings) => stating(readings, among, claimWords));
  const values = (group: Candidate[]): Candidate[] => group.filter(({ isLabel }) => !isLabel);

  const picked = new Set(pick(amounts, groups.flatMap(values)));
  for (const group of groups.filter((each) => !each.some((candidate) => picked.has(candidate)))) {
    const choices = [pick(amounts, values(group)), pick(figures, values(group)), pick(amounts, group)];
    for (const candidate of choices.find(({ length }) => length > 0) ?? []) picked.add(candidate);
  }
  return picked;
}
