import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, Problem, Waiting } from "../parts.tsx";
import { messageOf } from "../server.ts";
import type { Printed } from "./marks.ts";
import { drawPage, openPdf } from "./pdf.ts";
import { keepCitedInSight } from "./reveal.ts";

const ZOOM = 1.8;
/** In pixels. A page of accounts can be read at this width, however narrow the screen is. */
const READABLE_WIDTH = 900;

interface Props {
  document: string;
  cited: number;
  /** Those of the cited page. */
  quotations: Printed[];
  children: ReactNode;
}

export function PdfPage({ document, cited, quotations, children }: Props): ReactNode {
  const [page, setPage] = useState(cited);
  const [isLarge, setLarge] = useState(false);
  const [drawn, setDrawn] = useState<{ pages: number; isMarked: boolean }>();
  const [error, setError] = useState("");
  const frame = useRef<HTMLElement>(null);
  // As text, so that the page is drawn again only when what it marks has changed.
  const marked = JSON.stringify(page === cited ? quotations : []);

  useEffect(() => {
    let isWanted = true;
    let letGo: (() => void) | undefined;
    async function draw(into: HTMLElement): Promise<void> {
      const pdf = await openPdf(document);
      const wanted: Printed[] = JSON.parse(marked);
      const width = isLarge ? Math.max(into.clientWidth * ZOOM, READABLE_WIDTH) : into.clientWidth;
      const sheet = await drawPage(pdf, page, width, wanted);
      if (!isWanted) return;
      into.replaceChildren(sheet);
      into.scrollTop = 0;
      letGo = keepCitedInSight(into);
      setDrawn({ pages: pdf.numPages, isMarked: wanted.length === 0 || sheet.querySelector("mark") !== null });
    }
    if (frame.current)
      draw(frame.current).catch((error) => isWanted && setError(`The page can't be drawn: ${messageOf(error)}`));
    return () => {
      isWanted = false;
      letGo?.();
    };
  }, [document, page, isLarge, marked]);

  return (
    <>
      <div className="line pager">
        <Button className="quiet" aria-label="Previous page" disabled={page <= 1} onClick={() => setPage(page - 1)}>
          ‹
        </Button>
        <span className="small">
          Page {page}
          {drawn && ` of ${drawn.pages}`}
        </span>
        <Button
          className="quiet"
          aria-label="Next page"
          disabled={!drawn || page >= drawn.pages}
          onClick={() => setPage(page + 1)}
        >
          ›
        </Button>
        <Button className="quiet" onClick={() => setLarge(!isLarge)}>
          {isLarge ? "Fit" : "Enlarge"}
        </Button>
        {children}
      </div>
      {!drawn && !error && <Waiting>Drawing the page…</Waiting>}
      {drawn?.isMarked === false && (
        <p className="small">The words can't be marked on this page. They are marked in its text.</p>
      )}
      <Problem>{error}</Problem>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it. */}
      <section className="source pdf" ref={frame} tabIndex={0} aria-label={`Page ${page} of the source`} />
    </>
  );
}
