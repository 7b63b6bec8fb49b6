import { InputError, ModelError } from "../errors.ts";
import { type Runtime, warn } from "../events.ts";
import type { TeamContext } from "../options.ts";
import type { Warning } from "../result.ts";
import type { Lineup } from "../runs/run.ts";
import { modelFor } from "../runs/run.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { loading, type Models, type Rankers } from "./models.ts";
import { warnIfReadingIsCut } from "./reading-limits.ts";

export type LineupOptions = Pick<
  TeamContext,
  "model" | "models" | "judge" | "steps" | "offline" | "readTokens" | "tokenBudget"
>;

const MOST_EVIDENCE_TOKENS = 8000;
const NO_MODEL = { model: "none", models: {}, judge: "rules", steps: "large", evidenceTokens: 0, window: 0 } as const;

const NEEDS_A_CHAT_MODEL = "--judge model needs a chat model, but the model is none.";
export const ONLY_QUOTATIONS = "Only quotations can pass the check.";

/** No other provider's key counts here: one that is merely present must not change where a user's sources go. */
export function defaultModel({ openai, anthropic }: Settings): string {
  if (openai.key) return "openai:";
  return anthropic.key ? "anthropic:" : "local:";
}

function defaultJudge(model: string): Lineup["judge"] {
  if (isNone(model)) return "rules";
  return isEmbedded(model) ? "local" : "model";
}

/** Whether the user has named a model or given a key. */
export const hasChosenModel = (settings: Settings): boolean =>
  Boolean(settings.model) || !isEmbedded(defaultModel(settings));

const evidenceTokensOf = (...chats: ChatModel[]): number =>
  Math.min(MOST_EVIDENCE_TOKENS, ...chats.map(({ window }) => Math.floor(window * 0.35)));

export const isNone = (model = ""): boolean => /^none:?$/i.test(model);

export const isEmbedded = (model: string): boolean => /^local(:|$)/i.test(model);

/** Whether a run would have no model but the embedded ones. It loads nothing. */
export function isKeyless(asked: Pick<LineupOptions, "model">, settings: Settings): boolean {
  const wanted = asked.model || settings.model || defaultModel(settings);
  return isNone(wanted) || isEmbedded(wanted);
}

/** For a job that the keyless way can't do. It throws before anything is read or downloaded. */
export function requireCapableModel(job: string, asked: Pick<LineupOptions, "model">, settings: Settings): void {
  if (isKeyless(asked, settings))
    throw new InputError(
      `\`${job}\` needs a capable model. Set OPENAI_API_KEY or ANTHROPIC_API_KEY, or name one with --model, such as ollama:NAME.`,
    );
}

/** Loads a model that the user didn't name. If it can't be had, the warning gives the cause and what happens `instead`. */
export async function loadDefault<Model>(
  load: Promise<Model>,
  instead: string,
  runtime: Runtime,
): Promise<{ model: Model | undefined; warnings: Warning[] }> {
  try {
    return { model: await load, warnings: [] };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return { model: undefined, warnings: [warn(runtime, "model_unavailable", `${instead} ${error.message}`)] };
  }
}

export async function loadRankers(
  models: Models,
  asked: { offline: boolean },
  runtime: Runtime,
): Promise<Rankers & { warnings: Warning[] }> {
  const options = loading(asked, runtime);
  const { model: reranker, warnings } = await loadDefault(
    models.reranker(options),
    "Search is by keyword only.",
    runtime,
  );
  if (!reranker || !models.embedder) return { reranker, warnings };
  const embedder = await loadDefault(
    models.embedder(options),
    "Search finds only passages that share a word with the question.",
    runtime,
  );
  return { reranker, embedder: embedder.model, warnings: embedder.warnings };
}

/**
 * Settles who works on a run, and loads them. A default that can't be loaded gives a warning and the next safe
 * choice; one that the user named gives an error. A run without sources needs no reranker and no judge.
 */
