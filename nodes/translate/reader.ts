import { Overwrite } from "@langchain/langgraph";
import { InputError } from "../../src/errors.ts";
import { type Runtime, warn, working } from "../../src/events.ts";
import { chooseLineup, isEmbedded } from "../../src/models/lineup.ts";
import { parseOptions } from "../../src/options.ts";
import { modelFor, openRun } from "../../src/runs/run.ts";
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

    const { lineup, warnings } = await chooseLineup(services, context, false, runtime);
    if (lineup.model === "none")
      throw new InputError(`A translation needs a model. ${warnings[0]?.message ?? "Name one with --model."}`);
    // An embedded chat model never judges alone, and the embedded judge reads only English.
    const isSmall = isEmbedded(modelFor(lineup, "judge"));
    lineup.judge = isSmall ? "rules" : (context.judge ?? "model");
    if (isSmall) {
      const message =
        "The embedded models serve English only: expect mistakes, which only the rules on figures can catch. Name a larger model with --model.";
      warnings.push(warn(runtime, "language_unsupported", message));
    }
    working(
      runtime,
      "reader",
      `${segments.length} sentences, ${nameOf(originalLanguage)} to ${nameOf(input.language)}`,
    );
    // Told what was wrong, a small model translates the complaint.
    const maxRevisions = lineup.steps === "small" ? 0 : context.maxRevisions;
    const run = await openRun(services.store, { job: "translate", title: titleOf(input) }, lineup, {
      ...context,
      maxRevisions,
    });
    return {
      ...{ text: "", file: "", from: "", stored, language: input.language, originalLanguage },
      ...{ run, run_id: run.id, attempts: {}, disqualified: false, revisions: -1, status: null },
      notices: new Overwrite(warnings),
    };
  };
