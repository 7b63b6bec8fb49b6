import type { NoteMark } from "../../document.ts";
import { fieldText, isDrawnField } from "../formulas/fields.ts";
import { plainText } from "../plain.ts";
import { prefixed, type Tag } from "../xml.ts";

/** Holds a mark's place while a paragraph's text is put together. XML can't contain it. */
const MARK = "\0";
/** The code of a field that repeats the number of the note in a bookmark. */
const REPEATS_A_NOTE = /^\s*(?:NOTEREF|FTNREF)\s+"?([^\s"]+)/i;

/** What marks point at, until the notes have been read: a note's id, or a bookmark around its first mark. */
export const noteKey = (kind: string, id: string): string => `${kind} #${id}`;

/** Follows the footnote marks and the fields of one paragraph, in the order of its elements. */
export class NoteMarks {
  readonly #bookmarks: Map<string, string>;
  readonly #openBookmarks = new Map<string, string>();
  readonly #fields: { code: string; isMarked?: boolean }[] = [];
  readonly #notes: string[] = [];
  #followsSpace = false;

  /** `bookmarks` is given the note that each bookmark stands around. */
  constructor(bookmarks: Map<string, string>) {
    this.#bookmarks = bookmarks;
  }

  /** Gives what stands for an element in the text. `read` gives the element's own text. */
  around(tag: Tag, read: () => string): string {
    const { name } = tag;
    if (name === "footnoteReference" || name === "endnoteReference") return this.#firstMark(tag);
    const step = name === "fldChar" ? prefixed(tag, "fldCharType") : undefined;
    const field = this.#fields.at(-1);
    if (name === "bookmarkStart") this.#openBookmarks.set(prefixed(tag, "id"), prefixed(tag, "name"));
    else if (name === "bookmarkEnd") this.#openBookmarks.delete(prefixed(tag, "id"));
    else if (name === "instrText" && field) field.code += tag.text;
    else if (name === "fldSimple" || step === "begin") this.#fields.push({ code: prefixed(tag, "instr") });
    const text = read();
    const ended = name === "fldSimple" || step === "end" ? this.#fields.pop() : undefined;
    return (ended && fieldText(ended.code)) ?? text;
  }

  /** Gives a run's words, or a mark if they repeat a note's number. In "see note 3", that number is a word. */
  words(text: string, isRaised: boolean): string {
    const field = this.#fields.at(-1);
    if (field && isDrawnField(field.code)) return "";
    const bookmark = REPEATS_A_NOTE.exec(field?.code ?? "")?.[1];
    if (!field || !bookmark || (this.#followsSpace && !isRaised)) {
      if (!bookmark) this.#followsSpace = /\s$/.test(text);
      return text;
    }
    if (field.isMarked) return "";
    field.isMarked = true;
    this.#notes.push(bookmark);
    return MARK;
  }

  /** Takes the marks out of the paragraph's text. */
  takenFrom(marked: string): { text: string; marks?: NoteMark[] } {
    const [first = "", ...rest] = marked.split(MARK);
    const marks: NoteMark[] = [];
    let text = first;
    for (const [index, piece] of rest.entries()) {
      marks.push({ note: this.#notes[index] ?? "", at: plainText(text).length });
      text += piece;
    }
    return marks.length > 0 ? { text, marks } : { text };
  }

  #firstMark(tag: Tag): string {
    const note = noteKey(tag.name.replace("Reference", ""), prefixed(tag, "id"));
    for (const bookmark of this.#openBookmarks.values()) this.#bookmarks.set(bookmark, note);
    this.#notes.push(note);
    return MARK;
  }
}
