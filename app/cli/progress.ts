import { type Delay, isDelay } from "../../src/delays.ts";
import type { RunEvent } from "../index.ts";
import { painter } from "./print.ts";
import { wrapLine } from "./wrap.ts";

export interface Progress {
  show(event: RunEvent): void;
  /** Erases the line that is being rewritten, before anything else is printed. */
  clear(): void;
}

const ROLE_WIDTH = 11;
const DRAFT_MARGIN = "  │ ";
/** The heads of lines that are never cut. */
const WHOLE = ["run", "warning", "retry"];

const size = (bytes: number): string =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;

/** On a terminal, counters are rewritten in place and lines are cut to its width. Elsewhere, every line is plain and whole. */
export function showProgress(stream: NodeJS.WriteStream): Progress {
  const paint = painter(stream);
  /** What the last line counts, if a later one may replace it. */
  let counter: string | undefined;
  let lastText = "";
  const seen = new Set<string>();
  /** The sentences and cells that the present step has checked. */
  const judged = new Set<string>();

  function clear(): void {
    if (counter && stream.isTTY) stream.write("\r\x1b[K");
    counter = undefined;
  }
  function line(head: string, style: Parameters<typeof paint>[0], text: string, counts?: string): void {
    const room = stream.isTTY && !WHOLE.includes(head) ? Math.max(stream.columns - ROLE_WIDTH - 2, 20) : Infinity;
    if (counter && stream.isTTY && counter !== counts) stream.write("\n");
    else clear();
    const body = text.length > room ? `${text.slice(0, room - 1)}…` : text;
    stream.write(
      `${paint(style, head.padEnd(ROLE_WIDTH))} ${paint("none", body)}${counts && stream.isTTY ? "" : "\n"}`,
    );
    counter = counts;
    lastText = text;
  }

  /** Notes that something was shown, and tells whether that is the first time. */
  function markShown(...key: unknown[]): boolean {
    const isFirst = !seen.has(key.join());
    seen.add(key.join());
    return isFirst;
  }

  function showDelay({ code, message }: Delay): void {
    if (code === "model_retry") line("retry", "yellow", message);
    // Calls that began together wait together.
    else if (message !== lastText) line("waiting", "yellow", message, code);
  }

  function showDraft(text: string): void {
    line("draft", "yellow", "UNCHECKED: the editor and the check may still change it");
    const room = stream.isTTY ? Math.max(stream.columns - DRAFT_MARGIN.length - 1, 20) : Infinity;
    const lines = text.split("\n").flatMap((each) => wrapLine(each, room));
    for (const each of lines) stream.write(`${paint("dim", `${DRAFT_MARGIN}${each}`.trimEnd())}\n`);
  }

  /** Off a terminal, the line that ends a round says as much. */
  function countVerdict({ sentence, total }: Extract<RunEvent, { type: "verdict" }>): void {
    judged.add(sentence);
    if (stream.isTTY || judged.size % 100 === 0)
      line("judge", "cyan", `${Math.min(judged.size, total)} of ${total} checked`, "judged");
  }

  function show(event: RunEvent): void {
    if (event.type === "started") {
      line("run", "dim", `${event.run} (if it stops: copydesk resume ${event.run})`);
    } else if (event.type === "working") {
      judged.clear();
      line(event.role, "cyan", event.on, /\d+ of \d+$/.test(event.on) ? event.on.replace(/\d+/, "") : undefined);
    } else if (event.type === "loading") {
      const percent = Math.floor((100 * event.done) / Math.max(event.total, 1));
      const text = `${percent}% of ${size(event.total)}, ${event.model}`;
      if (stream.isTTY || markShown(event.model, event.stage, Math.floor(percent / 10)))
        line(event.stage, "magenta", text, event.model + event.stage);
    } else if (event.type === "reading") {
      line(event.stage, "cyan", `${event.position} of ${event.total}, ${event.source}`, event.stage);
    } else if (event.type === "draft") {
      showDraft(event.text);
    } else if (event.type === "verdict") {
      countVerdict(event);
    } else if (event.type === "round") {
      const { round, passed, failed, review } = event;
      const check = passed + failed > 0 ? `${passed} passed, ${failed} failed; ` : "";
      const opinion = review ? `the reviewer gives ${review.score} out of 5` : "no review";
      // The count left out what an earlier round had checked, and this line has it all.
      if (counter === "judged") clear();
      line(`round ${round + 1}`, "bold", check + opinion);
      for (const issue of review?.issues ?? []) line("  issue", "yellow", issue);
    } else if (isDelay(event)) {
      showDelay(event);
    } else if (markShown(event.message)) {
      line("warning", "yellow", event.message);
    }
  }
  return { show, clear };
}
