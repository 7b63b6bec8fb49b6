import { z } from "zod";
import { InputError, RunStopped } from "../src/errors.ts";
import { parseOptions, Source } from "../src/options.ts";
import { type CheckResult, leafFindings } from "../src/result.ts";
import type { CheckOptions } from "./jobs/check.ts";
import { withoutCitations } from "./langsmith/citations.ts";
import { textIn } from "./langsmith/text.ts";
import { withServices } from "./services.ts";

/** As for `check`. Without `sources`, each example's inputs must have them. */
export type SupportedSentencesOptions = Partial<
  Pick<CheckOptions, "sources" | "model" | "judge" | "strict" | "offline">
>;

/** Fits LangSmith's evaluator types by its shape, so that it needs no particular release of `langsmith`. */
type Evaluator = (example: {
  inputs?: Record<string, unknown>;
  outputs: unknown;
}) => Promise<{ key: string; score: number; comment: string }>;

const KEY = "supported_sentences";

/** A dataset may be someone else's, and its paths are read as a served graph's are. */
const ExampleInputs = z.object({
  sources: z.array(Source, "is missing: put a list in the example's inputs, or give it to supportedSentences()"),
});

/** The check's verdicts are kept for the next evaluation, but its run is not. */
function checkUnlisted(options: CheckOptions, served: boolean): Promise<CheckResult> {
  return withServices(
    async (services) => {
      const [{ check }, { removeRun }, { newRunId }] = await Promise.all([
        import("./jobs/check.ts"),
        import("./jobs/run.ts"),
        import("../src/runs/run.ts"),
      ]);
      const run = newRunId();
      try {
        return await check(services, { ...options, run });
      } catch (error) {
        // Its advice to resume would name a run that is gone.
        throw error instanceof RunStopped ? error.cause : error;
      } finally {
        await removeRun(services, run);
      }
    },
    { served },
  );
}

function scoreOf({ sentences, warnings }: CheckResult): { score: number; comment: string } {
  // A waived sentence counts as a claim, or a writer could raise its own score with a comment.
  const claims = leafFindings(sentences).filter(({ verdict }) => verdict !== "no_claim");
  const others = claims.filter(({ verdict }) => verdict !== "supported" && verdict !== "not_stated");
  const supported = claims.length - others.length;
  return {
    score: supported / Math.max(claims.length, 1),
    comment: [
      claims.length === 0 ? "The text claims nothing." : `Supported: ${supported} of ${claims.length}.`,
      ...others.map(({ verdict, text, reason }) => `${verdict}: ${text} (${reason})`),
      ...warnings.map(({ message }) => `warning: ${message}`),
    ].join("\n"),
  };
}

/**
 * Makes a LangSmith evaluator for any writer's output. Its score is the share of the sentences with a claim that the
 * sources support, and 0 for a text with none. A Copydesk result is checked afresh: its own verdicts are not read.
 */
export function supportedSentences({ sources, ...options }: SupportedSentencesOptions = {}): Evaluator {
  return async function supported_sentences({ inputs = {}, outputs }) {
    const against = sources ?? parseOptions(ExampleInputs, inputs).sources;
    // A writer that threw leaves no outputs. Left unscored, it would raise the average.
    const output = Object.keys(outputs ?? {}).length === 0 ? "" : textIn(outputs);
    if (output === undefined)
      throw new InputError("The outputs hold no text to score. Return a string, a chat message or { output }.");
    const text = withoutCitations(output);
    if (!text.trim()) return { key: KEY, score: 0, comment: "The text is empty." };
    return { key: KEY, ...scoreOf(await checkUnlisted({ ...options, text, sources: against }, !sources)) };
  };
}
