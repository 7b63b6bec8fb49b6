import { z } from "zod";
import { InputError, messageOf } from "../errors.ts";
import { parseOptions } from "../options.ts";
import { type Agents, unknownAgent } from "./agent.ts";
import {
  ENVELOPE_VERSION,
  Envelope,
  inputOf,
  isRequest,
  PROTOCOL,
  type Reply,
  Request,
  withInput,
} from "./envelope.ts";
import type { Ledger, SetAside } from "./ledger.ts";

/** As JSON. Long material goes as a source, which is stored apart and once. */
const MOST_CHARACTERS = 4_000_000;
const TYPES: string[] = Envelope.options.map(({ shape }) => shape.message_type.value);

export type Refusal = Pick<SetAside, "reason" | "detail">;

/** The envelope in a message, or why there is none that an agent here can take. */
export function readEnvelope(message: unknown, agents: Agents): Envelope | Refusal {
  const { version, message_type: type } = z.looseObject({}).safeParse(message).data ?? {};
  if (typeof version === "number" && version > ENVELOPE_VERSION)
    return {
      reason: "unknown",
      detail: `Its version is ${version}, and this Copydesk reads ${ENVELOPE_VERSION}. Upgrade.`,
    };
  if (typeof type === "string" && !TYPES.includes(type))
    return {
      reason: "unknown",
      detail: `There is no message type ${JSON.stringify(type)}. The known ones are ${TYPES.join(", ")}.`,
    };
  const { data: envelope, error } = Envelope.safeParse(message);
  if (!envelope)
    return {
      reason: "invalid",
      detail: error.issues.map(({ path, message }) => `${path.join(".") || "message"}: ${message}`).join("; "),
    };
  if (!isRequest(envelope)) return envelope;
  if (!agents.has(envelope.receiver_id))
    return { reason: "unknown", detail: unknownAgent(agents, envelope.receiver_id).message };
  const { agent = envelope.receiver_id } = PROTOCOL[envelope.message_type];
  return agent === envelope.receiver_id
    ? envelope
    : { reason: "invalid", detail: `Only the ${agent} takes an ${envelope.message_type}.` };
}

async function admitRequest(ledger: Ledger, agents: Agents, request: Request): Promise<Request | Refusal> {
  const agent = agents.get(request.receiver_id);
  let packed = request;
  try {
    const input = agent && parseOptions(agent.input, inputOf(request));
    if (agent?.pack) packed = withInput(request, await agent.pack(input));
  } catch (error) {
    if (error instanceof InputError || error instanceof z.ZodError)
      return { reason: "invalid", detail: messageOf(error) };
    throw error;
  }
  if (JSON.stringify(packed).length > MOST_CHARACTERS)
    return { reason: "invalid", detail: `It has over ${MOST_CHARACTERS.toLocaleString("en")} characters.` };
  return (await ledger.open(packed))
    ? packed
    : { reason: "repeated", detail: "Its session is still waiting for the reply to another request." };
}

async function admitReply(ledger: Ledger, reply: Reply): Promise<Reply | Refusal> {
  const entry = await ledger.latest(reply.session_id);
  if (!entry) return { reason: "stale", detail: "No request was sent in its session." };
  const request = Request.safeParse(JSON.parse(entry.request)).data;
  const fits =
    request?.receiver_id === reply.sender_id && PROTOCOL[request.message_type].replies.includes(reply.message_type);
  if (!fits && !entry.reply)
    return { reason: "invalid", detail: "It doesn't answer its session's request: its type or its sender is another." };
  return fits && (await ledger.answer(entry.message_id, reply))
    ? reply
    : { reason: "stale", detail: "Its session has its reply already." };
}

/** Enters a message in the ledger: as an open request, as the reply to one, or among those set aside. */
export async function admit(ledger: Ledger, agents: Agents, message: unknown): Promise<Envelope | SetAside> {
  let outcome = readEnvelope(message, agents);
  if (!("reason" in outcome)) {
    if (await ledger.knows(outcome.message_id))
      outcome = { reason: "repeated", detail: "A message with its id was taken before." };
    else outcome = isRequest(outcome) ? await admitRequest(ledger, agents, outcome) : await admitReply(ledger, outcome);
  }
  return "reason" in outcome ? ledger.setAside(outcome.reason, outcome.detail, message) : outcome;
}
