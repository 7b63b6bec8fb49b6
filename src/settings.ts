import { resolve } from "node:path";
import envPaths from "env-paths";
import { InputError } from "./errors.ts";
import type { Patience } from "./models/retry.ts";

export type Environment = Record<string, string | undefined>;

/** All that comes from the environment, but for the model cache's variables. Never put in state: it holds keys. */
export interface Settings {
  home: string;
  model: string | undefined;
  /** Overrides the provider's window, in tokens. */
  window: number | undefined;
  patience: Patience;
  openai: { key: string | undefined; url: string | undefined };
  compatible: { key: string | undefined; url: string | undefined };
}

export function readSettings(env: Environment): Settings {
  const text = (name: string): string | undefined => env[name]?.trim() || undefined;
  const number = (name: string): number | undefined => {
    const value = text(name);
    if (value !== undefined && !(Number(value) > 0)) throw new InputError(`${name} must be a number above 0.`);
    return value === undefined ? undefined : Number(value);
  };
  return {
    home: resolve(text("COPYDESK_HOME") ?? envPaths("copydesk", { suffix: "" }).data),
    model: text("COPYDESK_MODEL"),
    window: number("COPYDESK_WINDOW"),
    patience: { attempts: 5, firstDelayMs: 500, timeoutMs: Math.ceil((number("COPYDESK_CALL_TIMEOUT") ?? 180) * 1000) },
    openai: { key: text("OPENAI_API_KEY"), url: text("OPENAI_BASE_URL") },
    compatible: { key: text("COPYDESK_COMPATIBLE_KEY"), url: text("COPYDESK_COMPATIBLE_URL") },
  };
}
