import { Hono } from "hono";
import { z } from "zod";
import { InputError } from "../../../src/errors.ts";
import { isKeyless } from "../../../src/models/lineup.ts";
import { Citations, parseOptions } from "../../../src/options.ts";
import { formPlan } from "../../../src/questions/form-plan.ts";
import { newRunId } from "../../../src/runs/run.ts";
import type { Services } from "../../../src/services.ts";
import { fill } from "../../jobs/questions.ts";
import { type ResumeOptions, resume } from "../../jobs/resume.ts";
import type { Desk } from "../desk.ts";
import { bodyOf, uploadOf } from "../requests.ts";
import type { QuestionsReply } from "./api.ts";
import { formDownloads, formFile } from "./downloads.ts";
import { formView, loadFormState, questionKey } from "./view.ts";

const Reply: z.ZodType<QuestionsReply> = z.union([
  z.strictObject({ leaveOut: z.array(z.string()) }),
  z.strictObject({ missed: z.string() }),
]);

/** A person's reply, as the command line would give it. */
async function decisionFor(
  services: Services,
  id: string,
  reply: QuestionsReply,
): Promise<Pick<ResumeOptions, "feedback" | "outline">> {
  const { questions, isPaused } = await loadFormState(services, id);
  if (!isPaused)
    throw new InputError("These questions have been dealt with already, perhaps in another tab. Reload this page.");
  if ("missed" in reply) {
    if (!reply.missed.trim()) throw new InputError("Say what was missed.");
    return { feedback: reply.missed };
  }
  const leftOut = questions.filter((question) => reply.leaveOut.includes(questionKey(question)));
  if (leftOut.length === questions.length) throw new InputError("Tick at least one question.");
  return { outline: { text: formPlan(questions, leftOut) } };
}

/** Starting a form, settling its questions, and handing it on. */
export function formRoutes({ services, choices, collections, work }: Desk): Hono {
  return new Hono()
    .put("/forms/:collection", async (c) => {
      if (isKeyless(choices, services.settings()))
        throw new InputError("Filling in a form needs a capable model, and this desk has none.");
      const form = await uploadOf(c);
      const files = await collections.files(c.req.param("collection"));
      const sources = files.filter(({ bytes }) => Buffer.compare(bytes, form.bytes) !== 0);
      if (sources.length === 0)
        throw new InputError("The form itself is your only source. Add the documents that hold the answers.");
      const id = newRunId();
      const options = { form, sources, task: c.req.query("note"), pause: true, run: id };
      await work.start(id, (observers) => fill(services, { ...options, ...choices, ...observers }));
      return c.json({ id });
    })
    .get("/forms/:id", async (c) => c.json(await formView(services, c.req.param("id"))))
    .post("/forms/:id/questions", async (c) => {
      const id = c.req.param("id");
      const decision = await decisionFor(services, id, await bodyOf(c, Reply));
      await work.start(id, (observers) => resume(services, { run: id, ...decision, ...observers }));
      return c.json({ id });
    })
    .get("/forms/:id/downloads", async (c) => c.json(await formDownloads(services, c.req.param("id"))))
    .get("/forms/:id/file", async (c) => {
      const { citations } = parseOptions(z.object({ citations: Citations }), c.req.query());
      const content = await formFile(services, c.req.param("id"), citations);
      const headers = { "Content-Type": "application/octet-stream", "Content-Disposition": "attachment" };
      return c.body(new Uint8Array(content), 200, headers);
    });
}
