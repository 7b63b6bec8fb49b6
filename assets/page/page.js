// Lets a reader choose a sentence. Without this script, each citation links to its card further down the page.
const root = document.documentElement;
const byId = (id) => document.getElementById(id);

/** One for each card: a table's row has a span in each cell, and its first stands for it. */
const firsts = new Map();
for (const span of document.querySelectorAll(".sentence")) {
  if (!firsts.has(span.dataset.card)) firsts.set(span.dataset.card, span);
}
const sentences = [...firsts.values()];
const prose = sentences.filter((sentence) => !sentence.closest("[class^=level-]"));
let chosen = -1;
/** The text is one stop for the Tab key, and this is where it lands. */
let stop = sentences[0];
let size = { width: innerWidth, height: innerHeight };

function close() {
  sentences[chosen]?.setAttribute("aria-expanded", "false");
  for (const each of document.querySelectorAll(".chosen")) each.classList.remove("chosen");
  byId("shown").replaceChildren();
  root.classList.remove("open");
  chosen = -1;
}

function choose(at, { focus = true } = {}) {
  const sentence = sentences[at];
  if (!sentence) return;
  close();
  chosen = at;
  const { card } = sentence.dataset;
  for (const each of document.querySelectorAll(`[data-card="${card}"]`)) each.classList.add("chosen");
  sentence.setAttribute("aria-expanded", "true");
  stop.tabIndex = -1;
  stop = sentence;
  stop.tabIndex = 0;

  root.classList.add("open");
  const shown = byId("shown");
  shown.replaceChildren(...byId(card).cloneNode(true).children);
  byId("position").textContent = prose.includes(sentence)
    ? `${byId("position").dataset.noun} ${prose.indexOf(sentence) + 1} of ${prose.length}`
    : "Heading";
  byId("previous").setAttribute("aria-disabled", at === 0);
  byId("next").setAttribute("aria-disabled", at === sentences.length - 1);
  if (focus) sentence.focus({ preventScroll: true });
  revealChosen();
  fitPanel();

  // The verdict and the file's name stay in view, so a long passage scrolls by itself to the words that matter.
  shown.scrollTop = 0;
  for (const passage of shown.querySelectorAll(".excerpt blockquote")) {
    const mark = passage.querySelector("mark")?.getBoundingClientRect();
    const frame = passage.getBoundingClientRect();
    if (mark && mark.bottom > Math.min(frame.bottom, shown.getBoundingClientRect().bottom))
      passage.scrollTop = mark.top - frame.top - 24;
  }
}

function revealChosen() {
  const sentence = sentences[chosen];
  if (!sentence) return;
  root.style.setProperty("--chosen", `${sentence.getBoundingClientRect().height}px`);
  sentence.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** A phone's address bar changes the height a little as the reader scrolls, and that must not pull them back. */
function onResize() {
  if (innerWidth !== size.width || innerHeight < size.height * 0.8) requestAnimationFrame(revealChosen);
  size = { width: innerWidth, height: innerHeight };
}

/** Until the page has scrolled past its head, the column starts lower, and has that much less room. */
function fitPanel() {
  const margin = document.querySelector(".margin");
  margin.style.setProperty("--top", `${Math.max(margin.getBoundingClientRect().top, 0)}px`);
}

function chooseNextFailed() {
  const failed = sentences.flatMap((sentence, at) => (sentence.classList.contains("failed") ? at : []));
  choose(failed.find((at) => at > chosen) ?? failed[0], { focus: false });
}

function dismiss() {
  close();
  stop.focus({ preventScroll: true });
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key === "Escape" && chosen >= 0) return dismiss();
  const isOnButton = event.target.matches(".margin button");
  const at = isOnButton ? chosen : sentences.indexOf(event.target);
  if (at < 0) return;
  const ahead = getComputedStyle(event.target).direction === "rtl" ? -1 : 1;
  const moves = { ArrowDown: at + 1, ArrowUp: at - 1, ArrowRight: at + ahead, ArrowLeft: at - ahead };
  const target = { ...moves, Home: 0, End: sentences.length - 1 }[event.key];
  if (target !== undefined) choose(target);
  else if (isOnButton || (event.key !== "Enter" && event.key !== " ")) return;
  else if (at === chosen) close();
  else choose(at);
  event.preventDefault();
}

/** The space between two lines belongs to no sentence, so a click there goes to the words just above or below. */
function nearClick({ target, clientX, clientY }) {
  if (!target.closest("article") || target.closest("[data-card], a")) return target;
  const near = [-4, 4, -9, 9].map((step) => document.elementFromPoint(clientX, clientY + step)?.closest(".sentence"));
  return near.find(Boolean) ?? target;
}

function onClick(event) {
  const target = nearClick(event);
  const card = target.closest("[data-card]")?.dataset.card;
  // Dragging over words to copy them is not a choice.
  if (!card || (target.closest(".sentence") && !getSelection().isCollapsed)) return;
  const at = sentences.indexOf(firsts.get(card));
  if (at === chosen) close();
  else choose(at);
}

if (stop) {
  root.classList.add("live");
  for (const link of document.querySelectorAll(".sentence a")) link.removeAttribute("href");
  for (const sentence of sentences) {
    sentence.setAttribute("role", "button");
    sentence.setAttribute("aria-expanded", "false");
    sentence.setAttribute("aria-controls", "panel");
    sentence.tabIndex = sentence === stop ? 0 : -1;
  }
  stop.setAttribute("aria-describedby", "hint");
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  byId("previous").addEventListener("click", () => choose(chosen - 1, { focus: false }));
  byId("next").addEventListener("click", () => choose(chosen + 1, { focus: false }));
  byId("next-failed")?.addEventListener("click", chooseNextFailed);
  for (const type of ["scroll", "resize"]) addEventListener(type, fitPanel);
  addEventListener("resize", onResize);
  fitPanel();
  byId("close").addEventListener("click", dismiss);
}
