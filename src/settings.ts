import { delimiter, resolve } from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { InputError } from "./errors.ts";
import { secretsInAddress } from "./secrets.ts";

export type Environment = Record<string, string | undefined>;

/** All that comes from the environment, but for the model cache's variables. Never put in state: it holds keys. */
export interface Settings {
  home: string;
  /** With PostgreSQL, runs and the queue are there, and the home holds only indexes. */
  databaseUrl: string | undefined;
  /** The folders that a served graph may read. Undefined where the user drives the run, and may name anything. */
  roots: string[] | undefined;
  web: {
    wikipedia: string;
    tavily: string;
    tavilyKey: string | undefined;
    searxng: string | undefined;
    allowedHosts: string[];
    /** How a site's owner can reach the user. */
    contact: string | undefined;
  };
  /** For the coding team. In Studio nothing else can name these. */
  code: { repo: string | undefined; test: string | undefined; coder: string | undefined };
  model: string | undefined;
  /** Overrides the provider's window, in tokens. */
  window: number | undefined;
  /** Overrides whether the model is thought to take pictures. */
  pictures: boolean | undefined;
  patience: RetryLimits;
  openai: Access;
  anthropic: Access;
  gemini: Access;
  openrouter: Access;
  azure: Access;
  ollama: string;
  compatible: Access;
  /** Every key and password, for `redact`. */
  secrets: string[];
}

export interface Access {
  key: string | undefined;
  url: string | undefined;
}

export const isWebAddress = (text: string | undefined): text is string =>
  /^https?:\/\//i.test(text ?? "") && URL.canParse(text ?? "");

/** Ollama's own variable is often a bare host, with or without its port. */
const ollamaAddress = (host: string): string =>
  isWebAddress(host) ? host : `http://${host}${/:\d+$/.test(host) ? "" : ":11434"}`;

/** The variables of the services that Copydesk reaches, with those that only their clients read. */
const OF_A_SERVICE =
  /^(?:COPYDESK|OPENAI|ANTHROPIC|GEMINI|GOOGLE|OPENROUTER|AZURE_OPENAI|OLLAMA|TAVILY|HF|HTTPS?|ALL)_/i;

export function secretsIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => {
    if (!OF_A_SERVICE.test(name)) return [];
    if (/_(?:KEY|TOKEN)$/.test(name)) return [value.trim()];
    return /_(?:URL|ENDPOINT|HOST|PROXY)$/i.test(name) ? secretsInAddress(value.trim()) : [];
  });
}

export function readSettings(env: Environment, served = false): Settings {
  const text = (name: string): string | undefined => env[name]?.trim() || undefined;
  const base = (name: string): string | undefined => text(name)?.replace(/(?:\/w\/api\.php|\/search)?\/*(?=\?|$)/, "");
  const number = (name: string): number | undefined => {
    const value = text(name);
    if (value !== undefined && !(Number(value) > 0)) throw new InputError(`${name} must be a number above 0.`);
    return value === undefined ? undefined : Number(value);
  };
  const pictures = z.stringbool().optional().safeParse(text("COPYDESK_PICTURES"));
  if (!pictures.success) throw new InputError("COPYDESK_PICTURES must be on or off.");
  const databaseUrl = text("COPYDESK_DATABASE_URL");
  if (databaseUrl && !/^postgres(?:ql)?:\/\//i.test(databaseUrl))
    throw new InputError("COPYDESK_DATABASE_URL must start with postgres://.");
  return {
    home: resolve(text("COPYDESK_HOME") ?? envPaths("copydesk", { suffix: "" }).data),
    databaseUrl,
    roots: served
      ? (text("COPYDESK_ROOTS") ?? ".")
          .split(delimiter)
          .filter(Boolean)
          .map((root) => resolve(root))
      : undefined,
    web: {
      wikipedia: base("COPYDESK_WIKIPEDIA_URL") ?? "https://en.wikipedia.org",
      tavily: base("COPYDESK_TAVILY_URL") ?? "https://api.tavily.com",
      tavilyKey: text("TAVILY_API_KEY"),
      searxng: base("COPYDESK_SEARXNG_URL"),
      contact: text("COPYDESK_CONTACT")?.replace(/[^ -~]|[()]/g, ""),
      allowedHosts:
        text("COPYDESK_ALLOW_HOSTS")
          ?.toLowerCase()
          .split(/[\s,]+/) ?? [],
    },
    code: { repo: text("COPYDESK_REPO"), test: text("COPYDESK_TEST"), coder: text("AI_CLI")?.toLowerCase() },
    model: text("COPYDESK_MODEL"),
    window: number("COPYDESK_WINDOW"),
    pictures: pictures.data,
    patience: { attempts: 5, firstDelayMs: 500, timeoutMs: Math.ceil((number("COPYDESK_CALL_TIMEOUT") ?? 600) * 1000) },
    openai: { key: text("OPENAI_API_KEY"), url: text("OPENAI_BASE_URL") },
    anthropic: { key: text("ANTHROPIC_API_KEY"), url: text("ANTHROPIC_BASE_URL") },
    gemini: { key: text("GEMINI_API_KEY") ?? text("GOOGLE_API_KEY"), url: text("COPYDESK_GEMINI_URL") },
    openrouter: { key: text("OPENROUTER_API_KEY"), url: text("COPYDESK_OPENROUTER_URL") },
    azure: { key: text("AZURE_OPENAI_API_KEY"), url: text("AZURE_OPENAI_ENDPOINT") },
    ollama: ollamaAddress(text("OLLAMA_BASE_URL") ?? text("OLLAMA_HOST") ?? "127.0.0.1"),
    compatible: { key: text("COPYDESK_COMPATIBLE_KEY"), url: text("COPYDESK_COMPATIBLE_URL") },
    secrets: secretsIn(env),
  };
}

export interface RetryLimits {
  attempts: number;
  firstDelayMs: number;
  /** For one attempt, from the request to the end of the reply's body. It starts again when the server finishes another call. */
  timeoutMs: number;
}
