import type { ResumeOptions, WriteResult } from "../index.ts";
import { askLine } from "./conversation.ts";
import { diffLines, painter } from "./print.ts";

function draftLines({ sentences, final_output }: WriteResult, stream: NodeJS.WriteStream): string[] {
  const paint = painter(stream);
  if (sentences.length === 0) return [diffLines(final_output, stream)];
  return sentences.map(
    ({ verdict, text }) =>
      `${paint(verdict === "supported" ? "green" : "yellow", verdict.padEnd(10))} ${paint("none", text)}`,
  );
}

/** What a person needs in order to decide: the plan, a patch, or each sentence of the draft with its verdict. */
export function pauseLines(result: WriteResult, stream: NodeJS.WriteStream): string {
  const paint = painter(stream);
  const { awaiting, outline = [], estimated_tokens } = result;
  if (awaiting === "draft") return `\n${paint("bold", "The draft")}\n${draftLines(result, stream).join("\n")}\n`;
  const lines = outline.map((part, at) => `${at + 1}. ${paint("none", part || "An overview of the sources")}`);
  if (estimated_tokens) lines.push("", `Going on will take about ${estimated_tokens.toLocaleString("en")} tokens.`);
  return `\n${paint("bold", "The plan")}\n${lines.join("\n")}\n`;
}

/** Asks on the terminal. Undefined leaves the run paused. */
export async function askPerson({
  warnings,
}: WriteResult): Promise<Pick<ResumeOptions, "approve" | "reject" | "feedback"> | undefined> {
  const feedback = warnings.some(({ code }) => code === "feedback_limited")
    ? "ask one more question"
    : "say what to change";
  const answer = await askLine(`\n[a]pprove, [r]eject, ${feedback}, or Enter to decide later: `);
  if (/^\s*(?:a|approve|y|yes)\s*$/i.test(answer)) return { approve: true };
  if (/^\s*(?:r|reject|n|no)\s*$/i.test(answer)) return { reject: true };
  return answer.trim() ? { feedback: answer } : undefined;
}
