import type { Runtime } from "../events.ts";
import type { Trust } from "../evidence/check.ts";
import { evidenceOf } from "../evidence/notes.ts";
import { fails } from "../evidence/verdicts.ts";
import type { Services } from "../services.ts";
import { snapshotOf } from "../state.ts";
import type { CheckState, Finding } from "./state.ts";
import { type Subject, statementsIn } from "./subject.ts";
import { type Verified, verify } from "./verify.ts";

export type CheckServices = Pick<Services, "ask" | "models" | "sources" | "store">;

/** Checks one document from top to bottom. */
export async function checkSubject(
  services: CheckServices,
  subject: Subject,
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
  const findings = statements.flatMap(({ text, line, place, waived }, at): Finding[] => {
    const outcome = verified.outcomes[at];
    if (!outcome) return [];
    const { verdict, reason, notes } = outcome;
    // What no judge could read has not passed either.
    const failed =
      state.failOn === "contradicted"
        ? verdict === "contradicted"
        : fails(outcome) || (verdict === "unchecked" && !waived);
    return [
      { file, line, location: place ?? `line ${line}`, text, verdict, reason, failed, evidence: notes.map(evidenceOf) },
    ];
  });
  return { ...verified, findings };
}
