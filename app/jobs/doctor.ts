import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { messageOf } from "../../src/errors.ts";
import { cacheFolder, isPublished, modelFolder } from "../../src/models/embedded/cache.ts";
import { EMBEDDER, JUDGE, RERANKER } from "../../src/models/embedded/catalog.ts";
import { defaultModel, isEmbedded, isNone } from "../../src/models/lineup.ts";
import { parseReply } from "../../src/models/reply.ts";
import { jsonSchemaFor } from "../../src/models/shape.ts";
import { proxyFor } from "../../src/network.ts";
import { parseOptions, TeamContext } from "../../src/options.ts";
import { hasPdfRenderer, NO_PDF_RENDERER } from "../../src/render/pdf/installed.ts";
import type { Services } from "../../src/services.ts";
import type { Settings } from "../../src/settings.ts";
import { hasOcr, NO_OCR } from "../../src/sources/readers/ocr/installed.ts";
import { checkWritable } from "./destinations.ts";
import { observers } from "./options.ts";

const CALL_TIMEOUT_MS = 60_000;

const DoctorOptions = z.strictObject({ ...TeamContext.pick({ model: true, effort: true }).shape, ...observers });
export type DoctorOptions = z.input<typeof DoctorOptions>;

/** A `note` is a part that is missing or limited, and that most runs do without. Its detail says what to do, as a `fault`'s does. */
export interface Examined {
  part: string;
  state: "ok" | "note" | "fault";
  detail: string;
}

export interface DoctorResult {
  /** No part has a fault. */
  ok: boolean;
  parts: Examined[];
}

type Finding = [state: Examined["state"], detail: string];

function whyThisModel(named: string | undefined, settings: Settings): string {
  if (named) return "you named it with --model";
  if (settings.model) return "COPYDESK_MODEL names it";
  if (settings.openai.key) return "OPENAI_API_KEY is set";
  return settings.anthropic.key ? "ANTHROPIC_API_KEY is set" : "neither OPENAI_API_KEY nor ANTHROPIC_API_KEY is set";
}

async function tryACall(
  { models }: Services,
  model: string,
  { effort, signal, onEvent }: z.output<typeof DoctorOptions>,
): Promise<Finding> {
  const chat = await models.chat(model, { offline: true, signal });
  const reply = z.object({ ready: z.boolean() });
  const schema = jsonSchemaFor(reply);
  const started = Date.now();
  const deadline = AbortSignal.timeout(CALL_TIMEOUT_MS);
  const completion = await chat
    .complete({
      role: "doctor",
      schema,
      effort,
      maxTokens: 50 + chat.thinkingTokens,
      thinkingTokens: chat.thinkingTokens,
      messages: [{ role: "user", content: 'Reply with this JSON and nothing else: {"ready":true}' }],
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
      writer: onEvent,
    })
    .catch((error: unknown) => {
      throw deadline.aborted
        ? new Error(`${chat.name} gave no reply in a minute. Check the server and the network.`)
        : error;
    });
  const parsed = parseReply(completion, reply);
  if ("fault" in parsed)
    return ["fault", `${chat.name} replied, but ${parsed.fault}. Choose a model that can give JSON.`];
  return [
    "ok",
    `${chat.name} answered in ${((Date.now() - started) / 1000).toFixed(1)} s. Its window is taken as ${chat.window.toLocaleString("en")} tokens.`,
  ];
}

async function cache(isNeeded: boolean): Promise<Finding> {
  const missing = Object.entries({ judge: JUDGE, reranker: RERANKER, embedder: EMBEDDER }).flatMap(([name, model]) =>
    model.files.every(({ path }) => isPublished(join(modelFolder(model), path))) ? [] : name,
  );
  if (missing.length === 0) return ["ok", `${cacheFolder()} has the embedded judge, reranker and embedder.`];
  if (!isNeeded) return ["ok", `${cacheFolder()}. This model needs no download.`];
  await checkWritable(join(cacheFolder(), "model")).catch(() => {
    throw new Error(`${cacheFolder()} can't be written. Set COPYDESK_CACHE to another folder.`);
  });
  return ["note", `${cacheFolder()} lacks the ${missing.join(", ")}. The first run downloads what it needs.`];
}

