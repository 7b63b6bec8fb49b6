import { diffWords } from "diff";
import type { Calculation, Evidence } from "../../result.ts";
import type { PublishedSentence } from "../article.ts";
import type { References } from "../references.ts";
import { linkTo, shortName } from "../references.ts";
import { JUDGES } from "../words.ts";
import { verdictBadge } from "./badges.ts";
import { type Content, type Html, html } from "./html.ts";

export function sourceName(source: string, name = shortName(source)): Html {
  const link = linkTo(source);
  return link ? html`<a href="${link}" rel="noreferrer">${source}</a>` : html`<bdi>${name}</bdi>`;
}

/** The passage around a quotation. One that brought a sentence from the passage before starts outside its own. */
function surroundings(quote: string, passage: string): [before: string, after: string] {
  // Of the same length, so that a position in one is a position in the other.
  const [flatQuote, flat] = [quote.replace(/\s/g, " "), passage.replace(/\s/g, " ")];
  const start = flat.indexOf(flatQuote);
  if (start >= 0) return [passage.slice(0, start), passage.slice(start + quote.length)];
  const overlap = [...flatQuote.matchAll(/ /g)]
    .map(({ index }) => flatQuote.slice(index + 1))
    .find((end) => flat.startsWith(end));
  return ["", overlap ? passage.slice(overlap.length) : ""];
}

export function excerpt({ source, location, quote }: Evidence, passage = "", name?: string): Html {
  const [before, after] = surroundings(quote, passage);
  return html`<figure class="excerpt">
    <blockquote dir="auto"><span class="around">${before}</span><mark>${quote}</mark><span class="around">${after}</span></blockquote>
    <figcaption><span><cite>${sourceName(source, name)}</cite> <bdi class="place">${location}</bdi></span></figcaption>
  </figure>`;
}

/** One sentence turned into another, word by word. */
export const rewording = (before: string, after: string): Content =>
  diffWords(before, after).map(({ value, added, removed }) =>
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
  const { text, verdict, reason, by, evidence, passages, original, finding, edited, calculation } = sentence;
  return html`<li class="card ${verdict}" id="${id}">
    <p class="claim" dir="auto" lang="${language}">${text}</p>
    <div class="ruling">
      <p>${verdictBadge(verdict)}${finding && html` <span class="place">${finding.location}</span>`}</p>
      <p class="reason" dir="auto">${reason}</p>
      ${edited && html`<p class="judge">A person's own edit</p>`}
      ${by && html`<p class="judge">${JUDGES[by]}</p>`}
    </div>
    ${finding?.before !== undefined && aside("Fixed", rewording(finding.before, text))}
    ${original !== undefined && aside("Original sentence", original)}
    ${calculation && workingOf(calculation, references)}
    ${verdict === "unsupported" && evidence.length > 0 && html`<p class="judge">It was held against this, which was not enough.</p>`}
    ${evidence.map((each, at) => excerpt(each, passages[at], references.nameOf(each.source)))}
  </li>`;
}
