import type { Download } from "../api.ts";
import type { Desk } from "../desk.ts";

/** The forms in which a checked text is handed on. */
export async function checkDownloads(_desk: Desk, id: string): Promise<Download[]> {
  return [{ label: "Evidence page", path: `/runs/${id}/file?format=html`, name: "Check.html" }];
}
