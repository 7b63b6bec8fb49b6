import { extname } from "node:path";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import type { Source } from "../../src/options.ts";
import type { Article, Setting } from "../../src/render/article.ts";
import { skippedSection } from "../../src/render/checked.ts";
import { renderFootnoted } from "../../src/render/markdown.ts";
import { hasPdfRenderer, requirePdfRenderer } from "../../src/render/pdf/installed.ts";
import type { RunRecord } from "../../src/render/record.ts";
import type { SheetTable } from "../../src/render/sheets/tables.ts";
import type { Result } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { markAsOwn } from "../../src/sources/own-outputs.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { loadStoredFile } from "../../src/team/template/files.ts";
import type { CheckedWordFile } from "./checked-file.ts";
import { checkDestination } from "./destinations.ts";
import { hasWaitingDraft, recordOf, withHistory } from "./record.ts";
import { saveFile } from "./user-files.ts";

export const OutputFiles = z
  .union([z.string().transform((file) => [file]), z.array(z.string())], "must be a file or a list of files")
  .default([]);

/** A format gives undefined where there is nothing to save, so that an earlier text isn't replaced by an empty one. */
type Format = (record: RunRecord, services: Services) => Promise<string | Buffer | undefined>;

async function markdown({ result, article, language, citations, verbatim }: RunRecord): Promise<string | undefined> {
  if (!result.final_output) return z.object({ outline_text: z.string() }).safeParse(result).data?.outline_text;
  return article && !verbatim ? renderFootnoted(article, { language, citations }) : result.final_output;
}

/** The run's own text, or the documents that it checked. Undefined where there is no text. */
function articleFor({ result, article: own, documents }: RunRecord, format: string): Article | undefined {
  if (!result.final_output && !documents) return undefined;
  const article =
    own ?? (documents && [...documents.flatMap((document) => document.article), ...skippedSection(result)]);
  if (article) return article;
  throw new InputError(`The run "${result.run_id}" has no text of its own for ${format}. Use .html or .json.`);
}

export async function word(record: RunRecord, services: Services): Promise<Buffer | undefined> {
  const article = articleFor(record, "Word");
  if (article && record.template) {
    const { renderIntoTemplate } = await import("../../src/render/docx-template.ts");
    return renderIntoTemplate(await loadStoredFile(services, record.template), article, record);
  }
  return article && (await import("../../src/render/docx.ts")).renderDocx(article, record, record.writtenIn);
}

async function pdf(record: RunRecord): Promise<Buffer | undefined> {
  const article = articleFor(record, "a PDF");
  return article && (await import("../../src/render/pdf/pdf.ts")).renderPdf(article, record);
}

/** The text's tables, of which there is at least one. Undefined where there is no text. */
async function tablesIn(record: RunRecord, ending: string): Promise<SheetTable[] | undefined> {
  const { result, documents = [], article = documents.flatMap((document) => document.article) } = record;
  if (!result.final_output && article.length === 0) return undefined;
  const tables = (await import("../../src/render/sheets/tables.ts")).sheetTables(article, record);
  if (tables.length > 0) return tables;
  throw new InputError(
    `The text has no table to save as ${ending}. Use .docx or .md, or ask for one: copydesk revise ${result.run_id} "Put it in a table".`,
  );
}

async function workbook(record: RunRecord): Promise<Buffer | undefined> {
  const tables = await tablesIn(record, ".xlsx");
  return tables && (await import("../../src/render/sheets/workbook.ts")).renderWorkbook(tables, record);
}

async function csv(record: RunRecord): Promise<string | undefined> {
  const [table, ...more] = (await tablesIn(record, ".csv")) ?? [];
  if (more.length > 0)
    throw new InputError(
      `The text has ${more.length + 1} tables, and a .csv file holds one. Use .xlsx, which gives each a sheet.`,
    );
  return table && (await import("../../src/render/sheets/csv.ts")).renderCsv(table);
}

async function page(record: RunRecord, services: Services): Promise<string> {
  return (await import("../../src/render/page/page.ts")).renderPage(await withHistory(services, record));
}

