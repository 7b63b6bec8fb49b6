import { VerdictName } from "../../result.ts";
import { capitalised } from "../../text/lines.ts";
import { isWholeSource } from "../absence.ts";
import { isFailed, type PublishedSentence } from "../article.ts";
import { counted, figure, VERDICTS } from "../words.ts";
import { outcomeBadge } from "./badges.ts";
import { type Html, html } from "./html.ts";
import type { CardIds } from "./text.ts";

/** A tick for each sentence, in order: the whole text at a glance. It is a short cut for a mouse, and says nothing new. */
const map = (ids: CardIds): Html =>
  html`<div class="map" aria-hidden="true">${[...ids].map(
    ([{ verdict }, id]) => html`<i class="${verdict}" data-card="${id}" title="${VERDICTS[verdict].name}"></i>`,
  )}</div>`;

function tally(sentences: readonly PublishedSentence[]): Html[] {
  const groups = new Map<string, PublishedSentence[]>();
  for (const name of VerdictName.options) {
    for (const sentence of sentences.filter(({ verdict }) => verdict === name)) {
      const { markup } = outcomeBadge(sentence);
      const group = groups.get(markup) ?? [];
      group.push(sentence);
      groups.set(markup, group);
    }
  }
  return [...groups].map(([markup, own]) => {
    const { length: quoted } = own.filter((sentence) => sentence.quoted);
    const detail = quoted > 0 && html` <span class="place">${quoted} word for word</span>`;
    return html`<div><dt>${{ markup }}${detail}</dt><dd>${figure(own.length)}</dd></div>`;
  });
}

/** The column beside the text: the count of each verdict, until a sentence is chosen. */
export function panelOf(ids: CardIds, headings: ReadonlySet<PublishedSentence>): Html {
  const sentences = [...ids.keys()].filter((each) => !headings.has(each));
  const { length: failed } = [...ids.keys()].filter(isFailed);
  // An absence may cite all the sources as one.
  const quotations = sentences.flatMap(({ evidence }) => evidence).filter((each) => !isWholeSource(each));
  const sources = new Set(quotations.map(({ source }) => source));
  const noun = sentences.some(({ answer }) => answer) ? "cell" : "sentence";
  return html`<aside class="margin" aria-label="Evidence">
    <div class="overview">
      <p class="eyebrow">${counted(sentences.length, noun)}${sources.size > 0 && ` · ${counted(sources.size, "source")}`}</p>
      ${map(ids)}
      <dl class="tally">${tally(sentences)}</dl>
      <p class="hint" id="hint">Choose a ${noun} to see what it rests on. <span class="keys">Arrow keys move between ${noun}s, and Esc closes.</span></p>
    </div>
    <div class="sheet">
    ${failed > 0 && html`<button type="button" class="next-failed" id="next-failed">Next failed (${failed})</button>`}
    <div class="panel" id="panel">
      <div class="controls">
        <p class="eyebrow" id="position" data-noun="${capitalised(noun)}"></p>
        <button type="button" id="previous" aria-label="Previous ${noun}">←</button>
        <button type="button" id="next" aria-label="Next ${noun}">→</button>
        <button type="button" id="close" aria-label="Close the evidence">✕</button>
      </div>
      <div class="shown" id="shown" aria-live="polite"></div>
    </div>
    </div>
  </aside>`;
}
