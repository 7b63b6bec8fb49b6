import { type GivenText, statementsIn } from "../../document/given/given-text.ts";
import type { Finding } from "../../result.ts";
import { shortName } from "../../sources/names.ts";
import { commentOn } from "../comments.ts";
import { type Amendment, isChange } from "./plan.ts";

/** For a document that can't be written to: what to change in it, place by place, and what still fails. */
export function listOfCorrections(
  original: GivenText,
  amendments: readonly Amendment[],
  findings: readonly Finding[],
): string {
  const statements = statementsIn(original);
  function correction({ at, text, addition }: Amendment): string {
    const { phrase, where } = statements[at] ?? {};
    if (!addition) return `${where?.location}\n${text ? `Replace: ${phrase}\nWith: ${text}` : `Delete: ${phrase}`}`;
    if (addition.as === "break") return `${where?.location}\nStart a new paragraph at: ${phrase}`;
    const side = addition.as === "block" && addition.side === "before" ? "Before" : "After";
    return `${where?.location}\n${side}: ${phrase}\nAdd: ${text}`;
  }
  const corrections = amendments.filter(isChange).map(correction);
  const failures = findings
    .filter(({ failed }) => failed)
    .map((finding) => `${finding.location}\n“${finding.text}”\n${commentOn(finding)}`);
  const sections = [
    `Corrections to ${shortName(original.file)}`,
    ...(corrections.length > 0 ? corrections : ["Nothing was changed."]),
    ...(failures.length > 0 ? ["Still failing the check", ...failures] : []),
  ];
  return `${sections.join("\n\n")}\n`;
}
