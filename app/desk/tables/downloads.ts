import type { Download } from "../api.ts";

const FILES = [
  ["Excel, with evidence", "xlsx", ""],
  ["Excel, without evidence", "xlsx", "&citations=none"],
  ["CSV", "csv", ""],
  ["Word", "docx", ""],
  ["PDF", "pdf", ""],
  ["Markdown", "md", ""],
  ["Evidence page", "html", ""],
] as const;

export const tableDownloads = (id: string, title: string): Download[] =>
  FILES.map(([label, format, query]) => ({
    label,
    path: `/runs/${id}/file?format=${format}${query}`,
    name: `${title.slice(0, 80)}.${format}`,
  }));
