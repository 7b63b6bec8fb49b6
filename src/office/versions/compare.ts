import { settingOf } from "../../sources/readers/docx/styles.ts";
import { likeliestPairs, lineUp } from "../../text/line-up.ts";
import { paragraphText, styleIdOf } from "../template/paragraphs.ts";
import type { XmlElement } from "../xml.ts";
import type { Marker } from "./marker.ts";
import { elementOf, picturesIn, type Token } from "./tokens.ts";

/** Two paragraphs that share less of their words are easier to read as one that went and one that came. */
const LEAST_LIKENESS = 0.25;
const BARELY = 0.01;

/** The blocks that an element holds: a table's rows, a row's cells, or paragraphs and tables. */
function blocksIn(element: XmlElement): XmlElement[] {
  const holder = element.child("sdtContent") ?? element;
  return holder.children.filter(({ name }) => ["p", "tbl", "tr", "tc", "sdt"].includes(name));
}

/** Only two blocks of one shape can be reworded into each other. A table that gains a column is replaced. */
function shapeOf(block: XmlElement): string {
  if (block.name === "tbl") return `tbl ${block.child("tblGrid")?.children.length}`;
  if (block.name === "tr") return `tr ${blocksIn(block).length}`;
  if (block.name !== "p") return block.name;
  const properties = block.child("pPr");
  return `p ${styleIdOf(block)} ${settingOf(properties?.child("numPr"), "ilvl")} ${Boolean(properties?.child("sectPr"))}`;
}

const textsIn = (block: XmlElement): string[] => (block.name === "p" ? [block] : block.findAll("p")).map(paragraphText);

/** Compares the text of an earlier file with a later one's, and tracks the differences in the later. */
export class Comparison {
  readonly #words = new Map<XmlElement, Set<string>>();
  /** The bookmarks of the notes that both files have at one place: the later's by the earlier's. */
  readonly #keptNotes = new Map<string, string>();

  constructor(
    private readonly marker: Marker,
    private readonly tokens: Record<"before" | "after", (paragraph: XmlElement) => Token[]>,
  ) {}

  compare(before: XmlElement, after: XmlElement): void {
    if (after.name === "p") this.#compareWords(before, after);
    else if (after.name === "tr") this.#compareCells(before, after);
    else this.#compareBlocks(before, after);
  }

  #compareCells(before: XmlElement, after: XmlElement): void {
    const cells = blocksIn(after);
    for (const [at, old] of blocksIn(before).entries()) if (cells[at]) this.compare(old, cells[at]);
  }

  #compareBlocks(before: XmlElement, after: XmlElement): void {
    const keyOf = (block: XmlElement): string => [shapeOf(block), ...textsIn(block), ...picturesIn(block)].join("\n");
    const [first] = blocksIn(after);
    let last: XmlElement | undefined;
    const pairs = lineUp(blocksIn(before), blocksIn(after), keyOf, (removed, added) =>
      likeliestPairs(removed, added, (a, b) => this.#likeness(a, b)),
    );
    for (const { old, now } of pairs) {
      if (old && now) this.compare(old, now);
      else if (now) this.marker.addBlock(now, last);
      else if (old) {
        if (last) last.after(old.remove());
        else first?.before(old.remove());
        this.marker.dropBlock(old, this.#keptNotes);
      }
      last = now ?? old;
    }
  }

  #likeness(a: XmlElement, b: XmlElement): number {
    if (shapeOf(a) !== shapeOf(b)) return 0;
    const old = this.#wordsIn(a);
    const now = this.#wordsIn(b);
    const share = [...old].filter((word) => now.has(word)).length / Math.max(old.size, now.size, 1);
    const isProse = a.name === "p" && a.parent?.name === "body";
    if (!isProse) return Math.max(share, BARELY);
    return share < LEAST_LIKENESS ? 0 : share;
  }

  #wordsIn(block: XmlElement): Set<string> {
    const words = this.#words.get(block) ?? new Set(textsIn(block).join(" ").match(/\S+/g));
    this.#words.set(block, words);
    return words;
  }

  /** A mark that repeats a note's number stays only if that note does. */
  #stays(old: Token, now: Token): boolean {
    if (old.bookmark === undefined || now.bookmark === undefined) return true;
    if (now.element.name === "r") this.#keptNotes.set(old.bookmark, now.bookmark);
    return this.#keptNotes.get(old.bookmark) === now.bookmark;
  }

  #compareWords(before: XmlElement, after: XmlElement): void {
    const pairs = lineUp(this.tokens.before(before), this.tokens.after(after), ({ key }) => key);
    const steps = pairs.map(({ old, now }) => ({ old, now, stays: Boolean(old && now && this.#stays(old, now)) }));
    if (steps.every(({ stays }) => stays)) return;
    const splitRuns = new Set<XmlElement>();
    const changed: XmlElement[] = [];
    let waiting: Token[] = [];
    const dropWaiting = (place: (element: XmlElement) => void): void => {
      for (const token of waiting) {
        const element = token.word === undefined ? token.element.remove() : elementOf(token);
        place(element);
        changed.push(...this.marker.dropInline(element, token.bookmark, this.#keptNotes));
      }
      waiting = [];
    };
    for (const { old, now, stays } of steps) {
      if (old && !stays) waiting.push(old);
      if (!now) continue;
      const element = elementOf(now);
      if (element !== now.element) {
        now.element.before(element);
        splitRuns.add(now.element);
      }
      // A note's bookmark must hold its own mark alone.
      const opening =
        now.bookmark && element.name === "r" ? after.children[after.children.indexOf(element) - 1] : element;
      dropWaiting((dropped) => opening?.before(dropped));
      if (!stays) changed.push(...this.marker.addInline(element));
    }
    dropWaiting((dropped) => after.append(dropped));
    for (const run of splitRuns) run.remove();
    this.marker.joinAndExplain(after, paragraphText(before), changed);
  }
}
