import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { working } from "../../src/events.ts";
import { parseOptions } from "../../src/options.ts";
import { fileNameOf } from "../../src/queue/batch/folder.ts";
import { sharedSignal } from "../../src/queue/batch/signal.ts";
import { DraftOptions, type Reply } from "../../src/queue/envelope.ts";
import type { Services } from "../../src/services.ts";
import { IdeasContext, IdeasInput, type IdeasResult } from "../../src/team/ideas/state.ts";
import { checkWritable } from "./destinations.ts";
import { proposeIdeas } from "./ideator.ts";
import { observers } from "./options.ts";
import { saveOutputs } from "./outputs.ts";
import { Concurrency, withQueue } from "./queue.ts";

const IdeasOptions = z.strictObject({
  ...DraftOptions.shape,
  ...IdeasInput.shape,
  run: IdeasContext.shape.run,
  write: z.boolean().default(false),
  out: z.string().optional(),
  concurrency: Concurrency,
  ...observers,
});
export type IdeasOptions = z.input<typeof IdeasOptions>;

/** With `write`, `replies` has the team's reply to each idea, in their order. */
export type IdeasOutcome = IdeasResult & { replies: Reply[] };

export async function ideas(services: Services, given: IdeasOptions): Promise<IdeasOutcome> {
  const options = parseOptions(IdeasOptions, given);
  const { write, out, onEvent } = options;
  const signal = sharedSignal(options.signal);
  if (out && !write) throw new InputError("--out is the folder for the texts of --write.");
  if (out) await checkWritable(join(out, "text.md"));
  // The team writes from the very text that the ideator saw.
  const sources =
    options.sources.length > 0
      ? [{ snapshot: (await services.sources.snapshot(options.sources, { signal, onEvent })).id }]
      : [];
  const result = await proposeIdeas(services, { ...options, sources });
  if (!write || result.ideas.length === 0) return { ...result, replies: [] };

  const forTheTeam = z.object(DraftOptions.shape).parse({ ...options, sources });
  let done = 0;
  const replies = await withQueue(services, options, (queue) =>
    Promise.all(
      result.ideas.map(async ({ topic }, at) => {
        const { session_id } = await queue.send({
          sender_id: "ideator",
          receiver_id: "team",
          session_id: `${result.run_id}-${at + 1}`,
          message_type: "IDEA_PROPOSAL",
          payload: { topic, options: forTheTeam },
        });
        const reply = await queue.reply(session_id, { signal });
        if (out && reply.message_type === "DRAFT_RESPONSE" && reply.payload.result)
          await saveOutputs(services, [join(out, `${fileNameOf(topic, session_id)}.md`)], reply.payload.result);
        working({ writer: onEvent }, "team", `text ${++done} of ${result.ideas.length}`);
        return reply;
      }),
    ),
  );
  return { ...result, replies };
}
