import { Overwrite } from "@langchain/langgraph";
import { InputError } from "../../src/errors.ts";
import { working } from "../../src/events.ts";
import { chooseLineup, requireCapableModel } from "../../src/models/lineup.ts";
import { parseOptions } from "../../src/options.ts";
import { readColumns } from "../../src/questions/columns.ts";
import { inheritedCorrections } from "../../src/questions/family.ts";
import { FillInput, QuestionsContext, type StoredForm, TableInput, titleFor } from "../../src/questions/options.ts";
import type { QuestionsNode, QuestionsState, QuestionsUpdate } from "../../src/questions/state.ts";
import { loadForm, storeForm } from "../../src/questions/stored-form.ts";
import { withPicturesRead } from "../../src/research/pictures.ts";
import { openRun } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";
import { documentKey, type Snapshot, saveSnapshot } from "../../src/sources/snapshot.ts";

type Needs = Pick<Services, "ask" | "database" | "models" | "settings" | "sources" | "store">;
type Given = Pick<QuestionsState, "task" | "sources" | "citations" | "columns"> & { form: StoredForm | null };

async function tableInput({ settings }: Needs, state: QuestionsState): Promise<Given> {
  const input = parseOptions(TableInput, state);
  const columns = await readColumns(input.columns, settings());
  if (columns.length === 0 && !input.task)
    throw new InputError("Say what to find out about each document, or give the columns with --columns.");
  return { ...input, columns, form: null };
}

async function formInput(services: Needs, state: QuestionsState): Promise<Given> {
  const input = parseOptions(FillInput, state);
  return { ...input, columns: [], form: await storeForm(services, input.form) };
}

/** A form is never evidence for itself, even if it lies among the sources. */
async function withoutTheForm(services: Needs, snapshot: Snapshot, form: StoredForm): Promise<Snapshot> {
  const key = documentKey(form.name, await loadForm(services, form));
  const documents = snapshot.documents.filter((document) => document.key !== key);
  const own = snapshot.documents.find((document) => document.key === key);
  if (!own) return snapshot;
  if (documents.length === 0)
    throw new InputError("The form is the only source. Add the files to answer from with --source.");
  const warnings = snapshot.warnings.filter(({ message }) => !message.startsWith(`${own.source}: `));
  return saveSnapshot(services.store, { ...snapshot, documents, warnings });
}

/** Opens a table or a form: stores what it was given, settles the models, and clears what an earlier run left. */
export const openerNode =
  (services: Needs, job: "table" | "fill"): QuestionsNode =>
  async (state, runtime): Promise<QuestionsUpdate> => {
    const context = parseOptions(QuestionsContext, runtime.context ?? {});
    requireCapableModel(job, context, services.settings());
    const given = await (job === "table" ? tableInput : formInput)(services, state);
    const all = await services.sources.snapshot(given.sources, {
      mayBeScans: true,
      except: [state.form, state.columns],
      signal: runtime.signal,
      onEvent: runtime.writer,
    });
    const snapshot = given.form ? await withoutTheForm(services, all, given.form) : all;
    const { lineup, warnings } = await chooseLineup(
      services,
      { ...context, steps: "large", judge: "model" },
      true,
      runtime,
    );
    working(runtime, "opener", `${lineup.model}, sources: ${snapshot.documents.length}`);
    const run = await openRun(services.store, { job, title: titleFor(given) }, lineup, context);
    if (services.settings().roots) run.served = true;
    // Only `refresh` may name a parent, which it has admitted.
    const isOwnRun = (await services.store.run(run.id))?.request !== null;
    const parent = isOwnRun ? state.parent : undefined;
    const read = await withPicturesRead(services, snapshot.id, { run, runtime });
    return {
      ...given,
      sources: read.sources,
      run,
      run_id: run.id,
      parent,
      ...(await inheritedCorrections(services, run.id, parent)),
      // A proposed question stands alone. Beside a person's own, the request may say what they mean.
      background: given.columns.length > 0 ? given.task : "",
      status: null,
      questions: [],
      rows: [],
      wishes: [],
      decision: null,
      warnings: new Overwrite([...read.warnings, ...warnings]),
    };
  };
