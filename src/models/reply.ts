import { z } from "zod";
import type { Completion } from "../runs/store.ts";
import { repliesInText } from "./role.ts";

export type Parsed<Reply> = { reply: Reply } | { fault: string };

const withoutThinking = (text: string): string => text.replace(/^\s*<think>[\s\S]*?<\/think>/, "");

/** The Markdown in a reply, past any thinking, and out of a code fence round all of it. */
function markdownIn(text: string): string {
  const answer = withoutThinking(text).trim();
  return /^```(?:markdown|md)\n([\s\S]*)\n```$/.exec(answer)?.[1] ?? answer;
}

/** The JSON object in a reply, past any thinking, prose or code fence around it. */
export function jsonIn(text: string): unknown {
  const answer = withoutThinking(text);
  const fenced = /^```(?:json)?\s*\n([\s\S]*?)^```/m.exec(answer)?.[1] ?? "";
  for (const candidate of [answer, fenced, answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)]) {
    try {
      return JSON.parse(candidate);
    } catch {
      // The next candidate is a narrower cut of the same reply.
    }
  }
  return undefined;
}

/** A cut-off reply is a fault even if it parses: it must never pass as whole. */
export function parseReply<Reply>(completion: Completion, schema: z.ZodType<Reply>): Parsed<Reply> {
  if (completion.refusal) return { fault: `it was declined (${completion.refusal})` };
  if (completion.spoiled) return { fault: completion.spoiled };
  if (completion.truncated) return { fault: "it was cut off at the token limit" };
  const json = repliesInText({ output: schema }) ? markdownIn(completion.text) : jsonIn(completion.text);
  if (json === undefined) return { fault: "it held no JSON" };
  const parsed = schema.safeParse(json);
  if (parsed.success) return { reply: parsed.data };
  const faults = parsed.error.issues.slice(0, 3).map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
  return { fault: `it broke the schema (${faults.join("; ")})` };
}
