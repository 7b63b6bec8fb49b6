import { z } from "zod";

/** Where writers put their text, most telling first. `outputs` is where LangSmith puts a value that is no object. */
const KEYS = [
  "final_output",
  "output",
  "outputs",
  "answer",
  "text",
  "content",
  "response",
  "result",
  "message",
  "messages",
  "choices",
  // A serialised LangChain message.
  "kwargs",
];

const Fields = z.looseObject({});
const Blocks = z.array(z.object({ type: z.string(), text: z.string().optional(), content: z.undefined().optional() }));

/** The text in a writer's output, or undefined if it has none in a known place. Of a conversation, the last message. */
export function textIn(output: unknown): string | undefined {
  if (typeof output === "string") return output;
  if (Array.isArray(output)) {
    const blocks = Blocks.safeParse(output).data;
    if (!blocks) return textIn(output.at(-1));
    return blocks.flatMap(({ type, text }) => (type === "text" || type === "output_text" ? text : [])).join("");
  }
  if (output === null) return "";
  const fields = Fields.safeParse(output).data;
  const texts = fields ? KEYS.map((key) => textIn(fields[key])) : [];
  return texts.find(Boolean) ?? texts.find((text) => text === "");
}
