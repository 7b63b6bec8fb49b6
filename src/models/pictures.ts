import { ModelError } from "../errors.ts";
import type { Message } from "../runs/store.ts";
import type { ChatRequest } from "./chat.ts";

/** About the most that a provider charges for an A4 page at 150 dots an inch. */
export const TOKENS_OF_A_PICTURE = 2800;

/** A model that was thought to take pictures has refused one. */
export class PicturesRefused extends ModelError {}

export const isAboutPictures = (said: string): boolean => /image|vision|multi-?modal/i.test(said);

type ContentBlock = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };
export type Turn = { role: Message["role"]; content: string | ContentBlock[] };

/** A request's messages, with its pictures after the first user message's text. Every client converts this form. */
export function turnsWithPictures({ messages, pictures = [] }: ChatRequest): Turn[] {
  const first = messages.findIndex(({ role }) => role === "user");
  const blocks = pictures.map((url): ContentBlock => ({ type: "image_url", image_url: { url } }));
  return messages.map(({ role, content }, at) =>
    at === first && blocks.length > 0
      ? { role, content: [{ type: "text", text: content }, ...blocks] }
      : { role, content },
  );
}
