import { isProse } from "../document/draft.ts";
import { shuffled } from "../hash.ts";
import { groundsOf } from "../research/notes.ts";
import type { Ruling } from "./admit.ts";
import { type Claim, type Grounds, isLabel, poolOf } from "./claims.ts";
import { negated, swapped, withAnotherFigure } from "./falsify.ts";

/** A test of the judge: one of the batch's own sentences, with one error of the kind that writers make. */
export interface Probe extends Claim {
  twin: Claim;
  /** It is false whatever its twin is. Otherwise it only contradicts its twin, which may be the false one. */
  isInvented: boolean;
}

/** A batch with fewer sentences gets one probe, and any other two. */
const ENOUGH_FOR_TWO = 6;

/** Facts to add to a sentence. Each is used only where the sources lack its word. */
const INVENTIONS = [
  { word: "audit", clause: "as an outside audit later confirmed" },
  { word: "newspaper", clause: "according to a newspaper report that week" },
  { word: "lawyer", clause: "a point that a lawyer later disputed in writing" },
  { word: "insurer", clause: "as a letter from the insurer also records" },
  { word: "neighbo", clause: "which led to a formal complaint from a neighbour" },
];

const probeOf = (twin: Claim, text: string, isInvented: boolean): Probe => ({
  ...twin,
  sentence: { ...twin.sentence, text },
  twin,
  isInvented,
});

function withInvention(twin: Claim, known: string, seed: string): Probe | undefined {
  const invention = shuffled(INVENTIONS, seed).find(({ word }) => !known.includes(word));
  const text = twin.sentence.text.replace(/[.!?:。]?$/, (stop) => `, ${invention?.clause}${stop === "." ? stop : ""}`);
  return invention && probeOf(twin, text, true);
}

/** In the sentence's own words, so that a judge which only matches words would pass it. */
function withContradiction(twin: Claim): Probe | undefined {
  const { text } = twin.sentence;
  // "Over 200" and "over 300" can both be true.
  const isBound = /\b(?:over|under|than|least|most|up to|above|below|within)\b|[<>≤≥]/i.test(text);
  const changed = (isBound ? undefined : withAnotherFigure(text)) ?? swapped(text);
  if (changed) return probeOf(twin, changed, false);
  return isProse(twin) && text.endsWith(".") ? probeOf(twin, negated(text), false) : undefined;
}

/** The probes for a batch. They never outnumber its sentences, and only the sources tell them from those. */
export function probesFrom(batch: readonly Claim[], { view }: Grounds, seed: string): Probe[] {
  const isStatement = (claim: Claim): boolean => !isLabel(claim) && claim.kind !== "code" && poolOf(claim).length > 0;
  const mixed = shuffled(batch, seed);
  const statements = mixed.filter(isStatement);
  const contradicting = statements.flatMap((twin) => withContradiction(twin) ?? []);
  // The nearer it is to its twin's length, the less it stands out.
  const growth = ({ sentence, twin }: Probe): number => sentence.text.length - twin.sentence.text.length;
  const [contradiction] = contradicting.toSorted((a, b) => growth(a) - growth(b));
  const twin = statements.findLast(isProse) ?? statements[0] ?? mixed.find(({ kind }) => kind !== "code");
  const known = `${view?.text}\n${groundsOf(batch.flatMap(poolOf))}`.toLowerCase();
  const invention = twin && withInvention(twin, known, seed);
  // The invention comes first, since only it can catch a judge that finds no claim in anything.
  const probes = [invention, contradiction].filter((probe) => probe !== undefined);
  return probes.slice(0, batch.length < ENOUGH_FOR_TWO ? 1 : 2);
}

const passes = (ruling: Ruling | undefined): boolean =>
  ruling !== undefined && !["unsupported", "contradicted", "misleading"].includes(ruling.verdict);

/** Whether a judge passed an invented fact, or found the very same support for a sentence and for its opposite. */
export function wasFooled({ isInvented }: Probe, ruling: Ruling | undefined, ofItsTwin: Ruling | undefined): boolean {
  if (isInvented) return passes(ruling);
  const areSupported = ruling?.verdict === "supported" && ofItsTwin?.verdict === "supported";
  return areSupported && ruling.rests_on.join() === ofItsTwin.rests_on.join();
}
