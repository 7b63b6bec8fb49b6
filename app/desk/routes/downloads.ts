import { type Context, Hono } from "hono";
import MarkdownIt from "markdown-it";
import { z } from "zod";
import { Citations, parseOptions } from "../../../src/options.ts";
import type { Result } from "../../../src/result.ts";
import { markAsOwn } from "../../../src/sources/own-outputs.ts";
import { endingsFor, loadRecord } from "../../jobs/outputs.ts";
import { render } from "../../jobs/render.ts";
import { resultOf, storedRun } from "../../jobs/runs.ts";
import type { Download } from "../api.ts";
import { checkDownloads } from "../checks/downloads.ts";
import type { Desk } from "../desk.ts";
import { fileStemOf } from "../updates/file-names.ts";
import { movementOf, trackedMovement } from "../updates/movement.ts";

const Wanted = z.object({
  format: z.enum(["md", "html", "docx", "pdf", "xlsx", "csv"]),
  citations: Citations.optional(),
});

/** `suffix` tells apart the files that would have one name. */
const FILES = [
  { label: "Word", format: "docx" },
  { label: "Word, without citations", format: "docx", query: "&citations=none", suffix: " (without citations)" },
  { label: "PDF", format: "pdf" },
  { label: "PDF, without citations", format: "pdf", query: "&citations=none", suffix: " (without citations)" },
  { label: "Excel", format: "xlsx" },
  { label: "CSV", format: "csv" },
  { label: "Markdown", format: "md" },
  { label: "Evidence page", format: "html", suffix: " (evidence)" },
];

async function textDownloads(desk: Desk, result: Result): Promise<Download[]> {
  const record = await loadRecord(desk.services, result);
  const endings = await endingsFor(record);
  const stem = await fileStemOf(desk, record);
  const isCited = result.route === "researched" && record.citations !== "none";
  const files = FILES.filter(({ format, query }) => endings.includes(`.${format}`) && (isCited || !query)).map(
    ({ label, format, query = "", suffix = "" }) => ({
      label: record.template && format === "pdf" ? `${label} (not in your template)` : label,
      path: `/runs/${result.run_id}/file?format=${format}${query}`,
      name: `${stem}${suffix}.${format}`,
    }),
  );
  const tracked = (await movementOf(desk, result.run_id))?.tracked;
  return tracked ? [...files, tracked] : files;
}

function attachment(c: Context, content: string | Buffer): Response {
  const headers = { "Content-Type": "application/octet-stream", "Content-Disposition": "attachment" };
  return c.body(new Uint8Array(Buffer.from(content)), 200, headers);
}

/** What a finished run can be handed on as. No model is needed for any of it. */
export function downloadRoutes(desk: Desk): Hono {
  const { services } = desk;
  return new Hono()
    .get("/runs/:id/downloads", async (c) => {
      const run = await storedRun(services, c.req.param("id"));
      if (run.job === "check") return c.json(await checkDownloads(desk, run.id));
      const result = resultOf(run);
      return c.json(result ? await textDownloads(desk, result) : []);
    })
    .get("/runs/:id/file", async (c) => {
      const options = parseOptions(Wanted, c.req.query());
      const { id, job } = await storedRun(services, c.req.param("id"));
      const content = await render(services, { run: id, ...options });
      // A download may be saved into a folder of sources. What a check gives back may be the user's own text.
      if (job !== "check") await markAsOwn(services.store, content);
      return attachment(c, content);
    })
    .get("/runs/:id/moved/file", async (c) => {
      const content = await trackedMovement(desk, c.req.param("id"));
      await markAsOwn(services.store, content);
      return attachment(c, content);
    })
    .get("/runs/:id/clean", async (c) => {
      const text = String(await render(services, { run: c.req.param("id"), format: "md", citations: "none" }));
      return c.json({ text, html: new MarkdownIt().disable("image").render(text) });
    });
}
