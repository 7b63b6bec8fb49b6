// A PDF doesn't take a template's look, but its fields stand where they do in Word, and the open ones are highlighted.

import { fieldsIn, MARGIN_LABELS } from "../../document/template/parts.ts";
import { type Article, isFailed, type PublishedSentence } from "../article.ts";
import type { Piece, Span } from "../layout.ts";

/** A `field` is one that is left open. */
export type PdfSpan = Omit<Span, "kind"> & { kind: Span["kind"] | "field" };

interface WithMargins {
  body: Article;
  /** Each field, without its label. */
  header: PublishedSentence[];
  footer: PublishedSentence[];
}

/** A field that failed the check stays in the body, where it has room for its note. */
export function withMarginsApart(article: Article): WithMargins {
  const apart: WithMargins = { body: [], header: [], footer: [] };
  for (const block of article) {
    const [first] = block.sentences;
    const text = block.sentences.map((sentence) => sentence.text).join(" ");
    const margin = (["header", "footer"] as const).find((each) => text.startsWith(MARGIN_LABELS[each]));
    if (first && margin && block.place && block.kind === "paragraph" && !block.sentences.some(isFailed))
      apart[margin].push({ ...first, text: text.slice(MARGIN_LABELS[margin].length) });
    else apart.body.push(block);
  }
  return apart;
}

/** One line of fields, each once: a template may have several headers. As in Word, they get no footnotes. */
export function marginPieces(fields: readonly PublishedSentence[]): Piece[] {
  return [...new Map(fields.map((field) => [field.text, field])).values()].map((sentence, at) => ({
    sentence,
    before: at > 0 ? [{ kind: "text", text: "· " }] : [],
    own: [{ kind: "text", text: sentence.text }],
    after: [],
    citation: null,
  }));
}

/** Words in brackets that a source has too are no field. */
export function withOpenFieldsMarked(spans: readonly Span[], { evidence }: PublishedSentence): PdfSpan[] {
  return spans.flatMap((span): PdfSpan[] => {
    if (span.kind !== "text") return [span];
    const pieces: PdfSpan[] = [];
    let done = 0;
    for (const { 0: field, index } of fieldsIn(span.text)) {
      if (evidence.some(({ quote }) => quote.includes(field))) continue;
      pieces.push({ ...span, text: span.text.slice(done, index) }, { ...span, kind: "field", text: field });
      done = index + field.length;
    }
    return [...pieces, { ...span, text: span.text.slice(done) }];
  });
}
