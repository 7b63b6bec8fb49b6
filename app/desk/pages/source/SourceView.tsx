import { type ReactNode, useEffect, useState } from "react";
import type { Evidence } from "../../../../src/result.ts";
import type { Excerpt } from "../../api.ts";
import { Button, Problem, Waiting } from "../parts.tsx";
import { api, messageOf } from "../server.ts";
import { printedOn } from "./marks.ts";
import { PdfPage } from "./PdfPage.tsx";
import { quotationsIn } from "./quotations.ts";
import { SourceText } from "./SourceText.tsx";

const LONGEST_QUOTE = 300;

interface Props {
  /** Its key. */
  document: string;
  /** What to mark. It opens at the first. */
  cited: Pick<Evidence, "quote" | "span">[];
  /** The figures to single out in what is marked. By default, those of the claim. */
  figures?: string[];
  /** The words that rest on it. They tell between two columns that hold the same figure. */
  claim?: string;
}

/** A source at a place: a PDF's own page, or the text and rows of anything else. Give it a new `key` for a new place. */
export function SourceView({ document, cited, figures, claim = "" }: Props): ReactNode {
  const [excerpt, setExcerpt] = useState<Excerpt>();
  const [error, setError] = useState("");
  const [asText, setAsText] = useState(false);
  const [first] = cited;
  const place = first?.span
    ? `at=${first.span.start}`
    : `quote=${encodeURIComponent([...(first?.quote ?? "")].slice(0, LONGEST_QUOTE).join(""))}`;
  useEffect(
    () => void api<Excerpt>(`/documents/${document}?${place}`).then(setExcerpt, (error) => setError(messageOf(error))),
    [document, place],
  );
  if (!excerpt) return error ? <Problem>{error}</Problem> : <Waiting>Opening the source…</Waiting>;

  async function extend(shown: Excerpt, from: number): Promise<void> {
    const { parts } = await api<Excerpt>(`/documents/${document}?from=${from}`);
    const earlier = from < shown.from ? parts.slice(0, shown.from - from) : undefined;
    setExcerpt({
      ...shown,
      from: Math.min(from, shown.from),
      parts: earlier ? [...earlier, ...shown.parts] : [...shown.parts, ...parts],
    });
  }
  const more = (words: string, from: number): ReactNode => (
    <Button className="quiet" onClick={() => extend(excerpt, from).catch((error) => setError(messageOf(error)))}>
      {words}
    </Button>
  );
  const { from, parts, total, page, found } = excerpt;
  const spans = [...(found ? [found] : []), ...cited.flatMap(({ span }) => span ?? [])];
  const quotations = quotationsIn(parts, spans, { figures, text: claim });
  const toggle = page !== null && (
    <Button className="quiet" onClick={() => setAsText(!asText)}>
      {asText ? "Show the page" : "Show as text"}
    </Button>
  );

  if (page !== null && !asText)
    return (
      <PdfPage document={document} cited={page} quotations={printedOn(excerpt, quotations)}>
        {toggle}
      </PdfPage>
    );
  return (
    <>
      {toggle && <div className="line pager">{toggle}</div>}
      <SourceText
        parts={parts}
        quotations={quotations}
        above={from > 0 && more("Show what comes before", Math.max(0, from - 40))}
        below={from + parts.length < total && more("Show more", from + parts.length)}
      />
      <Problem>{error}</Problem>
    </>
  );
}
