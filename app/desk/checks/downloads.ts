import { basename, extname } from "node:path";
import { listOfCorrections } from "../../../src/check/amend/corrections.ts";
import {
  bytesOfText,
  type GivenText,
  loadGivenText,
  loadWordFile,
  PASTED,
} from "../../../src/document/given/given-text.ts";
import { hasPdfRenderer } from "../../../src/render/pdf/installed.ts";
import { shortName } from "../../../src/sources/names.ts";
import { checkedFiles, checkedWordFile } from "../../jobs/checked-file.ts";
import type { Download } from "../api.ts";
import type { Desk } from "../desk.ts";
import { missing } from "../requests.ts";

const ENDINGS = { markdown: ".md", text: ".txt" };

/** A pasted text's name has no ending, though it may have a full stop. */
function nameParts({ file, format }: GivenText): { stem: string; ending: string } {
  const ending = /^\.[a-z\d]{2,8}$/i.test(extname(file)) ? extname(file) : "";
  const stem = file === PASTED ? "Text" : basename(file, ending);
  return { stem, ending: ending || (format === "parts" ? "" : ENDINGS[format]) };
}

function ownFile(original: GivenText, isWord: boolean): Omit<Download, "path"> {
  const { stem, ending } = nameParts(original);
  if (isWord) return { label: "Your Word file, with tracked changes", name: `${stem} (checked).docx` };
  if (original.format === "parts") return { label: "List of corrections", name: `${stem} (corrections).txt` };
  return { label: "Your text, with your changes", name: `${stem} (checked)${ending}` };
}

/** The forms in which a checked text is handed on: each of the user's own documents, and then the report. */
export async function checkDownloads({ services }: Desk, id: string): Promise<Download[]> {
  const files = await checkedFiles(services, id);
  const downloads: Download[] = [];
  let stem = "Check";
  let isOneWordFile = false;
  for (const [at, file] of files.entries()) {
    const original = await loadGivenText(services.store, file.original);
    const isWord = original.format === "parts" && (await loadWordFile(services.store, file.original)) !== undefined;
    const { label, name } = ownFile(original, isWord);
    const path = `/runs/${id}/documents/${at}`;
    downloads.push({ label: files.length > 1 ? `${shortName(original.file)}: ${label}` : label, path, name });
    if (files.length === 1) [stem, isOneWordFile] = [nameParts(original).stem, isWord];
  }
  const report = (label: string, format: string): Download => ({
    label,
    path: `/runs/${id}/file?format=${format}`,
    name: `${stem} (report).${format}`,
  });
  return [
    ...downloads,
    ...(isOneWordFile ? [] : [report("Report, as Word", "docx")]),
    ...(hasPdfRenderer() ? [report("Report, as PDF", "pdf")] : []),
    report("Evidence page", "html"),
  ];
}

/** One of a check's documents as it stands. A PDF or the like can't be written to, so its corrections are listed. */
export async function checkedDocument({ services }: Desk, id: string, position: number): Promise<Uint8Array> {
  const file = (await checkedFiles(services, id))[position];
  if (!file) throw missing("document");
  const subject = await loadGivenText(services.store, file.report.stored);
  if (subject.format !== "parts") return bytesOfText(subject);
  const wordFile = await checkedWordFile(services, id, position);
  if (wordFile) return wordFile.marked();
  const original = await loadGivenText(services.store, file.original);
  return Buffer.from(listOfCorrections(original, file.amendments ?? [], file.report.findings));
}
