import { type GivenText, statementsIn } from "../document/given/given-text.ts";
import type { Runtime } from "../events.ts";
import { evidenceOf } from "../research/notes.ts";
import type { Finding, FullFinding } from "../result.ts";
import type { Services } from "../services.ts";
import { snapshotOf } from "../sources/snapshot.ts";
import type { Trust, Verified } from "../verify/judges.ts";
import { fails } from "../verify/verdicts.ts";
import type { CheckState } from "./state.ts";

export type CheckServices = Pick<Services, "ask" | "store" | "verifyStatements">;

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
  const verified = await services.verifyStatements(statements, {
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
