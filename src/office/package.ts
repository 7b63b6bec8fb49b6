import { posix } from "node:path";
import { zipSync } from "fflate";
import { type Archive, readArchive } from "../sources/readers/archive.ts";
import { checkSize, MAX_FILE_BYTES } from "../sources/readers/limits.ts";
import { entryAt, type Relation } from "../sources/readers/office/relations.ts";
import { XmlElement } from "./xml.ts";

export const WORD = { what: "a Word file", program: "Word", extension: ".docx", old: ".doc" };
export const EXCEL = { what: "an Excel workbook", program: "Excel", extension: ".xlsx", old: ".xls" };

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n';
const NO_RELATIONS = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>';
/** Office dates every entry so. It also makes the same patch give the same bytes. */
const ENTRY_DATE = new Date(1980, 0, 1);

type Part = { path: string; bytes: Buffer; root?: XmlElement };

export interface NewPart {
  /** The part that refers to the new one. */
  owner: string;
  /** Beside the owner, such as "comments.xml". A number is added if that name is taken. */
  name: string;
  /** The last word of the relation's URI, such as "comments". */
  relation: string;
  contentType: string;
  root: XmlElement;
}

const encodingOf = (bytes: Buffer): BufferEncoding => (bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");

export const relationsPath = (path: string): string =>
  posix.join(posix.dirname(path), "_rels", `${posix.basename(path)}.rels`);

/** An Office file that is being patched. Edit the elements that `xml` gives, and `save` keeps all else as it was. */
export class OfficePackage {
  readonly #parts = new Map<string, Part>();

  /** Whatever `read` throws, other than an InputError, is reported as damage to the file. */
  static async open<T>(bytes: Uint8Array, kind: typeof WORD, read: (file: OfficePackage) => T): Promise<T> {
    checkSize(bytes.length, MAX_FILE_BYTES);
    return readArchive(bytes, kind, async (archive) => read(await OfficePackage.#unpack(archive)));
  }

  static async #unpack(archive: Archive): Promise<OfficePackage> {
    const file = new OfficePackage();
    for (const path of archive.names) {
      if (!path.endsWith("/")) file.#put(path, await archive.bytes(path));
    }
    return file;
  }

  /** The path of the document, or of the workbook. */
  get main(): string {
    return this.related("", "officeDocument")[0] ?? "";
  }

  has(path: string): boolean {
    return this.#parts.has(path.toLowerCase());
  }

  get paths(): string[] {
    return [...this.#parts.values()].map(({ path }) => path);
  }

  /** A part with its edits. */
  bytes(path: string): Buffer {
    return this.#savedBytes(this.#part(path));
  }

  /** Adds a part that nothing refers to yet, with its content type if its ending doesn't give that. */
  putPart(path: string, bytes: Buffer, contentType?: string): void {
    this.removePart(path);
    this.#put(path, bytes);
    const types = this.xml("[Content_Types].xml");
    if (contentType) types.append(types.create("Override", { PartName: `/${path}`, ContentType: contentType }));
  }

  removePart(path: string): void {
    this.#parts.delete(path.toLowerCase());
    const { children } = this.xml("[Content_Types].xml");
    children.find(({ attributes }) => attributes.PartName?.toLowerCase() === `/${path.toLowerCase()}`)?.remove();
  }

  /** The list of a part's relations, which is made if there is none. */
  relationList(path: string): XmlElement {
    if (!this.has(relationsPath(path))) this.#put(relationsPath(path), Buffer.from(DECLARATION + NO_RELATIONS));
    return this.xml(relationsPath(path));
  }

  /** A part as it was before any edit, or "" for no path. */
  text(path: string | undefined): string {
    if (path === undefined) return "";
    const { bytes } = this.#part(path);
    return bytes.toString(encodingOf(bytes));
  }

  /** A part's root element: the same one each time. */
  xml(path: string): XmlElement {
    const part = this.#part(path);
    part.root ??= XmlElement.parse(this.text(path));
    return part.root;
  }

  /** The links from a part to the others. The path "" stands for the package itself. */
  relations(path: string): Relation[] {
    if (!this.has(relationsPath(path))) return [];
    return this.xml(relationsPath(path))
      .children.map(({ attributes: { Id = "", Type = "", Target = "" } }) => ({
        id: Id,
        type: posix.basename(Type),
        path: entryAt(path, Target),
      }))
      .filter((relation) => this.has(relation.path));
  }

  related(path: string, type: string): string[] {
    return this.relations(path)
      .filter((relation) => relation.type === type)
      .map((relation) => relation.path);
  }

  /** Adds a part with its relation and its content type. */
  addPart({ owner, name, relation, contentType, root }: NewPart): { path: string; id: string } {
    const { name: stem, ext } = posix.parse(name);
    let path = posix.join(posix.dirname(owner), name);
    for (let number = 1; this.has(path); number++) path = posix.join(posix.dirname(path), `${stem}${number}${ext}`);
    this.#put(path, Buffer.from(DECLARATION + root.toString()));

    const types = this.xml("[Content_Types].xml");
    types.children.find(({ attributes }) => attributes.PartName === `/${path}`)?.remove();
    types.append(types.create("Override", { PartName: `/${path}`, ContentType: contentType }));
    return { path, id: this.#addRelation(owner, relation, path) };
  }

  save(): Uint8Array {
    const entries = [...this.#parts.values()].map((part) => [part.path, this.#savedBytes(part)]);
    return zipSync(Object.fromEntries(entries), { mtime: ENTRY_DATE });
  }

  #savedBytes({ path, bytes, root }: Part): Buffer {
    const text = root?.parent?.toString();
    return text === undefined || text === this.text(path) ? bytes : Buffer.from(text, encodingOf(bytes));
  }

  #addRelation(owner: string, relation: string, path: string): string {
    const list = this.relationList(owner);
    const taken = new Set(list.children.map(({ attributes }) => attributes.Id));
    let number = taken.size + 1;
    while (taken.has(`rId${number}`)) number += 1;
    // Strict and transitional files differ in how these URIs begin.
    const mainType = this.xml(relationsPath(""))
      .children.map(({ attributes }) => attributes.Type ?? "")
      .find((type) => type.endsWith("/officeDocument"));
    list.append(
      list.create("Relationship", {
        Id: `rId${number}`,
        Type: `${posix.dirname(mainType ?? "")}/${relation}`,
        Target: posix.relative(`/${posix.dirname(owner)}`, `/${path}`),
      }),
    );
    return `rId${number}`;
  }

  #put(path: string, bytes: Buffer): void {
    this.#parts.set(path.toLowerCase(), { path, bytes });
  }

  #part(path: string): Part {
    const part = this.#parts.get(path.toLowerCase());
    if (!part) throw new Error(`${path} is missing from the archive`);
    return part;
  }
}

/** The namespace of a part's root element. */
export function namespaceOf(root: XmlElement): string {
  const prefix = root.qualifiedName.slice(0, -root.name.length - 1);
  return root.attributes[prefix ? `xmlns:${prefix}` : "xmlns"] ?? "";
}
