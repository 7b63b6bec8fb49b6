import { hashOf } from "../hash.ts";
import type { RunStore } from "../runs/store.ts";

// Copydesk's own texts and reports are no evidence. They are known by their bytes, so one that the user has edited is the user's.

const keyOf = (content: string | Uint8Array): string =>
  `output.${hashOf(typeof content === "string" ? Buffer.from(content) : content)}`;

export const markAsOwn = (store: Pick<RunStore, "saveText">, content: string | Uint8Array): Promise<void> =>
  store.saveText(keyOf(content), "1");

export const isOwnOutput = async (store: Pick<RunStore, "text">, bytes: Uint8Array): Promise<boolean> =>
  bytes.length > 0 && (await store.text(keyOf(bytes))) !== undefined;
