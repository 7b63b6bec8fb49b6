import { checkGivenText } from "../../src/check/report.ts";
import type { CheckState, CheckUpdate, Report } from "../../src/check/state.ts";
import type { CheckServices } from "../../src/check/statements.ts";
import { loadGivenText } from "../../src/document/given/given-text.ts";
import { type Runtime, warn, working } from "../../src/events.ts";
import { publicConflicts, type StoredConflict, storedConflict } from "../../src/research/conflicts.ts";
import type { Warning } from "../../src/result.ts";
import type { Trust } from "../../src/verify/judges.ts";

/** Gives every sentence of every document a verdict, a reason and its evidence. */
export const checkerNode =
  (services: CheckServices) =>
  async (state: CheckState, runtime: Runtime): Promise<CheckUpdate> => {
    const keys = state.files.flatMap((file) => (typeof file === "string" ? [] : file.stored));
    const reports: Report[] = [];
    const conflicts: StoredConflict[] = [];
    const warnings: Warning[] = [];
    let trust: Trust = "good";

    while (reports.length < keys.length) {
      const stored = keys[reports.length] ?? "";
      const subject = await loadGivenText(services.store, stored);
      working(runtime, "checker", subject.file);
      if (subject.format === "parts")
        warnings.push(
          ...subject.warnings.map((cause) => warn(runtime, "text_incomplete", `${subject.file}: ${cause}`)),
        );
      const checked = await checkGivenText(services, subject, { ...state, trust }, runtime, {
        round: 0,
        position: reports.length,
      });
      warnings.push(...checked.warnings);
      conflicts.push(...checked.conflicts.map(storedConflict));
      // What the probes showed of the judge holds for the documents that it has heard already.
      if (checked.trust !== trust && reports.length > 0) reports.length = 0;
      else reports.push({ stored, findings: checked.findings });
      trust = checked.trust;
    }
    return { reports, conflicts: publicConflicts(conflicts), trust, warnings };
  };
