import type { Message } from "../runs/store.ts";
import type { ChatModel } from "./chat.ts";
import type { Role } from "./role.ts";
import { askForShape, type JsonSchema } from "./shape.ts";

/** How the prompts of roles that read sources begin. Nothing in it names a role, so that a provider can cache it for all. */
export interface Prefix {
  system: string;
  /** The sources that other calls of the run begin with too. The cache marker follows them. */
  shared: string;
  /** Those that only this call needs. */
  own: string;
}

export interface Prompt {
  messages: Message[];
  /** The schema that the server is to hold the reply to, if it is. */
  schema: JsonSchema | undefined;
}

/**
 * Builds a role's prompt, with its schema once: in the request where the server shows that to its model, and otherwise in
 * words. After a prefix it is always in words, since a hosted provider caches nothing across requests whose schemas differ.
 */
export function promptFor(
  { name, instructions, format, examples }: Role<unknown>,
  input: string | object,
  { schema, prefix }: { schema: JsonSchema | undefined; prefix: Prefix | undefined },
  { schemas }: Pick<ChatModel, "schemas">,
): Prompt {
  const isShown = schema !== undefined && schemas === "shown" && !prefix;
  const sent = isShown || schemas === "grammar" || examples ? schema : undefined;
  const shape = schema ? askForShape(name, schema) : `Reply as the ${name}, in Markdown.`;
  const brief = [instructions, format, !isShown && !examples && shape].filter(Boolean).join("\n\n");
  const given = typeof input === "string" ? input : JSON.stringify(input);
  if (prefix) {
    const messages: Message[] = [
      { role: "system", content: prefix.system },
      { role: "user", content: `${prefix.shared}${prefix.own}${brief}\n\n${given}` },
    ];
    return { messages, schema: sent };
  }
  const shown = (examples ?? []).flatMap((example): Message[] => [
    { role: "user", content: example.input },
    { role: "assistant", content: JSON.stringify(example.reply) },
  ]);
  return { messages: [{ role: "system", content: brief }, ...shown, { role: "user", content: given }], schema: sent };
}

const LONGEST_QUOTED_REPLY = 2000;

/** The prompt again, with what was wrong with its reply. Now the server is to enforce the schema, cached or not. */
export const repairOf = (
  { messages }: Prompt,
  schema: JsonSchema | undefined,
  reply: string,
  fault: string,
): Prompt => ({
  schema,
  messages: [
    ...messages,
    { role: "assistant", content: reply.slice(0, LONGEST_QUOTED_REPLY) || "(nothing)" },
    { role: "user", content: `That reply could not be used: ${fault}. Send the whole reply again, corrected.` },
  ],
});
