import type { VerdictName } from "../../result.ts";
import { STATE_LABELS } from "../../table-result.ts";
import type { PublishedSentence } from "../article.ts";
import { VERDICTS } from "../words.ts";
import { type Html, html } from "./html.ts";

export const badge = (tone: string, { sign, name }: { sign: string; name: string }): Html =>
  html`<span class="badge ${tone}" lang="en" dir="ltr"><span class="sign" aria-hidden="true">${sign}</span>${name}</span>`;

export const verdictBadge = (verdict: VerdictName): Html => badge(verdict, VERDICTS[verdict]);

/** For a cell that is unreadable, pending or failed, its state says more than its verdict. */
export function outcomeBadge({ verdict, answer }: Pick<PublishedSentence, "verdict" | "answer">): Html {
  if (answer?.state === "unreadable") return badge("state-unreadable", { sign: "?", name: STATE_LABELS.unreadable });
  if (answer?.state === "pending") return badge("state-pending", { sign: "…", name: STATE_LABELS.pending });
  if (answer?.state === "failed") return badge("state-failed", { sign: "✕", name: STATE_LABELS.failed });
  return verdictBadge(verdict);
}
