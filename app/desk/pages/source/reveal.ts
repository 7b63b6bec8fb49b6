/** What a source opens at, best first: the figure in its first quotation, that quotation, or any other. */
const TARGETS = ["[data-first] b", "[data-first] mark", "[data-first]", "mark"];
/** In pixels. */
const MARGIN = 24;

/** Scrolls a frame, and not the page around it, so that what is cited stands near its top. */
function revealCited(frame: HTMLElement): void {
  const target = TARGETS.map((selector) => frame.querySelector(selector)).find(Boolean);
  if (!target) return;
  const outer = frame.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  const start = frame.querySelector("[data-first]")?.getBoundingClientRect() ?? inner;
  // A table's column names stay at the top of the frame.
  const covered = target.closest("table")?.tHead?.offsetHeight ?? 0;
  const toStart = start.top - outer.top - covered - (outer.height - covered) / 4;
  const toFigure = inner.bottom - outer.bottom + Math.min(MARGIN, outer.height / 4);
  frame.scrollTop += inner.top > start.top ? Math.max(toStart, toFigure) : toStart;
  if (inner.right > outer.right)
    frame.scrollLeft += Math.min(inner.left - outer.left, inner.right - outer.right + MARGIN);
}

/** Keeps what is cited in sight while the frame changes its size, until a person moves in it. Gives the way to stop. */
export function keepCitedInSight(frame: HTMLElement): () => void {
  const observer = new ResizeObserver(() => revealCited(frame));
  const stopper = new AbortController();
  function stop(): void {
    observer.disconnect();
    stopper.abort();
  }
  revealCited(frame);
  observer.observe(frame);
  for (const type of ["wheel", "pointerdown", "keydown"])
    frame.addEventListener(type, stop, { passive: true, signal: stopper.signal });
  return stop;
}
