import { Overwrite } from "@langchain/langgraph";
import { type Runtime, working } from "../../src/events.ts";
import { chooseTranslators } from "../../src/models/lineup.ts";
import { parseOptions } from "../../src/options.ts";
import { openRun } from "../../src/runs/run.ts";
import type { Services } from "../../src/services.ts";
import { languageOf } from "../../src/text/detect.ts";
import { nameOf } from "../../src/text/tags.ts";
import { storeOriginal } from "../../src/translation/original.ts";
import { withoutMarks } from "../../src/translation/segments.ts";
import {
  layoutOf,
  TranslateContext,
  TranslateInput,
  type TranslateState,
  type TranslateUpdate,
  titleOf,
} from "../../src/translation/state.ts";

/** Opens a translation: stores the original, tells its language, settles who works, and clears what an earlier run left. */
export const readerNode =
  (services: Pick<Services, "models" | "settings" | "store">) =>
  async (state: TranslateState, runtime: Runtime): Promise<TranslateUpdate> => {
    const input = parseOptions(TranslateInput, state);
    const context = parseOptions(TranslateContext, runtime.context ?? {});
    const stored = await storeOriginal(services, input);
    const { segments } = await layoutOf(services.store, { ...input, stored });
    const originalLanguage = await languageOf(segments.map(({ text }) => withoutMarks(text)).join(" "));

    const { lineup, warnings } = await chooseTranslators(services, context, runtime);
    working(
      runtime,
      "reader",
      `sentences: ${segments.length}, ${nameOf(originalLanguage)} to ${nameOf(input.language)}`,
    );
    const run = await openRun(services.store, { job: "translate", title: titleOf(input) }, lineup, context);
    return {
      text: "",
      file: "",
      from: "",
      stored,
      language: input.language,
      originalLanguage,
      run,
      run_id: run.id,
      attempts: {},
      disqualified: false,
      revisions: -1,
      status: null,
      warnings: new Overwrite(warnings),
    };
  };
