import type { Document } from "../document.ts";
import type { ZippedFile } from "../folders/zip.ts";
import { type Content, enclosedContent, type ReadEnclosed } from "./enclosed.ts";
import { CellCount } from "./limits.ts";

/** A zip as one document, as an attachment must be. A zip that is itself a source gives a document for each file instead. */
export async function readZip(zip: { files: ZippedFile[]; warnings: string[] }, read: ReadEnclosed): Promise<Document> {
  const size = new CellCount();
  const contents: Content[] = [];
  for (const { name, bytes } of zip.files) {
    const content = await enclosedContent(`File ${name}`, name, async () => read(name, await bytes()));
    size.addText(content.parts.map(({ text }) => text));
    contents.push(content);
  }
  return {
    title: null,
    date: null,
    parts: contents.flatMap(({ parts }) => parts),
    warnings: [...zip.warnings, ...contents.flatMap(({ warnings }) => warnings)],
  };
}
