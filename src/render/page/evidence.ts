import type { Calculation, Evidence } from "../../result.ts";
import { shortName, withoutFolders } from "../../sources/names.ts";
import { isWholeSource, WHY_NO_QUOTATION } from "../absence.ts";
import type { PublishedSentence } from "../article.ts";
import { changedWords } from "../changes.ts";
import type { References } from "../references.ts";
import { linkTo } from "../references.ts";
import { JUDGES } from "../words.ts";
import { outcomeBadge } from "./badges.ts";
import { type Content, type Html, html } from "./html.ts";

export function sourceName(source: string, name = shortName(source)): Html {
  const link = linkTo(source);
  return link ? html`<a href="${link}" rel="noreferrer">${source}</a>` : html`<bdi>${name}</bdi>`;
}

/** Where a quotation stands in its passage. One that brought a sentence from the passage before starts outside it. */
function placeOf(quote: string, passage: string): { start: number; end: number } | undefined {
  // Of the same length, so that a position in one is a position in the other.
  const flatQuote = quote.replace(/\s/g, " ");
  const flat = passage.replace(/\s/g, " ");
  const start = flat.indexOf(flatQuote);
  if (start >= 0) return { start, end: start + quote.length };
  const overlap = [...flatQuote.matchAll(/ /g)]
    .map(({ index }) => flatQuote.slice(index + 1))
    .find((end) => end && flat.startsWith(end));
  return overlap ? { start: overlap.length - quote.length, end: overlap.length } : undefined;
}

const figureOf = (evidence: Evidence, places: string, words: Content, name?: string): Html =>
  html`<figure class="excerpt">
    <figcaption><span><cite>${sourceName(evidence.source, name)}</cite> <bdi class="place">${places}</bdi></span></figcaption>
    ${!isWholeSource(evidence) && html`<blockquote dir="auto">${words}</blockquote>`}
  </figure>`;

export const excerpt = (evidence: Evidence): Html =>
  figureOf(evidence, evidence.location, html`<mark>${evidence.quote}</mark>`);

/** A passage, once, with each of its quotations marked. */
function passageWith(quotes: readonly string[], passage: string): Content {
  const placed = quotes.map((quote) => ({ quote, ...placeOf(quote, passage) }));
  const around = (words: string): Content => words && html`<span class="around">${words}</span>`;
  let done = -Infinity;
  const marked = placed
    .sort((a, b) => (a.start ?? -Infinity) - (b.start ?? -Infinity) || 0)
    .map(({ quote, start, end }): Content => {
      if (start === undefined || end === undefined) return html`<mark>${quote}</mark> `;
      const before = passage.slice(Math.max(done, 0), Math.max(start, 0));
      const words = quote.slice(Math.max(done - start, 0));
      done = Math.max(done, end);
      return [around(before), words && html`<mark>${words}</mark>`];
    });
  return [marked, done >= 0 && around(passage.slice(done))];
}

function passagesOf({ evidence, passages }: PublishedSentence, references: References): Content {
  const keys = evidence.map(({ source }, at) => JSON.stringify([source, passages[at] || at]));
  return evidence.map((first, at) => {
    if (keys.indexOf(keys[at] ?? "") < at) return null;
    const own = evidence.filter((_, other) => keys[other] === keys[at]);
    const places = [...new Set(own.map(({ location }) => location))].join("; ");
    const quotes = own.map(({ quote }) => quote);
    return figureOf(first, places, passageWith(quotes, passages[at] ?? ""), references.nameOf(first.source));
  });
}

export const rewording = (before: string, after: string): Content =>
  changedWords(before, after).map(({ value, added, removed }) =>
    added ? html`<ins>${value}</ins>` : removed ? html`<del>${value}</del>` : value,
  );

const aside = (name: string, content: Content): Html =>
  html`<div class="aside"><p class="eyebrow">${name}</p><p dir="auto">${content}</p></div>`;

/** A calculation, and under it each operand with its place. The passages follow in the card, with the words marked. */
const workingOf = ({ working, operands }: Calculation, references: References): Html =>
  html`<div class="aside"><p class="eyebrow">Worked out by code</p><p class="working" dir="ltr">${working.replaceAll("`", "")}</p>
    <ul class="operands">${operands.map(
      ({ text, source, location }) =>
        html`<li><b>${text}</b> <cite>${sourceName(source, references.nameOf(source))}</cite> <bdi class="place">${location}</bdi></li>`,
    )}</ul></div>`;

/** All there is to know of one sentence. The script copies it into the panel, and on paper it is an endnote. */
export function card(sentence: PublishedSentence, id: string, references: References, language: string): Html {
  const { text, verdict, reason, by, evidence, original, finding, edited, calculation } = sentence;
  return html`<li class="card ${verdict}" id="${id}">
    <p class="claim" dir="auto" lang="${language}">${text}</p>
    <div class="ruling">
      <p>${outcomeBadge(sentence)}${finding && html` <span class="place">${finding.location}</span>`}</p>
      <p class="reason" dir="auto">${sentence.answer ? withoutFolders(reason) : reason}</p>
      ${evidence.some(isWholeSource) && html`<p class="judge">${WHY_NO_QUOTATION}</p>`}
      ${edited && html`<p class="judge">A person's own edit</p>`}
      ${by && html`<p class="judge">${JUDGES[by]}</p>`}
    </div>
    ${finding?.before !== undefined && aside("Fixed", rewording(finding.before, text))}
    ${original !== undefined && aside("Original sentence", original)}
    ${calculation && workingOf(calculation, references)}
    ${verdict === "unsupported" && evidence.length > 0 && html`<p class="judge">It was held against this, which was not enough.</p>`}
    ${passagesOf(sentence, references)}
  </li>`;
}
