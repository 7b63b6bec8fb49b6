import { posix } from "node:path";
import { entryAt } from "../../sources/readers/office/relations.ts";
import { type OfficePackage, relationsPath } from "../package.ts";
import type { XmlElement } from "../xml.ts";

const TYPES = "[Content_Types].xml";

/** A part of an Office file. */
export interface PartOf {
  file: OfficePackage;
  path: string;
}

function contentTypeOf({ file, path }: PartOf): string | undefined {
  const types = file.xml(TYPES).children.map(({ attributes }) => attributes);
  const own = types.find(({ PartName }) => PartName === `/${path}`);
  return (own ?? types.find(({ Extension }) => `.${Extension}` === posix.extname(path)))?.ContentType;
}

/** Copies a relation under a new id, with the part that it leads to and all that that part needs. */
function copyRelation(from: PartOf, to: PartOf, relation: XmlElement, id: string): void {
  const copy = relation.clone();
  copy.set("Id", id);
  to.file.relationList(to.path).append(copy);
  if (relation.attributes.TargetMode === "External") return;

  const source = { file: from.file, path: entryAt(from.path, relation.attributes.Target ?? "") };
  const { dir, name, ext } = posix.parse(source.path);
  let path = source.path;
  for (let number = 1; to.file.has(path); number++) path = posix.join(dir, `${name}_${number}${ext}`);
  to.file.putPart(path, from.file.bytes(source.path), contentTypeOf(source));
  copy.set("Target", posix.relative(`/${posix.dirname(to.path)}`, `/${path}`));
  for (const inner of from.file.relationList(source.path).children)
    copyRelation(source, { file: to.file, path }, inner, inner.attributes.Id ?? "");
}

/** Readies elements to move to another file: their links, charts and pictures go along, and so do their namespaces. */
export function carryOver(elements: readonly XmlElement[], from: PartOf, to: PartOf): void {
  const root = to.file.xml(to.path);
  for (const [name, value] of Object.entries(from.file.xml(from.path).attributes))
    if (/^xmlns:(?:w|r|wp|a|c|mc)$/.test(name) && !root.attributes[name]) root.set(name, value);

  for (const element of elements.flatMap((each) => each.descendants()))
    for (const name of ["r:id", "r:embed"]) {
      const id = element.attributes[name];
      const relation = id && from.file.relationList(from.path).children.find(({ attributes }) => attributes.Id === id);
      if (!relation) continue;
      const taken = new Set(to.file.relationList(to.path).children.map(({ attributes }) => attributes.Id));
      let number = taken.size + 1;
      while (taken.has(`rId${number}`)) number += 1;
      copyRelation(from, to, relation, `rId${number}`);
      element.set(name, `rId${number}`);
    }
}

/** Relations that count only while the text names their id. */
const NAMED_IN_TEXT =
  /\/(?:image|hdphoto|hyperlink|oleObject|package|chart|header|footer|control|aFChunk|diagram(?:Data|Layout|Colors|QuickStyle))$/;

export function removeRelations(file: OfficePackage, owner: string, types: RegExp, used = new Set<string>()): void {
  if (!file.has(relationsPath(owner))) return;
  for (const relation of [...file.relationList(owner).children]) {
    const { Type = "", Id = "" } = relation.attributes;
    if (types.test(Type) && !used.has(Id)) relation.remove();
  }
}

/** Removes the pictures, workbooks and links of text that is gone, so that nothing of an old document goes out unseen. */
export function removeUnusedParts(file: OfficePackage): void {
  for (const owner of [file.main, ...file.related(file.main, "footnotes"), ...file.related(file.main, "endnotes")]) {
    const used = file
      .xml(owner)
      .descendants()
      .flatMap(({ attributes }) => Object.values(attributes));
    removeRelations(file, owner, NAMED_IN_TEXT, new Set(used));
  }
  const reached = new Set([""]);
  for (const path of reached) for (const relation of file.relations(path)) reached.add(relation.path);
  const kept = new Set([TYPES, ...reached, ...[...reached].map(relationsPath)].map((path) => path.toLowerCase()));
  for (const path of file.paths) if (!kept.has(path.toLowerCase())) file.removePart(path);
}
