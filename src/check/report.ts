import { z } from "zod";
import { type GivenText, statementsIn } from "../document/given/given-text.ts";
import type { Runtime } from "../events.ts";
import { type Verified, verify } from "../keyless/check/verify.ts";
import { evidenceOf } from "../research/notes.ts";
import type { Services } from "../services.ts";
import { snapshotOf } from "../team/state.ts";
import type { Trust } from "../verify/check.ts";
import { fails, type Verdict } from "../verify/verdicts.ts";
import { type CheckState, Finding } from "./state.ts";

export type CheckServices = Pick<Services, "ask" | "models" | "sources" | "store">;

/** A finding with what only the evidence page shows. One from an older checkpoint lacks both. */
export const FullFinding = Finding.extend({
  by: z.custom<Verdict["by"] | null>().default(null),
  passages: z.array(z.string()).default([]),
});
export type FullFinding = z.infer<typeof FullFinding>;

/** Checks one document from top to bottom. */
export async function checkGivenText(
  services: CheckServices,
  subject: GivenText,
  state: Pick<CheckState, "sources" | "strict" | "failOn" | "run"> & { trust: Trust },
  runtime: Runtime,
  round: number,
): Promise<Verified & { findings: Finding[] }> {
  const { file } = subject;
  const statements = statementsIn(subject);
  const verified = await verify(services, statements, {
    ...state,
    path: subject.path ?? undefined,
    snapshot: snapshotOf(state),
    runtime,
    onVerdict: ({ text }, { verdict, reason }) => runtime.writer?.({ type: "verdict", round, text, verdict, reason }),
  });
  const findings = statements.flatMap(({ text, line, place, waived }, at): FullFinding[] => {
    const outcome = verified.outcomes[at];
    if (!outcome) return [];
    const { verdict, reason, notes, by } = outcome;
    // What no judge could read has not passed either.
    const failed =
      state.failOn === "contradicted"
        ? verdict === "contradicted"
        : fails(outcome) || (verdict === "unchecked" && !waived);
    const [evidence, passages] = [notes.map(evidenceOf), notes.map(({ passage }) => passage)];
    return [{ file, line, location: place ?? `line ${line}`, text, verdict, reason, failed, evidence, by, passages }];
  });
  return { ...verified, findings };
}
