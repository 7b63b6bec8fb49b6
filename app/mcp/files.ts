import { basename, extname } from "node:path";
import type { EmbeddedResource } from "@modelcontextprotocol/server";
import { z } from "zod";
import { StoredFile } from "../../src/options.ts";
import { StoredForm } from "../../src/questions/options.ts";
import type { Result } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { rendered } from "../jobs/outputs.ts";

const OFFICE = "application/vnd.openxmlformats-officedocument";
const TYPES: Record<string, string> = {
  ".xlsx": `${OFFICE}.spreadsheetml.sheet`,
  ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
  ".docx": `${OFFICE}.wordprocessingml.document`,
};

/** A table's workbook, or the filled form, inside the reply: no tool writes a file. */
export async function fileOf(services: Services, result: Result, name: string): Promise<EmbeddedResource[]> {
  const ending = extname(name).toLowerCase();
  const content = await rendered(services, result, ending);
  if (content === undefined) return [];
  const uri = `copydesk://runs/${result.run_id}/${encodeURIComponent(basename(name))}`;
  return [
    { type: "resource", resource: { uri, mimeType: TYPES[ending], blob: Buffer.from(content).toString("base64") } },
  ];
}

/** The text in its template, if it has one. */
export async function filledTemplate(services: Services, result: Result): Promise<EmbeddedResource[]> {
  const run = await services.store.run(result.run_id);
  const template = z.object({ template: StoredFile }).safeParse(run?.outcome).data?.template;
  return template ? fileOf(services, result, `${basename(template.name, extname(template.name))}.docx`) : [];
}

/** What the refreshed run gave at first: a form, a workbook or a filled template. */
export async function refreshedFile(services: Services, result: Result): Promise<EmbeddedResource[]> {
  const run = await services.store.run(result.run_id);
  if (run?.job === "write") return filledTemplate(services, result);
  const form = z.object({ form: StoredForm }).safeParse(run?.outcome).data?.form;
  return fileOf(services, result, form?.name ?? "table.xlsx");
}
