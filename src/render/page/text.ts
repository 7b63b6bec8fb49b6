import { isItalic } from "../../document/emphasis.ts";
import { fails } from "../../verify/verdicts.ts";
import { isFailed, type PublishedSentence } from "../article.ts";
import type { Piece, Section, Span } from "../layout.ts";
import { isWideTable, spansIn } from "../layout.ts";
import { badge, verdictBadge } from "./badges.ts";
import type { DrawChart } from "./charts.ts";
import { type Content, type Html, html } from "./html.ts";

/** The id of each sentence's card. A sentence that was never checked has none, and can't be chosen. */
export type CardIds = ReadonlyMap<PublishedSentence, string>;

/** Among many columns, one with a cell of more characters gets more room. */
const LONG_CELL = 60;

function span({ kind, text, strong, italic }: Span): Content {
  if (kind === "label") return html`<em class="label">${text}</em>`;
  const words = kind === "code" ? html`<code>${text}</code>` : text;
  const sloped = isItalic({ strong, italic }) ? html`<em>${words}</em>` : words;
  return strong ? html`<strong>${sloped}</strong>` : sloped;
}

/** What a reader must see without choosing the sentence. In Copydesk's own text, the labels say it. */
function flag({ verdict, finding, answer }: PublishedSentence): Content {
  if (answer) return false;
  if (finding?.before !== undefined) return badge("supported", { sign: "✓", name: "Fixed" });
  return (
    (fails({ verdict }) || (finding && verdict !== "supported" && verdict !== "no_claim")) && verdictBadge(verdict)
  );
}

/** Sets the sections as an article. `deeper` moves the headings below one that the page put above them. */
export function textOf(sections: readonly Section[], ids: CardIds, draw: DrawChart, deeper = 0): Html[] {
  /** `last` is false for the earlier cells of a row that was checked whole. */
  function chosen(sentence: PublishedSentence, words: Content, citation: number | null, last = true): Content {
    const id = ids.get(sentence);
    if (!id) return words;
    const mark = citation !== null && html`<sup>&#8288;<a href="#${id}">${citation}</a></sup>`;
    const state = sentence.answer && ` state-${sentence.answer.state}`;
    return html`<span class="sentence ${sentence.verdict}${isFailed(sentence) && " failed"}${state}" data-card="${id}"><span class="words">${words}</span>${mark}${last && flag(sentence)}</span>`;
  }
  const piece = (each: Piece, last = true): Content =>
    chosen(each.sentence, spansIn(each).map(span), each.citation, last);
  const prose = (pieces: readonly Piece[]): Content => pieces.map((each, at) => [at > 0 && " ", piece(each)]);

  return sections.map((section) => {
    switch (section.kind) {
      case "heading": {
        const level = Math.min(section.level + deeper, 6);
        return html`<h${level} dir="auto" class="level-${section.level}">${prose(section.pieces)}</h${level}>`;
      }
      case "paragraph":
        return html`<p dir="auto">${prose(section.pieces)}</p>`;
      case "quotation":
        return html`<blockquote dir="auto"><p>${prose(section.pieces)}</p></blockquote>`;
      case "list": {
        const items = section.items.map(
          ({ pieces, inside }) => html`<li>${prose(pieces)}${textOf(inside, ids, draw, deeper)}</li>`,
        );
        return section.ordered
          ? html`<ol dir="auto" start="${section.start}">${items}</ol>`
          : html`<ul dir="auto">${items}</ul>`;
      }
      case "table": {
        const [header = [], ...rows] = section.rows;
        const isMany = isWideTable(section) || rows.some((row) => row.some(({ sentence }) => sentence.answer));
        const isLong = header.map(
          (_, column) => isMany && rows.some((row) => (row[column]?.sentence.text.length ?? 0) > LONG_CELL),
        );
        const flush = (column: number): Content =>
          section.figures[column] ? html` class="figure"` : isLong[column] && html` class="long"`;
        const cell = (each: Piece, at: number, row: Piece[]): Html =>
          html`<td${flush(at)}>${piece(each, row[at + 1]?.sentence !== each.sentence)}</td>`;
        return html`<div class="wide${isMany && " many"}" dir="auto"><table>
          <thead><tr>${header.map((each, at) => html`<th scope="col"${flush(at)}>${piece(each)}</th>`)}</tr></thead>
          <tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody>
        </table></div>`;
      }
      case "chart":
        return html`<figure class="chart">
          ${section.pieces.length > 0 && html`<figcaption dir="auto">${prose(section.pieces)}</figcaption>`}
          <div class="chart-picture">${{ markup: draw(section.chart) }}</div>
        </figure>`;
      default:
        return html`<figure class="code">
          ${section.caption && html`<figcaption dir="auto">${piece(section.caption, false)}</figcaption>`}
          <pre dir="ltr">${chosen(section.sentence, html`<code>${section.sentence.text}</code>`, null)}</pre>
        </figure>`;
    }
  });
}
