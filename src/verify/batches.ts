import type { Runtime } from "../events.ts";
import { hashOf, shuffled } from "../hash.ts";
import type { Ask } from "../models/ask.ts";
import { tokensIn } from "../models/chat.ts";
import type { Role } from "../models/role.ts";
import type { Warning } from "../result.ts";
import type { Run } from "../runs/run.ts";

const LARGEST_BATCH = 16;
/** The share of a judge's room that a batch's own cases may fill, and the most of the window that this room may be. */
const SHARE = { forCases: 0.7, besideASource: 0.35, ofTheWindow: 0.35 };

/** Every batch pays for the instructions and the probes again, so each is filled as far as the window allows. */
function batchesOf<Case>(cases: readonly Case[], sizeOf: (batch: readonly Case[]) => number, run: Run): Case[][] {
  const tokens = Math.max(run.evidenceTokens, (run.window ?? 0) * SHARE.ofTheWindow);
  const batches: Case[][] = [];
  let room = 0;
  for (const each of cases) {
    const last = batches.at(-1);
    if (last && last.length < LARGEST_BATCH && sizeOf([...last, each]) <= room) last.push(each);
    else {
      batches.push([each]);
      // A case that brings a whole source leaves room for others that share it.
      room = Math.max(tokens * SHARE.forCases, sizeOf([each]) + tokens * SHARE.besideASource);
    }
  }
  return batches;
}

export interface JudgeBatch<Case, Probe, Ruling> {
  judge: Role<{ verdicts: Ruling[] }>;
  cases: readonly Case[];
  /** Cases whose right verdict code knows. They are shuffled in among the batch's own. */
  probesFor(batch: readonly Case[], seed: string): Probe[];
  shown(each: Case | Probe): object;
  /** What the cases of a batch have in common. It stands once, at the head of the prompt. */
  sharedBy?(batch: readonly Case[]): object;
  /** What the user asked for, which a bare "No" answers. */
  request?: string;
}

/** Puts cases before a chat judge in parallel batches, each with probes shuffled in. A batch with no valid reply has no rulings. */
export async function judgeInBatches<Case extends { key: string }, Probe, Ruling extends { id: string }>(
  ask: Ask,
  { judge, cases, probesFor, shown, sharedBy, request }: JudgeBatch<Case, Probe, Ruling>,
  { run, runtime }: { run: Run; runtime: Runtime },
): Promise<{ rulings: Map<Case | Probe, Ruling>; warnings: Warning[] }> {
  const sizeOf = (batch: readonly Case[]): number => tokensIn(JSON.stringify([sharedBy?.(batch), batch.map(shown)]));
  const batches = batchesOf(cases, sizeOf, run);
  const answers = await Promise.all(
    batches.map(async (batch) => {
      const seed = hashOf(batch.map(({ key }) => key));
      const mixed = shuffled<Case | Probe>([...batch, ...probesFor(batch, seed)], seed).map((each, at) => ({
        id: `c${at + 1}`,
        each,
      }));
      const faultIn = ({ verdicts }: { verdicts: Ruling[] }): string | undefined => {
        const missed = mixed.filter(({ id }) => verdicts.filter((ruling) => ruling.id === id).length !== 1);
        return missed.length > 0
          ? `it needs exactly one verdict for ${missed.map(({ id }) => id).join(", ")}`
          : undefined;
      };
      const input = {
        ...sharedBy?.(batch),
        request: request || undefined,
        sentences: mixed.map(({ id, each }) => ({ id, ...shown(each) })),
      };
      const { reply, warnings } = await ask(judge, input, {
        run,
        runtime,
        faultIn,
        maxTokens: 140 * mixed.length,
        forTheCheck: true,
      });
      const rulings = mixed.flatMap(({ id, each }): [Case | Probe, Ruling][] => {
        const ruling = reply?.verdicts.find((verdict) => verdict.id === id);
        return ruling ? [[each, ruling]] : [];
      });
      return { rulings, warnings };
    }),
  );
  return {
    rulings: new Map(answers.flatMap(({ rulings }) => rulings)),
    warnings: answers.flatMap(({ warnings }) => warnings),
  };
}