const FORMATS = new Map<string, Format>([
  [".md", markdown],
  [".docx", word],
  [".pdf", pdf],
  [".xlsx", workbook],
  [".csv", csv],
  [".html", page],
  [".json", async ({ result }) => `${JSON.stringify(result, null, 2)}\n`],
]);

/** The endings that a run's own text can be saved under, on this machine. */
export async function endingsFor(record: RunRecord): Promise<string[]> {
  if (!record.result.final_output) return [".html"];
  if (!record.article) return [".md", ".html"];
  const tables = (await import("../../src/render/sheets/tables.ts")).sheetTables(record.article, record);
  const endings = [".md", ".html", ".docx"];
  if (hasPdfRenderer()) endings.push(".pdf");
  if (tables.length > 0) endings.push(".xlsx");
  if (tables.length === 1) endings.push(".csv");
  return endings;
}

export const endingOf = (file: string): string => extname(file).toLowerCase();

export const isOfficeFile = (ending: string): boolean => [".docx", ".xlsx", ".xlsm"].includes(ending);

/** Undefined unless the run checked one Word file, and a Word file is asked for. */
async function ownWordFile(
  services: Services,
  { job, result }: RunRecord,
  ending: string,
): Promise<CheckedWordFile | undefined> {
  if (job !== "check" || ending !== ".docx") return undefined;
  return (await import("./checked-file.ts")).checkedWordFile(services, result.run_id);
}

/** What `fill` saves as an Office file is the user's own form, and what `check` saves is the user's own document. */
async function contentOf(services: Services, record: RunRecord, ending: string): ReturnType<Format> {
  if (record.job === "fill" && isOfficeFile(ending))
    return (await import("./filled-form.ts")).filledForm(services, record, ending);
  const own = await ownWordFile(services, record, ending);
  return own?.marked() ?? FORMATS.get(ending)?.(record, services);
}

/** A report is about a run, so there is one even where the run gave no text. A check's Word file or PDF is one too. */
export const isReport = (file: string, job: string): boolean =>
  [".html", ".json", ...(job === "check" ? [".docx", ".pdf"] : [])].includes(endingOf(file));

export async function checkOutputs(
  services: Services,
  files: readonly string[],
  sources: readonly Source[],
  job = "write",
): Promise<void> {
  for (const file of files) {
    if (!FORMATS.has(endingOf(file)) && !(job === "fill" && isOfficeFile(endingOf(file))))
      throw new InputError(
        `Can't write ${file}: its name must end in ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(FORMATS.keys())}.`,
      );
    if (endingOf(file) === ".pdf") requirePdfRenderer();
    await checkDestination(services, file, sources);
  }
}

/** What the store holds of a result's run. `setting` overrides the run's own. */
export async function loadRecord(services: Services, result: Result, setting: Setting = {}): Promise<RunRecord> {
  const state = hasWaitingDraft(result) ? await savedState(services, result.run_id) : undefined;
  return { ...(await recordOf(services.store, result, state)), ...setting };
}

/** A result in one format. */
export async function rendered(
  services: Services,
  result: Result,
  ending: string,
  setting?: Setting,
): ReturnType<Format> {
  return contentOf(services, await loadRecord(services, result, setting), ending);
}

/** Writes each file in the format that its name asks for. A format that doesn't suit the text costs only its own file. */
export async function saveOutputs(
  services: Services,
  files: readonly string[],
  result: Result,
  setting?: Setting,
): Promise<void> {
  if (files.length === 0) return;
  const record = await loadRecord(services, result, setting);
  let refusal: InputError | undefined;
  for (const file of files) {
    const content = await contentOf(services, record, endingOf(file)).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      refusal ??= error;
      return undefined;
    });
    if (content === undefined) continue;
    const isUsersOwn = (await ownWordFile(services, record, endingOf(file)))?.isUnchanged;
    // A plan is there to be edited, and a check's Markdown is the user's own text.
    if (!isUsersOwn && !("outline_text" in result) && (isReport(file, "check") || !("diff" in result)))
      await markAsOwn(services.store, content);
    await saveFile(services.store, file, content);
  }
  if (refusal) throw refusal;
}
