import { changeInWords, findingsToMend } from "../../src/render/words.ts";
import type { CheckResult, Result, Warning } from "../../src/result.ts";
import type { SearchResult } from "../jobs/search.ts";

// Some clients show their model only the text, so it holds all that should qualify the result.

const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");

const warningLines = (warnings: readonly Warning[]): string[] => warnings.map(({ message }) => `warning: ${message}`);

const closing = ({ status, summary, removed, gaps, conflicts, warnings, run_id, changes = [] }: Result): string =>
  [
    `${status}: ${summary}`,
    ...changes.map(changeInWords),
    ...removed.map(({ text, reason }) => `cut, or replaced by a quotation: ${text} (${reason})`),
    ...gaps.map(({ question }) => `not answered: ${question}`),
    ...conflicts.map((conflict) => `sources disagree: ${conflict.summary}`),
    ...warningLines(warnings),
    `run ${run_id}`,
  ].join("\n");

export const readableWrite = (result: Result): string => paragraphs(result.final_output.trim(), closing(result));

export const readableCheck = (result: CheckResult): string =>
  paragraphs(
    ...findingsToMend(result.sentences).map(({ file, location, verdict, text, reason, evidence }) =>
      [
        `${file}, ${location}: ${verdict}: ${text}`,
        reason,
        ...evidence.slice(0, 1).map((each) => `${each.source}, ${each.location}: “${each.quote}”`),
      ].join("\n    "),
    ),
    result.diff && `No file was changed. The verdicts hold once this is applied:\n${result.diff}`,
    closing(result),
  );

export const readableSearch = ({ passages, covered, warnings }: SearchResult): string =>
  paragraphs(
    covered ? "" : "No passage was found that seems to answer this.",
    ...passages.map(({ source, location, text }) => `${source}, ${location}\n${text}`),
    warningLines(warnings).join("\n"),
  );
