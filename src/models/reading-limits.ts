import { type Runtime, warn } from "../events.ts";
import type { TeamContext } from "../options.ts";
import type { Warning } from "../result.ts";
import type { ChatModel } from "./chat.ts";

/** What one prompt's sources may fill. The rest of a window is for the instructions and the reply, and of a budget for other roles. */
export const READING_SHARE = { ofTheWindow: 0.7, ofTheBudget: 0.4 };

const figure = (tokens: number): string => Math.floor(tokens).toLocaleString("en");

/** Says so if the user asked to read more at a time than the run's smallest window, or its token budget, allows. */
export function warnIfReadingIsCut(
  { readTokens = 0, tokenBudget = Infinity }: Pick<TeamContext, "readTokens" | "tokenBudget">,
  { name, window }: ChatModel,
  runtime: Runtime,
): Warning[] {
  const forTheWindow = window * READING_SHARE.ofTheWindow;
  const most = Math.min(forTheWindow, tokenBudget * READING_SHARE.ofTheBudget);
  if (readTokens <= most) return [];
  const why =
    most === forTheWindow
      ? `the window of ${name} is taken as ${figure(window)} tokens. If it is larger, set COPYDESK_WINDOW`
      : "the rest of --token-budget is needed to write and to check";
  return [
    warn(runtime, "read_tokens_cut", `--read-tokens ${figure(readTokens)} is cut to ${figure(most)}, since ${why}.`),
  ];
}
