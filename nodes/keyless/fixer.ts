import type { PlainFixes } from "../../src/check/state.ts";
import { differencesBetween } from "../../src/keyless/differences.ts";
import type { Finding } from "../../src/result.ts";
import { splitSentences } from "../../src/text/sentences.ts";
import { shareIn, stemsOf } from "../../src/text/words.ts";

/** The source's own sentence may stand in only if little else of the old one is lost. */
const COVERS = 0.75;

function withValuesCorrected({ text, evidence: [deciding] }: Finding): string {
  const source = splitSentences(deciding?.quote ?? "").at(-1)?.text ?? "";
  return differencesBetween(text, source)
    .toSorted((a, b) => b.at - a.at)
    .reduce((rest, { at, ours, theirs }) => rest.slice(0, at) + theirs + rest.slice(at + ours.length), text);
}

function inTheSourcesWords({ text, evidence: [deciding] }: Finding): string {
  const source = splitSentences(deciding?.quote ?? "").at(-1)?.text ?? "";
  return shareIn(stemsOf(text), stemsOf(source)) >= COVERS ? source : text;
}

export const plainFixes: PlainFixes = { withValuesCorrected, inTheSourcesWords };
