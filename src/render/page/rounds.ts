import type { DraftHistory } from "../../document/history.ts";
import { countWords, shareIn, stemsOf } from "../../text/words.ts";
import { counted } from "../words.ts";
import { rewording } from "./evidence.ts";
import type { Part } from "./findings.ts";
import { type Content, type Html, html } from "./html.ts";

/** The share of an old sentence's words that a new one must keep to be shown as a rewording of it. */
const REWORDED = 0.5;

const note = (name: string, content: Content): Html =>
  html`<div class="note"><p class="eyebrow">${name}</p><div dir="auto">${content}</div></div>`;

function changes(diff: string): Html[] {
  const lines = diff.split(/\n(?=[+-] )/);
  const marked = (sign: string): string[] => lines.flatMap((line) => (line.startsWith(sign) ? line.slice(2) : []));
  const added = marked("+");
  const prose = (content: Content): Html => html`<p class="prose">${content}</p>`;
  const gone = marked("-").map((old) => {
    const at = added.findIndex((text) => shareIn(stemsOf(old), stemsOf(text)) >= REWORDED);
    const [heir] = at < 0 ? [] : added.splice(at, 1);
    if (heir === undefined) return note("Removed", prose(html`<del>${old}</del>`));
    return heir === old ? note("Moved", prose(old)) : note("Reworded", prose(rewording(old, heir)));
  });
  return [...gone, ...added.map((text) => note("Added", prose(html`<ins>${text}</ins>`)))];
}

function entry({ by, round, text, diff, review, failed, feedback }: DraftHistory, at: number): Html {
  const size = at === 0 ? counted(countWords(text), "word") : !diff && "no change";
  const reviewed =
    review &&
    html`<p>${review.approved ? "Approved" : "Not approved"}, ${review.score} out of 5.</p>
      ${review.issues.map(({ problem }) => html`<p>${problem}</p>`)}`;
  const written = round === 0 ? "First draft" : `Revision ${round}`;
  const names: Partial<Record<DraftHistory["by"], string>> = { writer: written, reviewer: "Cuts", person: "Edits" };
  return html`<h3>${names[by] ?? "Edit"} <span class="place">by ${by === "person" ? "a" : "the"} ${by}${size && ` · ${size}`}</span></h3>
    ${changes(diff)}
    ${failed.map((each) => note("Failed", html`<p class="prose">${each.text}</p><p class="place">${each.reason}</p>`))}
    ${reviewed && note("Review", reviewed)}
    ${feedback && note("Feedback", html`<p>${feedback}</p>`)}`;
}

/** The drafts, unless nothing happened to the first. */
export function roundsOf(drafts: readonly DraftHistory[]): Part {
  const eventful = drafts.some(({ diff, review, failed, feedback }) => diff || review || failed.length > 0 || feedback);
  const about = "What changed from draft to draft, and what the check and the review said.";
  return { id: "rounds", name: "Rounds", about, entries: eventful ? drafts.map(entry) : [] };
}
