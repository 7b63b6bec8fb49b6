import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import type { Archive } from "../archive.ts";
import { findAll, parseXml } from "../xml.ts";

/** A link between the files inside an Office file. `type` is the last word of its URI, such as "notesSlide". */
export type Relation = { id: string; type: string; path: string };

/** The archive entry that an address in the entry `from` points to. */
export function entryAt(from: string, address: string): string {
  return posix.resolve("/", posix.dirname(from), unescapeUrl(address.replace(/#.*/, ""))).slice(1);
}

export async function relationsOf(archive: Archive, path: string): Promise<Relation[]> {
  const list = posix.join(posix.dirname(path), "_rels", `${posix.basename(path)}.rels`);
  if (!archive.has(list)) return [];
  return findAll(parseXml(await archive.text(list)), "Relationship").map(
    ({ attributes: { Id = "", Type = "", Target = "" } }) => ({
      id: Id,
      type: posix.basename(Type),
      path: entryAt(path, Target),
    }),
  );
}

export async function mainEntry(archive: Archive): Promise<string> {
  return (await relationsOf(archive, "")).find(({ type }) => type === "officeDocument")?.path ?? "";
}

/** The text of the first entry of that type, or nothing. */
export async function relatedText(archive: Archive, relations: readonly Relation[], type: string): Promise<string> {
  const path = relations.find((relation) => relation.type === type)?.path;
  return path && archive.has(path) ? archive.text(path) : "";
}
