import type { Runtime } from "../events.ts";
import { hashOf, shuffled } from "../hash.ts";
import type { Ask } from "../models/ask.ts";
import { tokensIn } from "../models/chat.ts";
import type { Prefix } from "../models/prompt.ts";
import type { Role } from "../models/role.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";

const LARGEST_BATCH = 40;
/** Room in the reply for one case. */
const TOKENS_OF_A_RULING = 140;
/** What a batch may fill of the window, beside the sources that all batches share. */
const SHARE_OF_THE_WINDOW = 0.3;
/** Later batches go untested, so that a run has only a few probes. */
const BATCHES_PROBED = 3;

export interface JudgeBatch<Case, Probe, Ruling> {
  judge: Role<{ verdicts: Ruling[] }>;
  cases: readonly Case[];
  /** Cases that test the judge, each made from a `twin` in the batch. */
  probesFor(batch: readonly Case[], seed: string): Probe[];
  /** `previous` is the case that the judge reads just before it. */
  shown(each: Case | Probe, previous?: Case | Probe): object;
  /** The evidence for a batch. */
  prefixFor?(batch: readonly (Case | Probe)[]): Prefix;
  /** What the user asked for, which a bare "No" answers. */
  request?: string;
}

/** Every batch pays for the instructions again, so there are few. They are even, since the longest sets the time. */
function batchesOf<Case>(cases: readonly Case[], sizeOf: (batch: readonly Case[]) => number, room: number): Case[][] {
  const most = Math.ceil(cases.length / Math.ceil(cases.length / LARGEST_BATCH));
  const batches: Case[][] = [];
  for (let start = 0; start < cases.length; ) {
    const next = (count: number): Case[] => cases.slice(start, start + count);
    // A case that brings a whole source leaves room for others that share it.
    const limit = Math.max(room, sizeOf(next(1)) + room / 2);
    // Measuring renders the evidence, so the usual batch, which is full, is measured only once.
    let count = sizeOf(next(most)) <= limit ? most : 1;
    while (count < most && sizeOf(next(count + 1)) <= limit) count++;
    batches.push(next(count));
    start += count;
  }
  return batches;
}

/**
 * A probe takes its twin's place in the text, where it reads like its neighbours. The twin moves to the next batch, so that
 * the two are seen together only where there is but one.
 */
function withProbes<Case extends { key: string }, Probe extends { twin: Case }>(
  batches: readonly Case[][],
  probesFor: (batch: readonly Case[], seed: string) => Probe[],
): { mixed: (Case | Probe)[][]; probes: Probe[] } {
  const mixed = batches.map((batch): (Case | Probe)[] => [...batch]);
  const all: Probe[] = [];
  for (const [number, batch] of batches.slice(0, BATCHES_PROBED).entries()) {
    const seed = hashOf(batch.map(({ key }) => key));
    const [own = [], next = []] = [mixed[number], mixed[(number + 1) % mixed.length]];
    for (const probe of probesFor(batch, seed)) {
      const [end = 0] = shuffled([0, next.length], seed + all.length);
      const hasMoved = all.some(({ twin }) => twin === probe.twin);
      if (!hasMoved) own.splice(own.indexOf(probe.twin), 1, probe);
      next.splice(end, 0, hasMoved ? probe : probe.twin);
      all.push(probe);
    }
  }
  return { mixed, probes: all };
}

/** Puts cases before a chat judge in parallel batches, in their order. A batch with no valid reply has no rulings. */
export async function judgeInBatches<
  Case extends { key: string },
  Probe extends { twin: Case },
  Ruling extends { id: string },
>(
  ask: Ask,
  { judge, cases, probesFor, shown, prefixFor, request }: JudgeBatch<Case, Probe, Ruling>,
  options: { run: Run; runtime: Runtime; required?: boolean },
): Promise<{ rulings: Map<Case | Probe, Ruling>; probes: Probe[]; warnings: Warning[] }> {
  const sizes = new Map(cases.map((each) => [each, tokensIn(JSON.stringify(shown(each))) + TOKENS_OF_A_RULING / 2]));
  const sizeOf = (batch: readonly Case[]): number =>
    batch.reduce((sum, each) => sum + (sizes.get(each) ?? 0), tokensIn(prefixFor?.(batch).own ?? ""));
  const rulings = new Map<Case | Probe, Ruling>();

  async function hear(batch: readonly (Case | Probe)[]): Promise<Warning[]> {
    const mixed = batch.map((each, at) => ({ id: `c${at + 1}`, each }));
    const faultIn = ({ verdicts }: { verdicts: Ruling[] }): string | undefined => {
      const missed = mixed.filter(({ id }) => verdicts.filter((ruling) => ruling.id === id).length !== 1);
      return missed.length > 0
        ? `it needs exactly one verdict for ${missed.map(({ id }) => id).join(", ")}`
        : undefined;
    };
    const input = {
      request: request || undefined,
      sentences: mixed.map(({ id, each }, at) => ({ id, ...shown(each, batch[at - 1]) })),
    };
    const { reply, warnings } = await ask(judge, input, {
      ...options,
      prefix: prefixFor?.(batch),
      faultIn,
      maxTokens: TOKENS_OF_A_RULING * mixed.length,
      forTheCheck: true,
    });
    for (const { id, each } of mixed) {
      const ruling = reply?.verdicts.find((verdict) => verdict.id === id);
      if (ruling) rulings.set(each, ruling);
    }
    return warnings;
  }

  const batches = batchesOf(cases, sizeOf, options.run.window * SHARE_OF_THE_WINDOW);
  const { mixed, probes } = withProbes(batches, probesFor);
  const warnings = await Promise.all(mixed.map(hear));
  return { rulings, probes, warnings: warnings.flat() };
}
