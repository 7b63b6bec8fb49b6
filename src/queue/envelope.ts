import { z } from "zod";
import { CheckContext, CheckInput, TeamContext, TeamInput } from "../options.ts";
import { CheckResult, Result } from "../result.ts";

export const ENVELOPE_VERSION = 1;

const Name = z.string().regex(/^\w[\w.:-]{0,199}$/, "takes up to 200 letters, digits and the marks . : - _");

const topic = TeamInput.shape.task.describe("What to write about: the task.");
const error = z.string().describe("What failed, in a line.");

/** Nobody waits at a queue's other end to answer a pause, and a run is named after its session. */
export const DraftOptions = z.strictObject({
  ...TeamInput.omit({ task: true }).shape,
  ...TeamContext.omit({ pause: true, unattended: true, run: true }).shape,
});
export const ReviewOptions = z.strictObject({ ...CheckInput.shape, ...CheckContext.omit({ run: true }).shape });

const message = <Type extends string, Payload extends z.ZodType>(type: Type, payload: Payload) =>
  z
    .object({
      version: z.literal(ENVELOPE_VERSION),
      sender_id: Name,
      receiver_id: Name.describe("For a request, the name of an agent."),
      message_id: Name.describe("Unique. A second message with the same one is set aside."),
      session_id: Name.describe("Shared by a request and its reply."),
      message_type: z.literal(type),
      payload,
    })
    .meta({ title: type });

export const Request = z.discriminatedUnion("message_type", [
  message("IDEA_PROPOSAL", z.strictObject({ topic, options: DraftOptions.optional() })),
  message("REVIEW_REQUEST", ReviewOptions),
  message("AGENT_REQUEST", z.strictObject({ input: z.json().describe("As the agent's own schema has it.") })),
]);
export type Request = z.infer<typeof Request>;

export const Reply = z.discriminatedUnion("message_type", [
  message(
    "DRAFT_RESPONSE",
    z.object({ topic, draft: z.string().describe("Empty if no text could be given."), result: Result.optional() }),
  ),
  message("DRAFT_ERROR", z.object({ topic, error })),
  message("REVIEW_RESPONSE", z.object({ result: CheckResult })),
  message("AGENT_RESPONSE", z.object({ output: z.json() })),
  message("AGENT_ERROR", z.object({ error })),
]);
export type Reply = z.infer<typeof Reply>;

export const Envelope = z.discriminatedUnion("message_type", [...Request.options, ...Reply.options]);
export type Envelope = z.infer<typeof Envelope>;

type Optional<Message, Key extends PropertyKey> = Message extends unknown
  ? Omit<Message, Key> & Partial<Pick<Message, Key & keyof Message>>
  : never;

/** An envelope as a sender writes it. The queue fills in what is left out. */
export type Message = Optional<z.input<typeof Envelope>, "version" | "sender_id" | "message_id" | "session_id">;

/** Which agent takes each request, and the replies that answer it. */
export const PROTOCOL: Record<Request["message_type"], { agent?: string; replies: Reply["message_type"][] }> = {
  IDEA_PROPOSAL: { agent: "team", replies: ["DRAFT_RESPONSE", "DRAFT_ERROR"] },
  REVIEW_REQUEST: { agent: "checker", replies: ["REVIEW_RESPONSE", "AGENT_ERROR"] },
  AGENT_REQUEST: { replies: ["AGENT_RESPONSE", "AGENT_ERROR"] },
};

export const isRequest = (envelope: Envelope): envelope is Request => envelope.message_type in PROTOCOL;

/** What a request gives its agent. */
export function inputOf({ message_type, payload }: Request): unknown {
  if (message_type === "IDEA_PROPOSAL") return { ...payload.options, task: payload.topic };
  return message_type === "AGENT_REQUEST" ? payload.input : payload;
}

/** The same request with another input. */
export function withInput(request: Request, input: unknown): Request {
  const { task, ...options } = z.looseObject({ task: z.unknown().optional() }).safeParse(input).data ?? {};
  const payloads = { IDEA_PROPOSAL: { topic: task, options }, REVIEW_REQUEST: input, AGENT_REQUEST: { input } };
  return Request.parse(JSON.parse(JSON.stringify({ ...request, payload: payloads[request.message_type] })));
}

/** The reply to a request, from its agent's output or from what went wrong. */
export function replyTo(request: Request, outcome: { output: unknown } | { error: string }): Reply {
  const { message_type: type, payload } = request;
  const [success, failure] = PROTOCOL[type].replies;
  const about = type === "IDEA_PROPOSAL" ? { topic: payload.topic } : {};
  const answer = (output: unknown): object => {
    if (type === "AGENT_REQUEST") return { output };
    return type === "REVIEW_REQUEST"
      ? { result: output }
      : { draft: Result.parse(output).final_output, result: output };
  };
  return Reply.parse({
    version: ENVELOPE_VERSION,
    sender_id: request.receiver_id,
    receiver_id: request.sender_id,
    message_id: crypto.randomUUID(),
    session_id: request.session_id,
    message_type: "error" in outcome ? failure : success,
    payload: {
      ...about,
      ...("error" in outcome ? outcome : answer(JSON.parse(JSON.stringify(outcome.output) ?? "null"))),
    },
  });
}
