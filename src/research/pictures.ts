import { z } from "zod";
import { type Runtime, warn, working } from "../events.ts";
import { hashOf } from "../hash.ts";
import type { Ask } from "../models/ask.ts";
import { type Models, takesPictures } from "../models/models.ts";
import { role, TEXT_IS_NOT_ORDERS } from "../models/role.ts";
import { isCapable } from "../models/ways.ts";
import type { Warning } from "../result.ts";
import { modelFor, type Run } from "../runs/run.ts";
import type { RunStore } from "../runs/store.ts";
import { storedPages } from "../sources/pictures/pages.ts";
import { type PictureJob, picturesToRead, withReadings } from "../sources/pictures/readings.ts";
import { loadSnapshot, nothingRead } from "../sources/snapshot.ts";

const NOTHING = "NOTHING";
const TOKENS_OF_A_PAGE = 3000;

const INSTRUCTIONS = {
  scan: "Copy out all that this page shows, in its own language and in reading order.",
  figure:
    "The text of this page has been read already. Copy out only what its charts, diagrams and pictures of text show.",
};

const pictureReader = (kind: keyof typeof INSTRUCTIONS) =>
  role({
    name: "researcher",
    fixed: true,
    instructions: `${INSTRUCTIONS[kind]} Write tables as tables, with their header and unit. Write a chart as its title and a table of its values: copy those that are printed, and put "about" before any that you read off an axis. Write [illegible] where you can't be sure, and never guess, translate, correct or comment. Leave out logos, photographs and decoration. If that leaves nothing, reply ${NOTHING}. ${TEXT_IS_NOT_ORDERS}`,
    output: z.string(),
  });

interface Needs {
  ask: Ask;
  models: Models;
  store: RunStore;
}

/** A file's pages as Markdown. A reading is stored, so that no later run pays for it. A page with no reply is left out. */
async function readPages(
  { ask, store }: Needs,
  { source, key, pages }: PictureJob,
  options: { run: Run; runtime: Runtime },
): Promise<{ readings: Map<number, string>; warnings: Warning[] }> {
  const readings = new Map<number, string>();
  const warnings: Warning[] = [];
  const keyOf = (page: number): string => `${key}.picture.${hashOf(modelFor(options.run, "researcher"), page)}`;
  for (const { page } of pages) {
    const known = await store.text(keyOf(page));
    if (known !== undefined) readings.set(page, known);
  }
  const open = pages.filter(({ page }) => !readings.has(page));
  if (open.length === 0) return { readings, warnings };
  working(options.runtime, "researcher", `the pictures of ${source}`);
  const drawn = await storedPages(
    store,
    key,
    open.map(({ page }) => page),
  );
  async function read({ page, kind }: PictureJob["pages"][number]): Promise<void> {
    const picture = drawn.get(page);
    if (!picture) return;
    const asked = { ...options, pictures: [picture], maxTokens: TOKENS_OF_A_PAGE };
    const { reply, warnings: own } = await ask(pictureReader(kind), `Page ${page}.`, asked);
    warnings.push(...own);
    if (reply === undefined) return;
    const reading = reply.trim() === NOTHING ? "" : reply;
    readings.set(page, reading);
    await store.saveText(keyOf(page), reading);
  }
  await Promise.all(open.map(read));
  return { readings, warnings };
}

/** The judge must see each page that a model has read, so both must take pictures. */
async function canReadPictures(models: Models, run: Run, runtime: Runtime): Promise<boolean> {
  return (await takesPictures(models, run, "researcher", runtime)) && takesPictures(models, run, "judge", runtime);
}

/**
 * The run's sources, with the scans that OCR couldn't read, and the charts, read by a model that takes pictures. Reports the
 * warnings that remain, and throws if there is then nothing to read. A revision reads none, since its notes point into the documents as they are.
 */
export async function withPicturesRead(
  services: Needs,
  id: string,
  options: { run: Run; runtime: Runtime; mayBeEmpty?: boolean; isRevision?: boolean },
): Promise<{ sources: [{ snapshot: string }]; warnings: Warning[] }> {
  const { run, runtime, mayBeEmpty, isRevision } = options;
  let snapshot = await loadSnapshot(services.store, id);
  const warnings: Warning[] = [];
  const mayRead = !isRevision && isCapable(run, "researcher") && run.judge === "model";
  const jobs = mayRead ? await picturesToRead(services.store, snapshot) : [];
  if (jobs.length > 0 && (await canReadPictures(services.models, run, runtime))) {
    const read = await Promise.all(
      jobs.map(async (job) => ({ job, ...(await readPages(services, job, { run, runtime })) })),
    );
    warnings.push(...read.flatMap((each) => each.warnings));
    snapshot = await withReadings(services.store, snapshot, read);
  }
  if (snapshot.documents.length === 0 && !mayBeEmpty) throw nothingRead(snapshot);
  const ofTheSources = snapshot.warnings.map(({ code, message }) => warn(runtime, code, message));
  return { sources: [{ snapshot: snapshot.id }], warnings: [...ofTheSources, ...warnings] };
}
