import type { StatementChange } from "../office/word/tracked/tracker.ts";
import type { Evidence, Finding, VerdictName } from "../result.ts";
import { shortName, withoutFolders } from "../sources/names.ts";
import { oneLine } from "../text/lines.ts";
import type { Report } from "./state.ts";

const MOST_QUOTATIONS = 4;

const FAULTS: Partial<Record<VerdictName, string>> = {
  contradicted: "The sources say otherwise.",
  misleading: "Misleading.",
  unsupported: "Not supported by the sources.",
  unchecked: "Not checked.",
};

const quotation = ({ source, location, quote }: Evidence): string =>
  oneLine(`${shortName(source)}, ${location}: “${quote}”`);

/** What is wrong, what the sources say, and where. `mended` is the finding on its correction. */
export function commentOn(fault: Finding, mended?: Finding): string {
  const working = mended?.calculation ?? fault.calculation;
  const evidence = [...fault.evidence, ...(mended?.evidence ?? [])];
  const quotations = [...new Set(evidence.map(quotation))];
  // A reason that only quotes the source would say it twice.
  const isQuoted = fault.evidence.some(({ quote }) => fault.reason.endsWith(`: “${quote}”`));
  const reason = isQuoted ? "" : withoutFolders(fault.reason);
  const more = quotations.length - MOST_QUOTATIONS;
  return [
    oneLine(`${FAULTS[fault.verdict] ?? ""} ${reason}`),
    ...(working && working.operands.length > 1 ? [working.working] : []),
    ...quotations.slice(0, MOST_QUOTATIONS),
    ...(more > 0 ? [`And ${more} more.`] : []),
  ].join("\n");
}

/** What a check puts into a Word file: each correction, and a comment on each sentence or cell that failed. */
export function changesFor({ findings, mended = [] }: Report): StatementChange[] {
  const faults = new Map(mended.map(({ at, fault }) => [at, fault]));
  return findings.flatMap((finding, at): StatementChange | [] => {
    const fault = faults.get(at);
    const wording = fault && finding.text;
    if (finding.failed) return { at, wording, comment: commentOn(finding) };
    return fault ? { at, wording, comment: commentOn(fault, finding) } : [];
  });
}
