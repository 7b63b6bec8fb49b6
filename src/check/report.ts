import { type GivenText, plainTextOf, statementsIn } from "../document/given/given-text.ts";
import type { Statement } from "../document/given/statements.ts";
import type { Runtime } from "../events.ts";
import { evidenceOf } from "../research/notes.ts";
import type { Finding, FullFinding } from "../result.ts";
import { snapshotOf } from "../sources/snapshot.ts";
import type { Trust } from "../verify/judges.ts";
import { namesDefinedIn } from "../verify/names.ts";
import type { Verdict } from "../verify/verdicts.ts";
import { fails } from "../verify/verdicts.ts";
import type { CheckState } from "./state.ts";
import type { CheckServices, Verified } from "./statements.ts";
import { verifyStatements } from "./statements.ts";

/** Checks one document from top to bottom. */
export async function checkGivenText(
  services: CheckServices,
  subject: GivenText,
  state: Pick<CheckState, "sources" | "strict" | "failOn" | "run"> & { trust: Trust },
  runtime: Runtime,
  { round, position }: { round: number; position: number },
): Promise<Verified & { findings: Finding[] }> {
  const statements = statementsIn(subject);
  // The first document's sentences are s1, s2 and so on, and the second's f2s1.
  const idOf = (at: number): string => `${position > 0 ? `f${position + 1}` : ""}s${at + 1}`;
  const positions = new Map<Statement, number>(statements.map((statement, at) => [statement, at]));
  const reported = new Set<number>();
  function report(at: number, { verdict, reason }: Verdict): void {
    const text = statements[at]?.text ?? "";
    reported.add(at);
    runtime.writer?.({ type: "verdict", round, sentence: idOf(at), total: statements.length, text, verdict, reason });
  }
  const verified = await verifyStatements(services, statements, {
    run: state.run,
    trust: state.trust,
    bar: state.strict ? "strict" : "lenient",
    ownNames: namesDefinedIn(plainTextOf(subject)).join(" "),
    subject,
    snapshot: snapshotOf(state),
    runtime,
    onVerdict: (statement, verdict) => report(positions.get(statement) ?? 0, verdict),
  });
  const findings = statements.flatMap((statement, at): FullFinding[] => {
    const { text, where, waived } = statement;
    const outcome = verified.outcomes[at];
    if (!outcome) return [];
    const { verdict, reason, found: notes = [], by, calculation } = outcome;
    // No judge heard this one: code settled it, or an earlier run did.
    if (!reported.has(at)) report(at, outcome);
    // What no judge could read has not passed either.
    const failed =
      state.failOn === "contradicted"
        ? verdict === "contradicted"
        : fails(outcome) || (verdict === "unchecked" && !waived);
    const evidence = notes.map(evidenceOf);
    const passages = notes.map(({ passage }) => passage);
    return [
      {
        id: idOf(at),
        ...where,
        text,
        verdict,
        reason,
        failed,
        evidence,
        ...(calculation && { calculation }),
        by,
        passages,
      },
    ];
  });
  return { ...verified, findings };
}
