import type { CallToolResult, McpServer, ServerContext } from "@modelcontextprotocol/server";
import { CheckResult, Result } from "../../src/result.ts";
import type { Services } from "../../src/services.ts";
import { check } from "../jobs/check.ts";
import type { Observers } from "../jobs/options.ts";
import { revise } from "../jobs/revise.ts";
import { search } from "../jobs/search.ts";
import { write } from "../jobs/write.ts";
import { withServices } from "../services.ts";
import { withoutDialect } from "./dialect.ts";
import { withProgress } from "./progress.ts";
import { readableCheck, readableSearch, readableWrite } from "./readable.ts";
import { CheckArguments, Passages, ReviseArguments, SearchArguments, WriteArguments } from "./schemas.ts";

/** No tool changes a file of the user's, and each may fetch a URL. */
const annotations = { readOnlyHint: true, openWorldHint: true };
/** These also store a run and may spend money, so a client should not take them for harmless. */
const runAnnotations = { ...annotations, readOnlyHint: false, destructiveHint: false, idempotentHint: false };

/** Registers the tools. Each call is in `underWay` until it ends. */
export function addTools(server: McpServer, underWay: Set<Promise<unknown>>): void {
  /** The SDK turns whatever a job throws into a tool error. */
  const handler =
    <Arguments extends object, Outcome extends object>(
      job: (services: Services, options: NoInfer<Arguments> & Observers) => Promise<Outcome>,
      readable: (outcome: NoInfer<Outcome>) => string,
    ) =>
    async (given: Arguments, { mcpReq: call }: ServerContext): Promise<CallToolResult> => {
      const work = withProgress(call, (onEvent) =>
        withServices((services) => job(services, { ...given, onEvent, signal: call.signal }), { served: true }),
      );
      underWay.add(work);
      const outcome = await work.finally(() => underWay.delete(work));
      return {
        content: [{ type: "text", text: readable(outcome) }],
        structuredContent: Object.fromEntries(Object.entries(outcome)),
      };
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
    handler(write, readableWrite),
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
    handler(revise, readableWrite),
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
