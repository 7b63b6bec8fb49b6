import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assetFolder } from "../../assets.ts";
import type { PdfContent } from "./content.ts";
import { requirePdfRenderer } from "./installed.ts";

/** In an archive's PDF, a character that no font has is an error. In any other it is a box. */
const STANDARD = "a-2b";

/**
 * Has assets/pdf/report.typ set the content. That file is the only Typst code that runs, and it imports nothing, so
 * Typst has no package to download. The content reaches it as JSON, and its workspace has no file to read.
 */
export async function typeset(content: PdfContent, created: Date): Promise<Buffer> {
  const { NodeCompiler } = requirePdfRenderer();
  const mainFileContent = await readFile(new URL("report.typ", assetFolder("pdf")), "utf8");
  const workspace = await mkdtemp(join(tmpdir(), "copydesk-pdf-"));
  try {
    const compiler = NodeCompiler.create({ workspace });
    const compiled = compiler.compile({ mainFileContent, inputs: { content: JSON.stringify(content) } });
    const document = compiled.result;
    // Typst's cache belongs to the process, and would grow with each PDF of a batch.
    compiler.evictCache(0);
    if (!document) {
      const reasons = compiled.takeError()?.shortDiagnostics.map(({ message }) => message);
      throw new Error(`Typst could not set the PDF: ${reasons?.join("; ")}. Save it as .docx.`);
    }
    return compiler.pdf(document, { pdfStandard: STANDARD, creationTimestamp: Math.floor(created.getTime() / 1000) });
  } finally {
    await rm(workspace, { recursive: true, force: true });
  }
}
