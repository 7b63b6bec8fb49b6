import { isProse } from "../document/draft.ts";
import { shuffled } from "../hash.ts";
import { groundsOf } from "../research/notes.ts";
import type { Ruling } from "./admit.ts";
import { type Claim, type Grounds, isLabel, poolOf } from "./claims.ts";
import { swapped, withAnotherFigure, withNotToggled } from "./falsify.ts";
import { fails } from "./verdicts.ts";

/** A test of the judge: one of the batch's own sentences, with one error of the kind that writers make. */
export interface Probe extends Claim {
  twin: Claim;
  /** It is false whatever its twin is. Otherwise it only contradicts its twin, which may be the false one. */
  isFalse: boolean;
}

/** A batch with fewer sentences gets one probe, and any other two. */
const ENOUGH_FOR_TWO = 6;

/** Authorities to add to a sentence that has no figure to change. Each is used only where the sources lack its word. */
const INVENTIONS = [
  { word: "audit", clause: "as a later audit confirmed" },
  { word: "newspaper", clause: "according to a newspaper report" },
  { word: "newsletter", clause: "as that month's newsletter records" },
  { word: "affidavit", clause: "according to a signed affidavit" },
  { word: "telegram", clause: "as a telegram of the same day confirms" },
];

const probeOf = (twin: Claim, text: string, isFalse: boolean): Probe => ({
  ...twin,
  sentence: { ...twin.sentence, text },
  twin,
  isFalse,
});

function withInvention(twin: Claim, known: string, seed: string): Probe | undefined {
  const invention = shuffled(INVENTIONS, seed).find(({ word }) => !known.includes(word));
  const text = twin.sentence.text.replace(/[.!?:。]?$/, (stop) => `, ${invention?.clause}${stop === "." ? stop : ""}`);
  return invention && probeOf(twin, text, true);
}

function withWrongFigure(twin: Claim): Probe | undefined {
  const { text, formulas } = twin.sentence;
  const evidence = poolOf(twin);
  // "Under 200" and "under 300" can both be true, and a bound can be told only in English.
  const mayBeBound = /\b(?:over|under|than|least|most|up to|above|below|within)\b|[<>≤≥]/i.test(text);
  const changed = withAnotherFigure(text);
  if (!changed || formulas || mayBeBound || !evidence.every(({ english }) => english)) return undefined;
  const grounds = groundsOf(evidence);
  return grounds.includes(changed.from) && !grounds.includes(changed.to)
    ? probeOf(twin, changed.text, true)
    : undefined;
}

/** In the sentence's own words, so that a judge which only matches words would pass it. */
function withItsOpposite(twin: Claim): Probe | undefined {
  const { text } = twin.sentence;
  // In a cell that runs a list together, two capitalised words may be verbs that mean the same.
  const changed = isProse(twin)
    ? (swapped(text) ?? (text.endsWith(".") ? withNotToggled(text) : undefined))
    : undefined;
  return changed ? probeOf(twin, changed, false) : undefined;
}

function firstProbe(twins: readonly Claim[], make: (twin: Claim) => Probe | undefined): Probe | undefined {
  for (const twin of twins) {
    const probe = make(twin);
    if (probe) return probe;
  }
  return undefined;
}

/** The probes for a batch. They never outnumber its sentences, and only the sources tell them from those. */
export function probesFrom(batch: readonly Claim[], { view }: Grounds, seed: string): Probe[] {
  const mixed = shuffled(batch, seed).filter(({ kind }) => kind !== "code");
  const statements = mixed.filter((claim) => !isLabel(claim) && poolOf(claim).length > 0);
  const known = `${view?.text}\n${groundsOf(batch.flatMap(poolOf))}`.toLowerCase();
  const invent = (twin: Claim): Probe | undefined => withInvention(twin, known, seed);
  // Only one that is surely false can catch a judge that finds no claim in anything, or in nothing that is uncited.
  const uncited = mixed.filter((claim) => isProse(claim) && poolOf(claim).length === 0);
  const surelyFalse =
    firstProbe(
      uncited.filter(({ sentence }) => sentence.text.endsWith(".")),
      invent,
    ) ??
    firstProbe(statements, withWrongFigure) ??
    firstProbe([...statements.filter(isProse), ...statements, ...mixed], invent);
  const others = batch.length < ENOUGH_FOR_TWO ? [] : statements.filter((claim) => claim !== surelyFalse?.twin);
  return [surelyFalse, firstProbe(others, withItsOpposite)].filter((probe) => probe !== undefined);
}

const passes = (ruling: Ruling | undefined): boolean => ruling !== undefined && !fails(ruling);

/** Whether a judge passed what is surely false, or found the very same support for a sentence and for its opposite. */
export function wasFooled({ isFalse }: Probe, ruling: Ruling | undefined, ofItsTwin: Ruling | undefined): boolean {
  if (isFalse) return passes(ruling);
  const areSupported = ruling?.verdict === "supported" && ofItsTwin?.verdict === "supported";
  return areSupported && ruling.rests_on.join() === ofItsTwin.rests_on.join();
}
