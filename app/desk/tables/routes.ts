import { Hono } from "hono";
import pLimit from "p-limit";
import { z } from "zod";
import { InputError } from "../../../src/errors.ts";
import { isKeyless } from "../../../src/models/lineup.ts";
import { parseOptions } from "../../../src/options.ts";
import { columnsFrom, columnsInFile } from "../../../src/questions/columns.ts";
import { GivenColumn, TableInput } from "../../../src/questions/options.ts";
import { newRunId } from "../../../src/runs/run.ts";
import { table } from "../../jobs/questions.ts";
import { correctCell, extendTable, resumeWithColumns } from "../../jobs/table-changes.ts";
import type { Desk } from "../desk.ts";
import { bodyOf, uploadOf } from "../requests.ts";
import { cellView, findCell } from "./cell.ts";
import { tableDownloads } from "./downloads.ts";
import { gridSender } from "./grid.ts";
import { shownTables } from "./shown.ts";

/** With more documents, even a person's own columns are first tried on a few, beside an estimate for the rest. */
const MOST_DOCUMENTS_UNASKED = 20;
const LONGEST_VALUE = 4000;

/** Never a string, which the job would take for a path. */
const Columns = z.array(GivenColumn).default([]);
const Starting = z.strictObject({ collection: z.string(), task: TableInput.shape.task, columns: Columns });
const Approving = z.strictObject({ columns: Columns, isTrial: z.boolean().default(false) });
const Adding = z.strictObject({
  columns: Columns,
  documents: z.strictObject({ collection: z.string(), names: z.array(z.string()) }).optional(),
});
const Address = z.object({ row: z.string(), at: z.coerce.number().int().min(0) });
const Correcting = Address.extend({ text: z.string().nullable() });

export function tableRoutes(desk: Desk): Hono {
  const { services, choices, collections, work } = desk;
  const tables = shownTables(desk);
  const gridSince = gridSender(services.store);
  /** Each correction takes in those before it, so they must not overlap. */
  const inTurn = pLimit(1);
  /** A child keeps its parent's model. */
  const { offline } = choices;

  return new Hono()
    .post("/tables", async (c) => {
      const { collection, task, columns } = await bodyOf(c, Starting);
      if (isKeyless(choices, services.settings())) throw new InputError("A table needs a capable model.");
      if (!task && columns.length === 0) throw new InputError("Say what you want to know, or list the columns.");
      const id = newRunId();
      const sources = await collections.files(collection);
      const pause = columns.length === 0 || sources.length > MOST_DOCUMENTS_UNASKED;
      const options = { ...choices, task, columns, sources, pause, run: id };
      await work.start(id, (observers) => table(services, { ...options, ...observers }));
      return c.json({ id });
    })
    .put("/tables/columns", async (c) => {
      const { name, bytes } = await uploadOf(c);
      const listed = await columnsInFile(name, bytes).catch((error: unknown) => {
        throw error instanceof InputError
          ? new InputError(`Can't read the columns in ${name}: ${error.message}.`)
          : error;
      });
      return c.json(columnsFrom(listed));
    })
    .post("/tables/:id/approval", async (c) => {
      const id = c.req.param("id");
      const answer = await bodyOf(c, Approving);
      await work.start(id, (observers) => resumeWithColumns(services, { run: id, ...answer, ...observers }));
      return c.json({ id });
    })
    .post("/tables/:id/additions", async (c) => {
      const name = newRunId();
      const { columns, documents } = await bodyOf(c, Adding);
      const wanted = new Set(documents?.names);
      const files = documents ? await collections.files(documents.collection) : [];
      const sources = files.filter((file) => wanted.has(file.name));
      const options = { run: c.req.param("id"), name, offline, columns, sources };
      await work.start(name, (observers) => extendTable(services, { ...options, ...observers }));
      return c.json({ id: name });
    })
    .post("/tables/:id/corrections", async (c) => {
      const name = newRunId();
      const run = c.req.param("id");
      const { text, ...address } = await bodyOf(c, Correcting);
      if (text && text.length > LONGEST_VALUE)
        throw new InputError(`That is too long: a cell holds up to ${LONGEST_VALUE} characters.`);
      const position = findCell(await tables.recall(run), address);
      const options = { run, name, offline, text, ...position };
      await work.run(name, (observers) => inTurn(() => correctCell(services, { ...options, ...observers })));
      return c.json({ id: name });
    })
    .get("/tables/:id/grid", async (c) =>
      c.json(await gridSince(await tables.load(c.req.param("id")), c.req.query("since") ?? "")),
    )
    .get("/tables/:id/cell", async (c) =>
      c.json(cellView(await tables.recall(c.req.param("id")), parseOptions(Address, c.req.query()))),
    )
    .get("/tables/:id/downloads", async (c) => {
      const { id, title } = await tables.recall(c.req.param("id"));
      return c.json(tableDownloads(id, title));
    });
}
