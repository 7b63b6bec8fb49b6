import { Hono } from "hono";
import MarkdownIt from "markdown-it";
import { z } from "zod";
import { Citations, parseOptions } from "../../../src/options.ts";
import { render } from "../../jobs/render.ts";
import { storedRun } from "../../jobs/runs.ts";
import type { Download } from "../api.ts";
import { checkDownloads } from "../checks/downloads.ts";
import type { Desk } from "../desk.ts";
import { viewOf } from "../view.ts";

const Wanted = z.object({
  format: z.enum(["md", "html", "docx", "pdf", "xlsx", "csv"]),
  citations: Citations.optional(),
});

const FILES = [
  ["Word", "docx", ""],
  ["Word, without citations", "docx", "&citations=none"],
  ["Markdown", "md", ""],
  ["Evidence page", "html", ""],
] as const;

async function textDownloads(desk: Desk, id: string): Promise<Download[]> {
  const { blocks, task } = await viewOf(desk, id);
  const title = (blocks[0]?.kind === "title" && blocks[0].sentences[0]?.text) || task;
  return FILES.map(([label, format, query]) => ({
    label,
    path: `/runs/${id}/file?format=${format}${query}`,
    name: `${title.slice(0, 80)}.${format}`,
  }));
}

/** What a finished run can be handed on as. No model is needed for any of it. */
export function downloadRoutes(desk: Desk): Hono {
  const { services } = desk;
  return new Hono()
    .get("/runs/:id/downloads", async (c) => {
      const { id, job } = await storedRun(services, c.req.param("id"));
      return c.json(await (job === "check" ? checkDownloads : textDownloads)(desk, id));
    })
    .get("/runs/:id/file", async (c) => {
      const options = parseOptions(Wanted, c.req.query());
      const content = await render(services, { run: c.req.param("id"), ...options });
      const headers = { "Content-Type": "application/octet-stream", "Content-Disposition": "attachment" };
      return c.body(new Uint8Array(Buffer.from(content)), 200, headers);
    })
    .get("/runs/:id/clean", async (c) => {
      const text = String(await render(services, { run: c.req.param("id"), format: "md", citations: "none" }));
      return c.json({ text, html: new MarkdownIt().disable("image").render(text) });
    });
}