function web({ web: { tavilyKey, searxng, wikipedia, contact } }: Settings): Finding {
  if (tavilyKey) return ["ok", "--web searches with Tavily, since TAVILY_API_KEY is set."];
  if (searxng) return ["ok", `--web searches with SearXNG at ${new URL(searxng).host}.`];
  const detail = `--web searches ${new URL(wikipedia).host}`;
  return contact
    ? ["ok", `${detail}.`]
    : ["note", `${detail}, at 10 requests a minute. For 200, set COPYDESK_CONTACT to your email address.`];
}

function installed(name: string, lack: string): Finding {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name)))
    ? ["ok", "Installed."]
    : ["note", `${lack} Run \`npm install ${name}\`.`];
}

/** Says what a run would use, and tries it. It downloads nothing, and sends nothing but one small call. */
export async function doctor(services: Services, given: DoctorOptions): Promise<DoctorResult> {
  const options = parseOptions(DoctorOptions, given);
  const settings = services.settings();
  const model = options.model || settings.model || defaultModel(settings);
  const isKeyless = isEmbedded(model);
  const idle = (["gemini", "openrouter", "azure"] as const).filter(
    (name) => settings[name].key && !model.startsWith(name),
  );
  const proxy = proxyFor(new URL("https://example.org"));

  const examinations: Record<string, () => Promise<Finding> | Finding> = {
    model: () => [
      isKeyless ? "note" : "ok",
      `${model}, since ${whyThisModel(options.model, settings)}.${isKeyless ? " It writes only a plain digest. For more, set a key, or name a model with --model." : ""}${idle.map((name) => ` A key for ${name} is set, and is used only with --model ${name}:.`).join("")}`,
    ],
    judge: () => [
      "ok",
      isNone(model)
        ? "Rules alone, since there is no model: only quotations pass."
        : isKeyless
          ? "The embedded judge, since a small model never judges alone."
          : "The same model, tested by probes as it judges.",
    ],
    call: () =>
      isNone(model) || isKeyless
        ? ["ok", "None was made, since this model needs no server."]
        : tryACall(services, model, options),
    async home() {
      await checkWritable(join(settings.home, "runs.sqlite")).catch(() => {
        throw new Error(`${settings.home} can't be written. Set COPYDESK_HOME to another folder.`);
      });
      await services.store.runs(1);
      return ["ok", `${settings.home}${settings.databaseUrl ? ", with runs in PostgreSQL" : ""}.`];
    },
    cache: () => cache(isKeyless),
    web: () => web(settings),
    proxy: () => ["ok", proxy ? `Requests go through ${new URL(proxy).host}.` : "None is set."],
    "embedded writer": () => installed("node-llama-cpp", "Keyless texts are quotations only."),
    ocr: () => (hasOcr() ? ["ok", "Installed."] : ["note", `Scans can't be read: ${NO_OCR}.`]),
    pdf: () => (hasPdfRenderer() ? ["ok", "Installed."] : ["note", NO_PDF_RENDERER]),
    git: () =>
      promisify(execFile)("git", ["--version"]).then(
        ({ stdout }): Finding => ["ok", `${stdout.trim()}.`],
        (): Finding => ["note", "Only `copydesk code` needs it. Install git to use that."],
      ),
  };
  const parts: Examined[] = [];
  for (const [part, examine] of Object.entries(examinations)) {
    const [state, detail] = await (async () => examine())().catch(
      (error: unknown): Finding => ["fault", messageOf(error)],
    );
    parts.push({ part, state, detail });
  }
  return { ok: parts.every(({ state }) => state !== "fault"), parts };
}