export async function chooseLineup(
  { models, settings }: { models: Models; settings: () => Settings },
  asked: LineupOptions,
  hasSources: boolean,
  runtime: Runtime,
): Promise<{ lineup: Lineup; warnings: Warning[] }> {
  const { offline } = asked;
  const options = loading(asked, runtime);
  const named = asked.model || settings().model;
  const wanted = named ?? defaultModel(settings());
  const warnings: Warning[] = [];
  const optional = async <Model>(load: Promise<Model>, instead: string): Promise<Model | undefined> => {
    const loaded = await loadDefault(load, instead, runtime);
    warnings.push(...loaded.warnings);
    return loaded.model;
  };

  if (isNone(wanted)) {
    if (Object.keys(asked.models).length > 0) throw new InputError("With --model none, no role can have a model.");
    if (asked.judge === "model") throw new InputError(NEEDS_A_CHAT_MODEL);
    return { lineup: { ...NO_MODEL, reranker: false, offline }, warnings };
  }
  const chat = named
    ? await models.chat(wanted, options)
    : await optional(
        models.chat(wanted, options),
        hasSources ? "The text is quotations only." : "Nothing can be written.",
      );
  const rankers = async (ranks: boolean): Promise<Pick<Lineup, "reranker" | "embedder">> => {
    if (!ranks || !hasSources) return { reranker: false };
    const loaded = await loadRankers(models, asked, runtime);
    warnings.push(...loaded.warnings);
    return { reranker: !!loaded.reranker, ...(loaded.embedder && { embedder: true }) };
  };
  if (!chat) return { lineup: { ...NO_MODEL, ...(await rankers(true)), offline }, warnings };

  const own = new Map<string, ChatModel>();
  for (const [role, name] of Object.entries(asked.models)) own.set(role, await models.chat(name, options));
  const steps = asked.steps ?? (isEmbedded((own.get("writer") ?? chat).name) ? "small" : "large");
  const ranking = await rankers(steps === "small");
  let judge = asked.judge ?? (steps === "large" || own.has("judge") ? "model" : "local");
  if (hasSources && judge === "local") {
    if (asked.judge) await models.entailment(options);
    else if (!(await optional(models.entailment(options), ONLY_QUOTATIONS))) judge = "rules";
  }
  const [narrowest = chat] = [chat, ...own.values()].sort((a, b) => a.window - b.window);
  if (hasSources && steps === "large") warnings.push(...warnIfReadingIsCut(asked, narrowest, runtime));
  const names = Object.fromEntries([...own].map(([role, { name }]) => [role, name]));
  return {
    lineup: {
      model: chat.name,
      models: names,
      judge,
      steps,
      ...ranking,
      evidenceTokens: evidenceTokensOf(chat, ...own.values()),
      window: narrowest.window,
      offline,
    },
    warnings,
  };
}

/** The same for a check. It has no use for the embedded writer, unless the user names it to judge or to fix. */
export async function chooseCheckers(
  { models, settings }: { models: Models; settings: () => Settings },
  asked: Omit<LineupOptions, "steps" | "models">,
  fixes: boolean,
  runtime: Runtime,
): Promise<{ lineup: Lineup; warnings: Warning[] }> {
  const options = loading(asked, runtime);
  const named = asked.model || settings().model;
  const wanted = named ?? defaultModel(settings());
  const needed = isEmbedded(wanted) ? asked.judge === "model" || (fixes && named !== undefined) : !isNone(wanted);
  const chat = needed ? await models.chat(wanted, options) : undefined;
  if (asked.judge === "model" && !chat) throw new InputError(NEEDS_A_CHAT_MODEL);

  let judge = asked.judge ?? defaultJudge(wanted);
  const load = judge === "local" ? models.entailment(options) : undefined;
  const loaded =
    load && (asked.judge ? { model: await load, warnings: [] } : await loadDefault(load, ONLY_QUOTATIONS, runtime));
  if (loaded && !loaded.model) judge = "rules";
  const lineup = {
    ...NO_MODEL,
    judge,
    reranker: false,
    offline: asked.offline,
    ...(chat && { model: chat.name, evidenceTokens: evidenceTokensOf(chat), window: chat.window }),
  };
  return { lineup, warnings: loaded?.warnings ?? [] };
}

/** The same for a translation. An embedded chat model never judges alone, and the embedded judge reads only English. */
export async function chooseTranslators(
  services: { models: Models; settings: () => Settings },
  asked: LineupOptions,
  runtime: Runtime,
): Promise<{ lineup: Lineup; warnings: Warning[] }> {
  const { lineup, warnings } = await chooseLineup(services, asked, false, runtime);
  if (lineup.model === "none")
    throw new InputError(`A translation needs a model. ${warnings[0]?.message ?? "Name one with --model."}`);
  if (!isEmbedded(modelFor(lineup, "judge"))) return { lineup: { ...lineup, judge: asked.judge ?? "model" }, warnings };
  const message =
    "The embedded models serve English only: expect mistakes, which only the rules on figures can catch. Name a larger model with --model.";
  return {
    lineup: { ...lineup, judge: "rules" },
    warnings: [...warnings, warn(runtime, "language_unsupported", message)],
  };
}

/** An embedded model serves one call at a time anyway, and so its calls' timings show no waiting. */
export const parallelCallsOf = ({ model }: Lineup, asked: number): number => (isEmbedded(model) ? 1 : asked);
