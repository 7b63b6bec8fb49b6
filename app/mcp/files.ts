import { basename, extname } from "node:path";
import type { EmbeddedResource } from "@modelcontextprotocol/server";
import type { Services } from "../../src/services.ts";
import type { TableResult } from "../../src/table-result.ts";
import { rendered } from "../jobs/outputs.ts";

const OFFICE = "application/vnd.openxmlformats-officedocument";
const TYPES: Record<string, string> = {
  ".xlsx": `${OFFICE}.spreadsheetml.sheet`,
  ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
  ".docx": `${OFFICE}.wordprocessingml.document`,
};

/** A table's workbook, or the filled form, inside the reply: no tool writes a file. */
export async function fileOf(services: Services, result: TableResult, name: string): Promise<EmbeddedResource[]> {
  const ending = extname(name).toLowerCase();
  const content = await rendered(services, result, ending);
  if (content === undefined) return [];
  const uri = `copydesk://runs/${result.run_id}/${encodeURIComponent(basename(name))}`;
  return [
    { type: "resource", resource: { uri, mimeType: TYPES[ending], blob: Buffer.from(content).toString("base64") } },
  ];
}
