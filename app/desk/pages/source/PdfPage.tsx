import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, Problem, Waiting } from "../parts.tsx";
import { messageOf } from "../server.ts";
import { drawPage, openPdf } from "./pdf.ts";
import { reveal } from "./reveal.ts";

const ZOOM = 1.8;

interface Props {
  document: string;
  cited: number;
  quotes: string[];
  children: ReactNode;
}

export function PdfPage({ document, cited, quotes, children }: Props): ReactNode {
  const [page, setPage] = useState(cited);
  const [isLarge, setLarge] = useState(false);
  const [drawn, setDrawn] = useState<{ pages: number; isMarked: boolean }>();
  const [error, setError] = useState("");
  const frame = useRef<HTMLElement>(null);
  const words = page === cited ? quotes.join("\0") : "";

  useEffect(() => {
    let isWanted = true;
    async function draw(into: HTMLElement): Promise<void> {
      const pdf = await openPdf(document);
      const sheet = await drawPage(pdf, page, into.clientWidth * (isLarge ? ZOOM : 1), words.split("\0"));
      if (!isWanted) return;
      into.replaceChildren(sheet);
      into.scrollTop = 0;
      const mark = sheet.querySelector("mark[data-first]") ?? sheet.querySelector("mark");
      reveal(into, mark);
      setDrawn({ pages: pdf.numPages, isMarked: mark !== null || words === "" });
    }
    if (frame.current)
      draw(frame.current).catch((error) => isWanted && setError(`The page can't be drawn: ${messageOf(error)}`));
    return () => {
      isWanted = false;
    };
  }, [document, page, isLarge, words]);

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
