import { printable } from "../../text/lines.ts";
import type { Document } from "../document.ts";
import { assemble, byLine, type Draft, notRead } from "./assemble.ts";

/** In characters. A line is never cut, and one longer than this was written by a program. */
const LONGEST_LINE = 4000;

/** Source code or configuration: a part for each run of lines between empty ones. */
export function readCode(text: string): Document {
  const drafts: Draft[] = [];
  const skipped: string[] = [];
  let run: string[] = [];
  for (const [index, raw] of [...text.split(/\r\n?|\n/), ""].entries()) {
    if (raw.length > LONGEST_LINE) skipped.push(`line ${index + 1}`);
    const line = raw.length > LONGEST_LINE ? "" : printable(raw).trimEnd();
    if (line) run.push(line);
    if (line || run.length === 0) continue;
    const first = index + 1 - run.length;
    drafts.push({ kind: "code", text: run.join("\n"), place: `line ${first}`, pieces: byLine(run, first) });
    run = [];
  }
  return assemble(drafts, {
    warnings: notRead(`lines of over ${LONGEST_LINE.toLocaleString("en")} characters`, skipped),
  });
}
