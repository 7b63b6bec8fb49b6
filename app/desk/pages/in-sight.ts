// Keeps the text clear of the bars and the sheet that lie over it. It measures what layout.css can't know, and moves
// the caret out from under them, since neither the browser nor the editor knows that they are there.

/** A window that shrinks to this share has met the keyboard. A phone's address bar takes less. */
const WITH_KEYBOARD = 0.8;
const CHOSEN = ".text .sentence.chosen";
let windowHeight = innerHeight;
let chosenHeight = 0;

type Extent = Pick<DOMRect, "top" | "bottom">;

function setLength(name: string, pixels: number): void {
  const { style } = document.documentElement;
  const length = `${Math.round(pixels)}px`;
  if (style.getPropertyValue(name) !== length) style.setProperty(name, length);
}

/** Where the lower edge of an element comes to rest when it sticks, counted from the edge that it sticks under. */
function stuckHeight(selector: string): number {
  const element = document.querySelector(selector);
  if (!element) return 0;
  const { position, top } = getComputedStyle(element);
  if (position !== "sticky") return 0;
  return element.getBoundingClientRect().height + Math.min(Number.parseFloat(top) || 0, 0);
}

function chosenExtent(): Extent | undefined {
  const boxes = Array.from(document.querySelectorAll(CHOSEN), (each) => each.getBoundingClientRect());
  if (boxes.length === 0) return undefined;
  return { top: Math.min(...boxes.map(({ top }) => top)), bottom: Math.max(...boxes.map(({ bottom }) => bottom)) };
}

function measureBars(): void {
  setLength("--bars", stuckHeight(".bar"));
  setLength("--formatting", stuckHeight(".formatting"));
}

/** Where the caret is, if it is in the text. An empty line has no box but its block's. */
function caretBox(): DOMRect | undefined {
  const { focusNode, focusOffset = 0 } = getSelection() ?? {};
  if (!focusNode || !document.activeElement?.matches(".text [contenteditable]")) return undefined;
  const caret = new Range();
  caret.setStart(focusNode, focusOffset);
  const [box] = caret.getClientRects();
  if (box || !(focusNode instanceof Element)) return box;
  const beside = focusNode.childNodes[focusOffset];
  return (beside instanceof Element ? beside : focusNode).getBoundingClientRect();
}

/** Scrolls as little as it takes. The text's scroll margins say how much of the window is covered. */
function uncover({ top, bottom }: Extent): void {
  const text = document.querySelector(".desk .text");
  if (!text) return;
  const { scrollMarginTop, scrollMarginBottom } = getComputedStyle(text);
  const roomAbove = top - Number.parseFloat(scrollMarginTop);
  const hiddenBelow = bottom - innerHeight + Number.parseFloat(scrollMarginBottom);
  scrollBy(0, Math.min(roomAbove, Math.max(hiddenBelow, 0)));
}

/** What a person has scrolled out of the window stays there. */
function uncoverIfInWindow(extent: Extent | undefined): void {
  if (extent && extent.bottom >= 0 && extent.top <= innerHeight) uncover(extent);
}

/** A sentence grows as it is typed in, and the sheet gives way to it. */
function followChosen(): void {
  const chosen = chosenExtent();
  const height = chosen ? Math.round(chosen.bottom - chosen.top) : 0;
  if (height === chosenHeight) return;
  chosenHeight = height;
  setLength("--chosen", height);
  if (!chosen) return;
  uncoverIfInWindow(chosen);
  uncoverIfInWindow(caretBox());
}

function onResize(): void {
  const share = innerHeight / windowHeight;
  windowHeight = innerHeight;
  measureBars();
  followChosen();
  if (document.activeElement?.matches("input, textarea")) return;
  for (const find of [chosenExtent, caretBox]) {
    const extent = find();
    if (extent && share < WITH_KEYBOARD) uncover(extent);
    else if (share > 1 / WITH_KEYBOARD) uncoverIfInWindow(extent);
  }
}

new ResizeObserver(measureBars).observe(document.body);
new MutationObserver(followChosen).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ["class"],
});
addEventListener("resize", onResize);
for (const type of ["keydown", "input", "paste"])
  addEventListener(type, () => requestAnimationFrame(() => uncoverIfInWindow(caretBox())));
