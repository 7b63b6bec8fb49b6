import { styleText } from "node:util";
import { changeInWords, findingsToMend } from "../../src/render/words.ts";
import type { Read } from "../../src/result.ts";
import type { CheckResult, CodeResult, IdeasOutcome, SearchResult, WriteResult } from "../index.ts";

type Style = Parameters<typeof styleText>[0] | "none";

/** Colours text only on a terminal that wants colour. File names and models' words lose their control characters. */
export const painter =
  (stream: NodeJS.WriteStream) =>
  (style: Style, text: string): string => {
    const safe = text.replace(/\p{Cc}/gu, " ");
    return style !== "none" && stream.isTTY && stream.hasColors()
      ? styleText(style, safe, { validateStream: false })
      : safe;
  };

function statusColour(status: WriteResult["status"]): "green" | "red" | "yellow" {
  if (status === "approved") return "green";
  return status === "insufficient_evidence" || status === "rejected" ? "red" : "yellow";
}

export function diffColour(line: string): Style {
  if (line.startsWith("+")) return "green";
  return line.startsWith("-") ? "red" : "dim";
}

/** What follows the text on stderr: what was left out, the status, and the cost. */
export function closingLines(
  {
    status,
    summary,
    gaps,
    conflicts,
    removed,
    changes = [],
    usage,
    read,
    run_id,
    parent,
    outline_text,
    branch,
    folder,
  }: WriteResult & Partial<Pick<CodeResult, "branch" | "folder">>,
  stream: NodeJS.WriteStream,
): string {
  const paint = painter(stream);
  const colour = statusColour(status);
  const tokens = (usage.input_tokens + usage.output_tokens).toLocaleString("en");
  const cached = usage.cached_tokens ? ` (${usage.cached_tokens.toLocaleString("en")} cached)` : "";
  return [
    "",
    ...changes.map((change) => paint("cyan", changeInWords(change))),
    ...removed.map(
      ({ text, reason }) =>
        `${paint("red", "cut, or replaced by a quotation:")} ${paint("none", text)} ${paint("dim", reason)}`,
    ),
    ...gaps.map(({ question }) => `${paint("yellow", "not answered:")} ${paint("none", question)}`),
    ...conflicts.map((conflict) => `${paint("yellow", "sources disagree:")} ${paint("none", conflict.summary)}`),
    `${paint([colour, "bold"], `${status}:`)} ${status === "paused" ? `copydesk resume ${run_id} --approve, --reject, or --feedback "..."` : paint("none", summary)}`,
    ...(outline_text
      ? [
          `To edit the plan: copydesk runs ${run_id} --out plan.md, and then copydesk resume ${run_id} --outline plan.md`,
        ]
      : []),
    ...(branch ? [`The change is on the branch ${paint("bold", branch)}.`] : []),
    ...(folder ? [paint("dim", `hand-offs and patch: ${folder}`)] : []),
    paint(
      "dim",
      `run ${run_id}${parent ? ` (from ${parent})` : ""}, ${usage.calls} model calls, ${tokens} tokens${cached}${read?.of ? `, ${readLine(read)}` : ""}`,
    ),
    "",
  ].join("\n");
}

export function passageLines({ passages }: SearchResult, stream: NodeJS.WriteStream): string {
  const paint = painter(stream);
  return passages
    .map(({ source, location, text }) => `${paint("bold", `${source}, ${location}`)}\n${text}\n`)
    .join("\n");
}

/** Findings as a linter prints them, each over the quotation that decided it, and then the diff of any fixes. */
export function findingLines({ sentences, diff }: CheckResult, stream: NodeJS.WriteStream): string {
  const paint = painter(stream);
  const findings = findingsToMend(sentences).map(
    ({ file, line, location, text, verdict, reason, failed, evidence: [deciding] }) =>
      [
        `${paint("bold", `${file}:${line ?? location}:`)} ${paint(failed ? "red" : "yellow", `${verdict}:`)} ${paint("none", text)}\n`,
        `    ${paint("none", reason)}\n`,
        deciding ? `    ${paint("dim", `${deciding.source}, ${deciding.location}: “${deciding.quote}”`)}\n` : "",
      ].join(""),
  );
  return findings.join("") + diffLines(diff, stream);
}

/** Off a terminal a diff is left exact, so that it can be applied. */
export function diffLines(diff: string, stream: NodeJS.WriteStream): string {
  const colour = (line: string): string => painter(stream)(diffColour(line), line.replaceAll("\t", "    "));
  return stream.isTTY ? diff.split(/\r?\n/).map(colour).join("\n") : diff;
}

/** Each topic over its evidence, and then the team's replies. */
export function ideaLines({ ideas, replies }: IdeasOutcome, stream: NodeJS.WriteStream): string {
  const paint = painter(stream);
  const topics = ideas.flatMap(({ topic, evidence }, at) => [
    `${at + 1}. ${paint("bold", topic)}\n`,
    ...evidence.map(({ source, location, quote }) => `   ${paint("dim", `${source}, ${location}: “${quote}”`)}\n`),
  ]);
  const texts = replies.map(({ payload }) => {
    if (!("topic" in payload)) return "";
    if ("error" in payload)
      return `\n---\n\n${paint("red", "failed:")} ${paint("none", `${payload.topic}: ${payload.error}`)}\n`;
    const { status, run_id } = payload.result ?? {};
    return `\n---\n\n${payload.draft || `${paint("none", payload.topic)}\n`}\n${paint("dim", `${status}, run ${run_id}`)}\n`;
  });
  return [...topics, ...texts].join("");
}

function readLine({ sources, of, share }: Read): string {
  if (share === 1) return of === 1 ? "the source read whole" : `all ${of} sources read whole`;
  const percent = share > 0 && share < 0.01 ? "under 1" : Math.floor(share * 100);
  return `${percent}% of the text read${of > 1 ? `, in ${sources} of ${of} sources` : ""}`;
}
