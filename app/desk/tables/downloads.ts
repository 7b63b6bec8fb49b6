import { hasPdfRenderer } from "../../../src/render/pdf/installed.ts";
import type { Download } from "../api.ts";

/** `suffix` tells apart the files that would have one name. */
const FILES = [
  { label: "Excel", format: "xlsx" },
  { label: "Excel, without evidence", format: "xlsx", query: "&citations=none", suffix: " (without evidence)" },
  { label: "CSV", format: "csv" },
  { label: "Word", format: "docx" },
  { label: "PDF", format: "pdf" },
  { label: "Markdown", format: "md" },
  { label: "Evidence page", format: "html", suffix: " (evidence)" },
];

export const tableDownloads = (id: string, title: string): Download[] =>
  FILES.filter(({ format }) => format !== "pdf" || hasPdfRenderer()).map(
    ({ label, format, query = "", suffix = "" }) => ({
      label,
      path: `/runs/${id}/file?format=${format}${query}`,
      name: `${title.replaceAll(": ", " - ").slice(0, 80).trim()}${suffix}.${format}`,
    }),
  );
