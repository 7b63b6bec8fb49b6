import { settingOf } from "../../sources/readers/docx/styles.ts";
import { prefixed } from "../../sources/readers/xml.ts";
import type { OfficePackage } from "../package.ts";
import { ensurePart } from "../template/notes.ts";
import { addDefinition, addList, definitionOf } from "../template/numbering.ts";
import { paragraphText, relatedXml } from "../template/paragraphs.ts";
import { AUTHOR, Comments } from "../word/comments.ts";
import { setWordAttribute, wordElement } from "../word/elements.ts";
import { asRuns, topLevel } from "../word/tracked/fields.ts";
import { Revisions } from "../word/tracked/revisions.ts";
import type { XmlElement } from "../xml.ts";
import { isAnchor, repeatedBookmark } from "./tokens.ts";

/** Gives the comment on a changed paragraph or cell, if it has one. A text is empty where it was added or removed. */
export type Explain = (before: string, after: string) => string | undefined;

type KeptNotes = ReadonlyMap<string, string>;

/** Both files name their notes' bookmarks alike. */
const renamed = (bookmark: string): string => `${bookmark}Before`;

const paragraphsIn = (block: XmlElement): XmlElement[] => (block.name === "p" ? [block] : block.findAll("p"));
const contentOf = ({ children }: XmlElement): XmlElement[] =>
  children.filter((child) => child.name !== "pPr" && !isAnchor(child));

/** A simple field can't be tracked as it is. */
const runsOf = (element: XmlElement): XmlElement[] =>
  element.name === "r" ? [element] : asRuns({ runs: element.findAll("r"), first: element, last: element }).runs;

/** Marks what the later file has as inserted, and what was moved into it from the earlier as deleted. */
export class Marker {
  readonly #comments: Comments;
  readonly #revisions: Revisions;
  readonly #copiedLists = new Map<string, string>();

  constructor(
    private readonly earlier: OfficePackage,
    private readonly later: OfficePackage,
    private readonly explain: Explain,
  ) {
    this.#comments = new Comments(later);
    this.#revisions = new Revisions(this.#comments, undefined);
  }

  /** Gives the runs that it marked. */
  addInline(element: XmlElement): XmlElement[] {
    const runs = runsOf(element);
    for (const run of runs) {
      const insertion = wordElement(run, "ins", { id: this.#comments.nextId(), author: AUTHOR });
      run.before(insertion);
      insertion.append(run.remove());
      for (const inner of this.#runsOfNote(run)) this.addInline(inner);
    }
    return runs;
  }

  /** `bookmark` is the one that a note's mark had, or repeats. */
  dropInline(element: XmlElement, bookmark: string | undefined, keptNotes: KeptNotes): XmlElement[] {
    // LibreOffice keeps a deleted chart when the change is accepted, which would hand on the old figures.
    if (element.findAll("chart").length > 0) {
      element.remove();
      return [];
    }
    if (bookmark && element.name === "r") {
      const id = this.#comments.nextId();
      element.before(wordElement(element, "bookmarkStart", { id, name: renamed(bookmark) }));
      element.after(wordElement(element, "bookmarkEnd", { id }));
    } else if (bookmark) {
      const target = keptNotes.get(bookmark) ?? renamed(bookmark);
      setWordAttribute(element, "instr", prefixed(element, "instr").replace(bookmark, target));
    }
    const runs = runsOf(element);
    for (const run of runs.flatMap((each) => [each, ...this.#runsOfNote(each)])) this.#revisions.deleteRun(run);
    return runs;
  }

  addBlock(block: XmlElement, previous: XmlElement | undefined): void {
    // Word would join two tables that touch.
    if (block.name === "tbl" && previous?.name === "tbl") {
      const gap = block.create("p");
      block.before(gap);
      this.#revisions.markBlock(gap, "del");
    }
    for (const paragraph of paragraphsIn(block)) {
      this.joinAndExplain(
        paragraph,
        "",
        contentOf(paragraph).flatMap((element) => this.addInline(element)),
      );
    }
    this.#markEnds(block, "ins");
  }

  dropBlock(block: XmlElement, keptNotes: KeptNotes): void {
    for (const paragraph of paragraphsIn(block)) {
      const text = paragraphText(paragraph);
      const runs: XmlElement[] = [];
      let opened: string | undefined;
      for (const child of [...paragraph.children].filter(({ name }) => name !== "pPr")) {
        if (child.name === "bookmarkStart") opened = prefixed(child, "name");
        const bookmark = child.child("footnoteReference") ? opened : repeatedBookmark(child);
        if (isAnchor(child)) child.remove();
        else runs.push(...this.dropInline(child, bookmark, keptNotes));
      }
      this.#copyList(paragraph);
      this.joinAndExplain(paragraph, text, runs);
    }
    this.#markEnds(block, "del");
  }

  /** Makes one change of the words that follow each other, so that one click accepts them, and comments on the whole. */
  joinAndExplain(paragraph: XmlElement, before: string, changed: readonly XmlElement[]): void {
    let previous: XmlElement | undefined;
    for (const child of [...paragraph.children]) {
      if (previous?.name === child.name && ["ins", "del"].includes(child.name))
        previous.append(...child.remove().children);
      else previous = child;
    }
    const first = changed[0];
    const last = changed.at(-1);
    const comment = this.explain(before, paragraphText(paragraph));
    // Word allows no comment in a page's header or footer.
    if (first && last && comment && paragraph.ancestors("body").length > 0)
      this.#comments.add(topLevel(first), topLevel(last), comment);
  }

  #markEnds(block: XmlElement, name: "ins" | "del"): void {
    for (const each of [block, ...block.descendants()]) {
      if (each.name === "p" || each.name === "tr") this.#revisions.markBlock(each, name);
    }
  }

  #runsOfNote(run: XmlElement): XmlElement[] {
    const mark = run.child("footnoteReference");
    const notes = mark ? (relatedXml(this.later, "footnotes")?.children ?? []) : [];
    return notes.find((note) => mark && prefixed(note, "id") === prefixed(mark, "id"))?.findAll("r") ?? [];
  }

  /** Each file numbers its lists for itself, so a removed item brings its own along. */
  #copyList(paragraph: XmlElement): void {
    const properties = paragraph.child("pPr")?.child("numPr");
    const reference = properties?.child("numId");
    const list = settingOf(properties, "numId");
    const definition = definitionOf(relatedXml(this.earlier, "numbering"), list);
    if (!reference || !definition) return;
    const numbering = this.later.xml(ensurePart(this.later, "numbering"));
    const start = settingOf(definition.child("lvl"), "start") || "1";
    const copy = this.#copiedLists.get(list) ?? addList(numbering, addDefinition(numbering, definition), 0, start);
    this.#copiedLists.set(list, copy);
    setWordAttribute(reference, "val", copy);
  }
}
