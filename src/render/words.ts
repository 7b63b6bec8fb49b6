import type { CheckedBy, Finding, Status, TextChange, VerdictName } from "../result.ts";
import { shortName } from "../sources/names.ts";

/** Each verdict has a sign and a name, so that none depends on its colour. */
export const VERDICTS: Record<VerdictName, { sign: string; name: string }> = {
  supported: { sign: "✓", name: "Supported" },
  contradicted: { sign: "✕", name: "Contradicted" },
  unsupported: { sign: "!", name: "Unsupported" },
  misleading: { sign: "!", name: "Misleading" },
  unchecked: { sign: "?", name: "Unchecked" },
  inference: { sign: "∴", name: "Analysis" },
  not_stated: { sign: "∅", name: "Absence confirmed" },
  no_claim: { sign: "–", name: "No claim" },
};

export const STATUSES: Record<Status, { sign: string; name: string }> = {
  approved: { sign: "✓", name: "Approved" },
  needs_review: { sign: "!", name: "Needs review" },
  unverified: { sign: "?", name: "Unverified" },
  insufficient_evidence: { sign: "–", name: "Not enough evidence" },
  paused: { sign: "‖", name: "Paused" },
  rejected: { sign: "✕", name: "Rejected" },
};

export const JUDGES: Record<CheckedBy, string> = {
  code: "Settled by code, with no model",
  rules: "Decided by the rules, in code",
  local: "Judged by the embedded model",
  model: "Judged by the chat model",
};

export const figure = (value: number): string => value.toLocaleString("en");

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

export function duration(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  const whole = Math.round(seconds);
  return whole < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** The sentences and cells that did not pass, whatever bar was set. A cell's text is followed by its row's. */
export const findingsToMend = (findings: readonly Finding[]): Finding[] =>
  findings
    .flatMap((row) => row.cells?.map((cell) => ({ ...cell, text: `${cell.text} (in the row ${row.text})` })) ?? row)
    .filter(({ failed, verdict }) => failed || verdict === "unsupported" || verdict === "misleading");

/** As in `changed (Sales): “4” → “5” (sales.xlsx)`. */
export function changeInWords({ place, before, after, sources }: TextChange): string {
  const kind = before === null ? "added" : "changed";
  const words = [before, after].flatMap((text) => (text === null ? [] : `“${text}”`)).join(" → ");
  const from = sources.length > 0 ? ` (${sources.map((source) => shortName(source)).join(", ")})` : "";
  return `${after === null ? "removed" : kind}${place && ` (${place})`}: ${words}${from}`;
}
