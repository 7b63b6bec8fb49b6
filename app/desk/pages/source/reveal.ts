/** Scrolls a frame, and not the page around it, so that a mark stands near its top. */
export function reveal(frame: HTMLElement | null, mark: Element | null | undefined): void {
  if (!frame || !mark) return;
  const [outer, inner] = [frame.getBoundingClientRect(), mark.getBoundingClientRect()];
  frame.scrollTop += inner.top - outer.top - outer.height / 4;
  if (inner.right > outer.right) frame.scrollLeft += Math.min(inner.left - outer.left, inner.right - outer.right + 24);
}
