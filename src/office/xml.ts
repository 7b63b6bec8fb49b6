import { Parser } from "htmlparser2";
import { checkElements, checkNesting } from "../sources/readers/limits.ts";
import type { Tag } from "../sources/readers/xml.ts";
import { printable } from "../text/lines.ts";

type Attributes = Record<string, string | number>;

const ATTRIBUTE = /\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;
const END_OF_TAG = /\s*\/?>$/;

/** Without control characters and all else that XML can't hold. Every line ends in "\n". */
export const storable = (text: string): string =>
  printable(text.replace(/\r\n?|[\v\f\u2028\u2029]/g, "\n")).replace(/[\p{Cs}\ufffe\uffff]/gu, "");

const escaped = (text: string): string =>
  storable(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/**
 * An element that can be edited, and that keeps the markup it was parsed from: what no edit touched is written back
 * as it came, with its own quotes, entities and spaces. A DOM's serializer would normalise those.
 */
export class XmlElement implements Tag {
  /** Without its prefix. */
  readonly name: string;
  readonly at = 0;
  children: XmlElement[] = [];
  parent: XmlElement | undefined;
  text = "";
  /** The markup between the previous sibling and this element. */
  #lead = "";
  #startTag: string;
  /** The markup between the last child and the end tag. */
  #tail = "";
  #endTag = "";

  private constructor(
    readonly qualifiedName: string,
    readonly attributes: Record<string, string>,
    startTag: string,
  ) {
    this.name = qualifiedName.slice(qualifiedName.indexOf(":") + 1);
    this.#startTag = startTag;
  }

  static create(qualifiedName: string, attributes: Attributes = {}, children: XmlElement[] = []): XmlElement {
    const element = new XmlElement(qualifiedName, {}, `<${qualifiedName}/>`);
    for (const [name, value] of Object.entries(attributes)) element.set(name, value);
    element.append(...children);
    return element;
  }

  /** Gives the root element. Its `parent` stands for the whole file. */
  static parse(xml: string): XmlElement {
    const file = new XmlElement("", {}, "");
    let open = file;
    let position = 0;
    let depth = 0;
    let count = 0;

    function takeTag(): { before: string; tag: string } {
      const start = xml.lastIndexOf("<", parser.endIndex);
      const end = xml.indexOf(">", parser.endIndex) + 1;
      const taken = { before: xml.slice(position, start), tag: xml.slice(start, end) };
      position = end;
      return taken;
    }

    const parser: Parser = new Parser(
      {
        onopentag(name, attributes) {
          checkNesting(++depth);
          checkElements(++count);
          const { before, tag } = takeTag();
          const element = new XmlElement(name, attributes, tag);
          element.#lead = before;
          open.append(element);
          open = element;
        },
        ontext(text) {
          open.text += text;
        },
        onclosetag(name, isImplied) {
          if (!open.#startTag.endsWith("/>")) {
            if (isImplied) throw new Error(`the element ${name} is never closed`);
            const { before, tag } = takeTag();
            open.#tail = before;
            open.#endTag = tag;
          }
          depth -= 1;
          open = open.parent ?? file;
        },
      },
      { xmlMode: true },
    );
    parser.end(xml);
    file.#tail = xml.slice(position);
    const [root] = file.children;
    if (!root) throw new Error("the XML holds no element");
    return root;
  }

  /** A new element with this one's prefix, since each program picks its own. It is not yet in the tree. */
  create(name: string, attributes: Attributes = {}, children: XmlElement[] = []): XmlElement {
    return XmlElement.create(this.qualifiedName.slice(0, -this.name.length) + name, attributes, children);
  }

  child(name: string): XmlElement | undefined {
    return this.children.find((child) => child.name === name);
  }

  /** The outermost elements of that name, in document order. */
  findAll(name: string): XmlElement[] {
    return this.children.flatMap((child) => (child.name === name ? [child] : child.findAll(name)));
  }

  descendants(): XmlElement[] {
    return this.children.flatMap((child) => [child, ...child.descendants()]);
  }

  /** The nearest first. */
  ancestors(name: string): XmlElement[] {
    if (!this.parent) return [];
    return [...(this.parent.name === name ? [this.parent] : []), ...this.parent.ancestors(name)];
  }

  /** Sets an attribute, or removes it. */
  set(name: string, value: string | number | undefined): void {
    const text = value === undefined ? undefined : String(value);
    if (this.attributes[name] === text) return;
    const markup = text === undefined ? "" : ` ${name}="${escaped(text).replaceAll('"', "&quot;")}"`;
    this.#startTag =
      name in this.attributes
        ? this.#startTag.replace(ATTRIBUTE, (old, found: string) => (found === name ? markup : old))
        : this.#startTag.replace(END_OF_TAG, (end) => markup + end);
    if (text === undefined) delete this.attributes[name];
    else this.attributes[name] = text;
  }

  /** Replaces all that is inside. The text never becomes markup. */
  setText(text: string): this {
    this.children = [];
    this.text = storable(text);
    this.#tail = escaped(text);
    return this;
  }

  append(...elements: XmlElement[]): void {
    this.insertAt(this.children.length, elements);
  }

  insertAt(index: number, elements: XmlElement[]): void {
    for (const element of elements) element.parent = this;
    this.children.splice(index, 0, ...elements);
  }

  /** Inserts an element before the first child that `comesLater`, or else at the end. */
  insertSorted(element: XmlElement, comesLater: (child: XmlElement) => boolean): XmlElement {
    const index = this.children.findIndex(comesLater);
    this.insertAt(index < 0 ? this.children.length : index, [element]);
    return element;
  }

  /** The child of that name. If there is none, it is made, after those that the schema puts before it. */
  ensure(name: string, earlier: readonly string[] = []): XmlElement {
    const found = this.child(name);
    if (found) return found;
    const made = this.create(name);
    this.insertAt(this.children.findLastIndex((child) => earlier.includes(child.name)) + 1, [made]);
    return made;
  }

  before(...elements: XmlElement[]): void {
    this.parent?.insertAt(this.parent.children.indexOf(this), elements);
  }

  after(...elements: XmlElement[]): void {
    this.parent?.insertAt(this.parent.children.indexOf(this) + 1, elements);
  }

  remove(): this {
    this.parent?.children.splice(this.parent.children.indexOf(this), 1);
    this.parent = undefined;
    return this;
  }

  clone(): XmlElement {
    return XmlElement.parse(this.toString()).remove();
  }

  toString(): string {
    const inside = this.children.map((child) => child.#lead + child.toString()).join("") + this.#tail;
    if (!inside || !this.#startTag.endsWith("/>")) return this.#startTag + inside + this.#endTag;
    return `${this.#startTag.slice(0, -2)}>${inside}</${this.qualifiedName}>`;
  }
}
