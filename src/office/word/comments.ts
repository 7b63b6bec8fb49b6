import { prefixed } from "../../sources/readers/xml.ts";
import { namespaceOf, type OfficePackage } from "../package.ts";
import { storable, type XmlElement } from "../xml.ts";
import { setWordAttribute, wordElement, wordRoot } from "./elements.ts";
import { textRun } from "./runs.ts";

export const AUTHOR = "Copydesk";
export const COMMENT_ANCHORS = ["commentRangeStart", "commentRangeEnd", "commentReference"];

/** Adds comments to a Word file. Until the first one, the file is left as it is. */
export class Comments {
  #lastId: number | undefined;
  #earlier: string[] | undefined;

  constructor(private readonly file: OfficePackage) {}

  /** Comments on all from `first` to `last`, which are runs or their siblings. */
  add(first: XmlElement, last: XmlElement, text: string): void {
    const list = this.#list();
    this.#earlier ??= this.#takeStock(list);
    const said = this.#earlier.indexOf(storable(text).replaceAll("\n", ""));
    // A file that comes back for a second check still has the first one's comments.
    if (said >= 0) return void this.#earlier.splice(said, 1);
    const id = this.nextId();
    const paragraphs = storable(text)
      .split("\n")
      .map((line) => list.create("p", {}, [textRun(list, line)]));
    paragraphs[0]?.insertAt(0, [list.create("r", {}, [list.create("annotationRef")])]);
    list.append(wordElement(list, "comment", { id, author: AUTHOR, initials: "C" }, paragraphs));

    first.before(wordElement(first, "commentRangeStart", { id }));
    last.after(
      wordElement(last, "commentRangeEnd", { id }),
      last.create("r", {}, [wordElement(last, "commentReference", { id })]),
    );
  }

  /** An id that no comment, bookmark, tracked change or footnote has. LibreOffice confuses the first and the last. */
  nextId(): number {
    this.#lastId = (this.#lastId ?? this.#highestId()) + 1;
    return this.#lastId;
  }

  /** Gives Copydesk's earlier comments. Any comment with a note's id gets a new one, or LibreOffice would shift the notes. */
  #takeStock(list: XmlElement): string[] {
    const { file } = this;
    const notes = ["footnotes", "endnotes"]
      .flatMap((type) => file.related(file.main, type))
      .map((path) => file.xml(path));
    const taken = new Set(notes.flatMap(({ children }) => children.map((note) => prefixed(note, "id"))));
    const comments = list.findAll("comment");
    const anchors = [file.xml(file.main), ...notes].flatMap((story) =>
      COMMENT_ANCHORS.flatMap((name) => story.findAll(name)),
    );
    for (const comment of comments.filter((each) => taken.has(prefixed(each, "id")))) {
      const old = prefixed(comment, "id");
      const id = String(this.nextId());
      for (const element of [comment, ...anchors.filter((anchor) => prefixed(anchor, "id") === old)])
        setWordAttribute(element, "id", id);
    }
    return comments
      .filter((comment) => prefixed(comment, "author") === AUTHOR)
      .map((comment) =>
        comment
          .findAll("t")
          .map(({ text }) => text)
          .join(""),
      );
  }

  #highestId(): number {
    const { file } = this;
    const stories = ["comments", "footnotes", "endnotes"].flatMap((type) => file.related(file.main, type));
    return [file.main, ...stories]
      .flatMap((path) => file.xml(path).descendants())
      .reduce((highest, element) => Math.max(highest, Number(prefixed(element, "id")) || 0), 0);
  }

  #list(): XmlElement {
    const { file } = this;
    const [existing] = file.related(file.main, "comments");
    if (existing) return file.xml(existing);
    const { path } = file.addPart({
      owner: file.main,
      name: "comments.xml",
      relation: "comments",
      contentType: "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml",
      root: wordRoot("comments", namespaceOf(file.xml(file.main))),
    });
    return file.xml(path);
  }
}
