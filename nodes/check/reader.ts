import { Overwrite } from "@langchain/langgraph";
import type { CheckState, CheckUpdate } from "../../src/check/state.ts";
import { storeGivenTexts, titleOf } from "../../src/document/given/given-text.ts";
import { type Runtime, working } from "../../src/events.ts";
import { chooseCheckers } from "../../src/models/lineup.ts";
import { CheckContext, CheckInput, parseOptions } from "../../src/options.ts";
import { withPicturesRead } from "../../src/research/pictures.ts";
import { openRun } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";

/** Opens a check: stores the documents and the sources, settles who judges, and clears what an earlier run left. */
export const readerNode =
  (services: Pick<Services, "ask" | "models" | "settings" | "sources" | "store">) =>
  async (state: CheckState, runtime: Runtime): Promise<CheckUpdate> => {
    const given = parseOptions(CheckInput, state);
    const context = parseOptions(CheckContext, runtime.context ?? {});
    const files = await storeGivenTexts(services, given);
    const snapshot = await services.sources.snapshot(given.sources, {
      mayBeScans: true,
      signal: runtime.signal,
      onEvent: runtime.writer,
    });
    const { lineup, warnings } = await chooseCheckers(services, context, given.fix, runtime);
    working(
      runtime,
      "reader",
      `sources: ${snapshot.documents.length}, judge: ${lineup.judge === "model" ? lineup.model : lineup.judge}`,
    );

    const run = await openRun(services.store, { job: "check", title: titleOf(given) }, lineup, context);
    const read = await withPicturesRead(services, snapshot.id, { run, runtime });
    const input = { ...given, text: "", files, sources: read.sources };
    return {
      ...input,
      run,
      run_id: run.id,
      status: null,
      fixes: [],
      diff: "",
      warnings: new Overwrite([...read.warnings, ...warnings]),
    };
  };
