import { fails } from "../../verify/verdicts.ts";
import type { PublishedSentence } from "../article.ts";
import type { Piece, Section, Span } from "../layout.ts";
import { type Content, type Html, html } from "./html.ts";
import { badge, verdictBadge } from "./wording.ts";

/** The id of each sentence's card. A sentence that was never checked has none, and can't be chosen. */
export type CardIds = ReadonlyMap<PublishedSentence, string>;

function span({ kind, text }: Span): Content {
  if (kind === "code") return html`<code>${text}</code>`;
  return kind === "label" ? html`<em class="label">${text}</em>` : text;
}

/** What a reader must see without choosing the sentence. In Copydesk's own text, the labels say it. */
function flag({ verdict, finding }: PublishedSentence): Content {
  if (finding?.before !== undefined) return badge("supported", { sign: "✓", name: "Fixed" });
  return (
    (fails({ verdict }) || (finding && verdict !== "supported" && verdict !== "no_claim")) && verdictBadge(verdict)
  );
}

/** Sets the sections as an article. `deeper` moves the headings below one that the page put above them. */
export function textOf(sections: readonly Section[], ids: CardIds, deeper = 0): Html[] {
  function piece({ sentence, spans, citations }: Piece): Content {
    const id = ids.get(sentence);
    if (!id) return spans.map(span);
    const marks = citations.length > 0 && html`<sup>&#8288;<a href="#${id}">${citations.join(", ")}</a></sup>`;
    const failed = sentence.finding?.failed ?? fails(sentence);
    return html`<span class="sentence ${sentence.verdict}${failed && " failed"}" data-card="${id}"><span class="words">${spans.map(span)}</span>${marks}${flag(sentence)}</span>`;
  }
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
        const items = section.items.map((item) => html`<li>${prose(item)}</li>`);
        return section.ordered ? html`<ol dir="auto">${items}</ol>` : html`<ul dir="auto">${items}</ul>`;
      }
      case "table": {
        const [header = [], ...rows] = section.rows;
        return html`<div class="wide" dir="auto"><table>
          <thead><tr>${header.map((cell) => html`<th scope="col">${piece(cell)}</th>`)}</tr></thead>
          <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${piece(cell)}</td>`)}</tr>`)}</tbody>
        </table></div>`;
      }
      default:
        return html`<figure class="code">
          ${section.caption && html`<figcaption dir="auto">${piece(section.caption)}</figcaption>`}
          <pre dir="ltr"><code>${section.code}</code></pre>
        </figure>`;
    }
  });
}
