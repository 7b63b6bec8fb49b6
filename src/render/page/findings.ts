import type { Result } from "../../result.ts";
import { CheckResult, skippedIn } from "../../result.ts";
import { shortName, withoutFolders } from "../../sources/names.ts";
import { verdictBadge } from "./badges.ts";
import { excerpt, rewording } from "./evidence.ts";
import { type Html, html } from "./html.ts";

/** A section below the text. One with no entries is left out. */
export interface Part {
  id: string;
  name: string;
  about: string;
  entries: Html[];
  /** What the page's head calls it, where a reader should know of it before reading. */
  noun?: string;
}

/** What a run found that is not in its text. */
export function findingsOf(result: Result): Part[] {
  const { removed, gaps, conflicts, warnings, changes = [] } = result;
  const fixes = CheckResult.shape.fixes.safeParse("fixes" in result && result.fixes).data ?? [];
  return [
    {
      id: "warnings",
      name: "Warnings",
      noun: "warning",
      about: "What the run wants you to know.",
      entries: warnings.map(
        ({ code, message }) => html`<p dir="auto">${withoutFolders(message)}</p><p class="place">${code}</p>`,
      ),
    },
    {
      id: "changes",
      name: "What changed",
      noun: "change",
      about: "How this differs from the run that it was made from.",
      entries: changes.map(({ place, before, after, sources }) => {
        const where = [place, ...sources.map((source) => shortName(source))].filter(Boolean).join(" · ");
        return html`<p class="prose" dir="auto">${rewording(before ?? "", after ?? "")}</p><p class="place"><bdi>${where}</bdi></p>`;
      }),
    },
    {
      id: "fixes",
      name: "Fixes",
      noun: "fixed sentence",
      about: "Each was checked again after its change. The text above has them.",
      entries: fixes.map(
        ({ file, line, before, after }) =>
          html`<p class="prose" dir="auto">${rewording(before, after)}</p><p class="place"><bdi>${shortName(file)}</bdi>, line ${line}</p>`,
      ),
    },
    {
      id: "cut",
      name: "What was cut",
      noun: "cut",
      about: "These failed the check, and were taken out or replaced by a quotation.",
      entries: removed.map(
        ({ text, verdict, reason, evidence }) =>
          html`<p class="prose" dir="auto"><s>${text}</s></p>
            <p class="why">${verdictBadge(verdict)} <bdi>${reason}</bdi></p>
            ${evidence.map((each) => excerpt(each))}`,
      ),
    },
    {
      id: "skipped",
      name: "Skipped",
      noun: "skipped part",
      about: "These were not checked.",
      entries: skippedIn(result).map(
        ({ text, reason, location }) => html`<p dir="auto">${text}</p><p class="place">${reason}, ${location}</p>`,
      ),
    },
    {
      id: "gaps",
      name: "Gaps",
      noun: "gap",
      about: "Questions to which no answer was found in the sources.",
      entries: gaps.map(({ question }) => html`<p class="prose" dir="auto">${question}</p>`),
    },
    {
      id: "conflicts",
      name: "Conflicts",
      noun: "conflict",
      about: "Where the sources disagree.",
      entries: conflicts.map(
        ({ summary, evidence }) =>
          html`<p dir="auto">${withoutFolders(summary)}</p><div class="sides">${evidence.map((each) => excerpt(each))}</div>`,
      ),
    },
  ];
}
