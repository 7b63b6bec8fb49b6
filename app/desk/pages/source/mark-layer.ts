import { type MarkedWord, type Piece, type Printed, wordsToMark } from "./marks.ts";

/** Neighbouring words of one piece that are marked alike. */
interface Stretch extends MarkedWord {
  isFirst: boolean;
  /** It stands in a row whose figure is marked, and only leads the eye there. */
  isFaint: boolean;
}

function stretchesFor(pieces: readonly Piece[], quotation: Printed): Stretch[] {
  const words = wordsToMark(pieces, quotation);
  const singlesOut = quotation.isRow && words.some(({ isFigure }) => isFigure);
  const stretches: Stretch[] = [];
  for (const word of words) {
    const open = stretches.at(-1);
    if (open?.piece === word.piece && open.isFigure === word.isFigure) open.end = word.end;
    else stretches.push({ ...word, isFirst: quotation.isFirst, isFaint: singlesOut && !word.isFigure });
  }
  return stretches;
}

function elementWith(tag: "b" | "mark" | "u", content: string | Node): HTMLElement {
  const element = document.createElement(tag);
  element.append(content);
  return element;
}

/** The piece's text, with its stretches marked. Those of one sentence share a mark. */
function markedText(text: string, stretches: readonly Stretch[]): (string | HTMLElement)[] {
  const nodes: (string | HTMLElement)[] = [];
  let done = 0;
  let open: HTMLElement | undefined;
  for (const { start, end, isFigure, isFaint, isFirst } of stretches) {
    if (start < done) continue;
    const between = text.slice(done, start);
    const words = isFigure ? elementWith("b", text.slice(start, end)) : text.slice(start, end);
    done = end;
    if (open && !isFaint && !/[\p{L}\p{N}]/u.test(between)) {
      open.append(between, words);
      open.toggleAttribute("data-first", isFirst || open.hasAttribute("data-first"));
      continue;
    }
    const element = elementWith(isFaint ? "u" : "mark", words);
    element.classList.toggle("rest-of-row", isFaint);
    element.toggleAttribute("data-first", isFirst);
    nodes.push(between, element);
    open = isFaint ? undefined : element;
  }
  return [...nodes, text.slice(done)];
}

/** Marks quotations in the layer of words that lies over a page. It has an element for each of the pieces. */
export function markIn(
  elements: readonly HTMLElement[],
  pieces: readonly Piece[],
  quotations: readonly Printed[],
): void {
  const stretches = quotations.flatMap((quotation) => stretchesFor(pieces, quotation));
  for (const piece of new Set(stretches.map((each) => each.piece))) {
    const own = stretches.filter((each) => each.piece === piece).sort((a, b) => a.start - b.start);
    elements[piece]?.replaceChildren(...markedText(pieces[piece]?.text ?? "", own));
  }
}
