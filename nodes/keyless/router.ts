import { lengthIn } from "../../src/keyless/topic.ts";

/** Keyless, the router takes no decision. It only reads a length such as "500 words" from the task. */
export const lengthAsked = (task: string): number | undefined => lengthIn(task);
