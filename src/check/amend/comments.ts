import type { StatementChange } from "../../office/word/tracked/tracker.ts";
import type { Finding } from "../../result.ts";
import { commentOn } from "../comments.ts";
import { bareText } from "./blocks.ts";
import { type Amendment, isChange } from "./plan.ts";

/** The findings on an amended text, by the amendment that holds their words. */
function findingsByAmendment(
  amendments: readonly Amendment[],
  findings: readonly Finding[],
): Map<Amendment, Finding[]> {
  const texts = amendments.map(({ text }) => bareText(text));
  const owners = amendments.flatMap((amendment, at) => Array.from({ length: texts[at]?.length ?? 0 }, () => amendment));
  const whole = texts.join("");
  const found = new Map<Amendment, Finding[]>();
  let next = 0;
  for (const finding of findings) {
    const words = bareText(finding.text);
    const start = whole.indexOf(words, next);
    // Words that no amendment has, such as a chart's, may stand further on by chance.
    const isNext = start >= 0 && !/[\p{L}\p{N}]{4}/u.test(whole.slice(next, start));
    const owner = owners[isNext ? start : Math.max(0, next - 1)];
    if (isNext) next = start + words.length;
    if (owner) found.set(owner, [...(found.get(owner) ?? []), finding]);
  }
  return found;
}

/**
 * What goes into a Word file: a person's changes, a comment on each sentence that still fails, and on each that they
 * mended one that says what was wrong. `faults` are the findings on the original, and `findings` those on today's text.
 */
export function commentedChanges(
  amendments: readonly Amendment[],
  faults: readonly Finding[],
  findings: readonly Finding[],
): StatementChange[] {
  const byAmendment = findingsByAmendment(amendments, findings);
  function commentFor(amendment: Amendment): string {
    const own = byAmendment.get(amendment) ?? [];
    const failed = own.filter((finding) => finding.failed);
    const quoted = (finding: Finding): string => (own.length > 1 ? `“${finding.text}”\n` : "");
    if (failed.length > 0) return failed.map((finding) => `${quoted(finding)}${commentOn(finding)}`).join("\n");
    const fault = faults[amendment.at];
    if (!fault?.failed || amendment.wording === undefined) return "";
    return `${amendment.wording ? "Corrected" : "Removed"}. What was wrong: ${commentOn(fault, own[0])}`;
  }
  return amendments.flatMap((amendment): StatementChange | [] => {
    const { at, wording, addition } = amendment;
    const comment = commentFor(amendment);
    return comment || isChange(amendment) ? { at, wording, addition, comment } : [];
  });
}
