import { prefixed } from "../../sources/readers/xml.ts";
import { namespaceOf, type OfficePackage } from "../package.ts";
import { storable, type XmlElement } from "../xml.ts";
import { wordElement, wordRoot } from "./elements.ts";
import { textRun } from "./runs.ts";

export const AUTHOR = "Copydesk";

/** Adds comments to a Word file. Until the first one, the file is left as it is. */
export class Comments {
  #lastId: number | undefined;

  constructor(private readonly file: OfficePackage) {}

  /** Comments on all from `first` to `last`, which are runs or their siblings. */
  add(first: XmlElement, last: XmlElement, text: string): void {
    const id = this.nextId();
    const list = this.#list();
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
