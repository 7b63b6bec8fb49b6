import type { Archive } from "../archive.ts";
import { type Block, commentOf, type Draft } from "../assemble.ts";
import type { CellCount } from "../limits.ts";
import { drawingsIn, paragraphsOf } from "../office/drawings.ts";
import { relatedText, relationsOf } from "../office/relations.ts";
import { PICTURE } from "../plain.ts";
import { childOf, find, findAll, parseXml } from "../xml.ts";
import { richText } from "./values.ts";

/** What lies over a sheet's cells: comments, text boxes, charts and pictures. */
export async function extrasOf(archive: Archive, path: string, place: string, count: CellCount): Promise<Draft[]> {
  const relations = await relationsOf(archive, path);
  const notes = parseXml(await relatedText(archive, relations, "comments"));
  const threads = findAll(parseXml(await relatedText(archive, relations, "threadedComment")), "threadedComment");
  // A thread is saved a second time as a note, with a paragraph of advice for old versions.
  const threaded = new Set(threads.map(({ attributes }) => attributes.ref));
  const comments = [
    ...threads,
    ...findAll(notes, "comment").filter(({ attributes }) => !threaded.has(attributes.ref)),
  ].map((comment): Draft => {
    const body = childOf(comment, "text");
    const cell = comment.attributes.ref ?? "";
    const { text, ...block } = commentOf(undefined, richText(body) || (body?.text ?? ""));
    return { ...block, text: text.replace(":", ` on cell ${cell}:`), place: `${place}, comment on ${cell}` };
  });
  const drawing = relations.find(({ type }) => type === "drawing")?.path;
  if (!drawing || !archive.has(drawing)) return comments;
  const shapes = parseXml(await archive.text(drawing));
  const charts = await drawingsIn(archive, await relationsOf(archive, drawing), count);
  const texts = [...paragraphsOf(shapes), ...(find(shapes, "pic") ? [PICTURE] : [])];
  const blocks = texts.map((text): Block => ({ kind: "paragraph", text })).concat([...charts.values()].flat());
  return comments.concat(blocks.map((block) => ({ ...block, place })));
}
