import type { CallToolResult, EmbeddedResource, McpServer, ServerContext } from "@modelcontextprotocol/server";
import { CheckResult, Result } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { TableResult } from "../../src/table-result.ts";
import { check } from "../jobs/check.ts";
import type { Observers } from "../jobs/options.ts";
import { fill, table } from "../jobs/questions.ts";
import { refresh } from "../jobs/refresh.ts";
import { revise } from "../jobs/revise.ts";
import { search } from "../jobs/search.ts";
import { unattendedWrite } from "../jobs/write.ts";
import { withServices } from "../services.ts";
import { withoutDialect } from "./dialect.ts";
import { fileOf, filledTemplate, refreshedFile } from "./files.ts";
import { withProgress } from "./progress.ts";
import { readableCheck, readableSearch, readableWrite } from "./readable.ts";
import {
  CheckArguments,
  FillArguments,
  Passages,
  RefreshArguments,
  ReviseArguments,
  SearchArguments,
  TableArguments,
  WriteArguments,
} from "./schemas.ts";

/** No tool changes a file of the user's, and each may fetch a URL. */
const annotations = { readOnlyHint: true, openWorldHint: true };
/** These also store a run and may spend money, so a client should not take them for harmless. */
const runAnnotations = { ...annotations, readOnlyHint: false, destructiveHint: false, idempotentHint: false };

// No client can answer a pause.
const unattendedTable: typeof table = (services, options) => table(services, { ...options, unattended: true });
const unattendedRefresh: typeof refresh = (services, options) => refresh(services, { ...options, unattended: true });
const unattendedFill: typeof fill = (services, options) => fill(services, { ...options, unattended: true });

/** Registers the tools. Each call is in `underWay` until it ends. */
export function addTools(server: McpServer, underWay: Set<Promise<unknown>>): void {
  /** The SDK turns whatever a job throws into a tool error. */
  const handler =
    <Arguments extends object, Outcome extends object>(
      job: (services: Services, options: NoInfer<Arguments> & Observers) => Promise<Outcome>,
      readable: (outcome: NoInfer<Outcome>) => string,
      files?: (services: Services, outcome: NoInfer<Outcome>, given: NoInfer<Arguments>) => Promise<EmbeddedResource[]>,
    ) =>
    (given: Arguments, { mcpReq: call }: ServerContext): Promise<CallToolResult> => {
      async function answer(services: Services, onEvent: Observers["onEvent"]): Promise<CallToolResult> {
        const outcome = await job(services, { ...given, onEvent, signal: call.signal });
        return {
          content: [{ type: "text", text: readable(outcome) }, ...((await files?.(services, outcome, given)) ?? [])],
          structuredContent: Object.fromEntries(Object.entries(outcome)),
        };
      }
      const work = withProgress(call, (onEvent) =>
        withServices((services) => answer(services, onEvent), { served: true }),
      );
      underWay.add(work);
      return work.finally(() => underWay.delete(work));
    };

  server.registerTool(
    "write",
    {
      title: "Write a cited text",
      description:
        "Writes a Markdown text from the sources, with citations, and checks every sentence against them. What fails " +
        "the check is cut. Read `status`: `approved` passed the check and a review; `needs_review` should be read by a " +
        "person; `insufficient_evidence` means the sources don't cover the task; `unverified` was checked against no " +
        "source. Pass the text on unchanged, since an edit is not checked. It can take minutes, and saves no file.",
      inputSchema: withoutDialect(WriteArguments),
      outputSchema: withoutDialect(Result),
      annotations: runAnnotations,
    },
    handler(unattendedWrite, readableWrite, filledTemplate),
  );
  server.registerTool(
    "revise",
    {
      title: "Revise a cited text",
      description:
        "Changes the text of a finished `write` or `revise` run by an instruction, or brings it up to date with more " +
        "sources. It researches again where needed, checks what changed, and leaves the rest word for word. Use it in " +
        "place of editing the text yourself. The result is a new run, with `status` as for `write`.",
      inputSchema: withoutDialect(ReviseArguments),
      outputSchema: withoutDialect(Result),
      annotations: runAnnotations,
    },
    handler(revise, readableWrite, filledTemplate),
  );
  server.registerTool(
    "refresh",
    {
      title: "Bring a result up to date",
      description:
        "Makes a finished text, table or form again from today's files, and changes only what they touch. `changes` " +
        "lists each sentence or cell that moved, with its source. If no source has changed it calls no model.",
      inputSchema: withoutDialect(RefreshArguments),
      outputSchema: withoutDialect(Result.extend(TableResult.pick({ columns: true, rows: true }).partial().shape)),
      annotations: runAnnotations,
    },
    handler(unattendedRefresh, readableWrite, refreshedFile),
  );
  server.registerTool(
    "check",
    {
      title: "Check a text against sources",
      description:
        "Checks each sentence of `text`, or of `files`, against the sources, and gives its verdict, the reason and the " +
        "quotation that decided it. Use it on a draft before you hand it over. `status` is `approved` or " +
        "`needs_review`; `unsupported` means that the sources don't show it, not that it is false. With `fix`, " +
        "contradicted sentences come back rewritten, with a diff. No file is changed.",
      inputSchema: withoutDialect(CheckArguments),
      outputSchema: withoutDialect(CheckResult),
      annotations: runAnnotations,
    },
    handler(check, readableCheck),
  );
  server.registerTool(
    "table",
    {
      title: "Make a table of documents",
      description:
        "Reads every document whole into a row of typed cells, and checks each cell against its document. An amendment " +
        "joins its contract's row. Give `columns`, or describe them in `task`. A cell's `state` is `answered`, " +
        "`not_stated` (a checked finding), `unreadable`, `failed` or `pending`. The reply holds the workbook, and no " +
        "file is saved. Over a million tokens it needs `tokenBudget`.",
      inputSchema: withoutDialect(TableArguments),
      outputSchema: withoutDialect(TableResult),
      annotations: runAnnotations,
    },
    handler(unattendedTable, readableWrite, (services, result) => fileOf(services, result, "table.xlsx")),
  );
  server.registerTool(
    "fill",
    {
      title: "Fill in a questionnaire",
      description:
        "Answers the questions of an .xlsx or .docx form from the sources, and checks every answer, also those that " +
        "were typed already. What the sources don't say stays empty, and is listed in `gaps`. The reply holds the " +
        "filled form, and no file is saved. With `citations: none` that is the copy to send, with no evidence in it.",
      inputSchema: withoutDialect(FillArguments),
      outputSchema: withoutDialect(TableResult),
      annotations: runAnnotations,
    },
    handler(unattendedFill, readableWrite, (services, result, { form }: { form: string }) =>
      fileOf(services, result, form),
    ),
  );
  server.registerTool(
    "search",
    {
      title: "Search sources",
      description:
        "Finds the passages of the sources that best answer a query, word for word and with their places. It reads " +
        "PDF, Word, PowerPoint, spreadsheets, EPUB, HTML and text, calls no chat model, and doesn't search the web. " +
        "If `covered` is false, the sources don't seem to hold the answer.",
      inputSchema: withoutDialect(SearchArguments),
      outputSchema: withoutDialect(Passages),
      annotations,
    },
    handler(search, readableSearch),
  );
}
