import { onTestFinished } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { createServices } from "../../src/services.ts";
import { BRIDGE, TASK } from "./bridge.ts";
import { HONEST } from "./replies.ts";
import { sendJson, standIn } from "./servers.ts";
import { scratch } from "./team.ts";

export const KEY = "secret-1234";

/** Services whose every provider is one stand-in. */
export async function provider(intercept, env = {}, roles = HONEST) {
  const { origin, url, requests } = await standIn(roles, intercept);
  const services = createServices({
    COPYDESK_HOME: scratch(),
    OPENAI_BASE_URL: url,
    ANTHROPIC_BASE_URL: origin,
    OLLAMA_BASE_URL: origin,
    COPYDESK_COMPATIBLE_URL: url,
    COPYDESK_GEMINI_URL: url,
    COPYDESK_OPENROUTER_URL: url,
    AZURE_OPENAI_ENDPOINT: `${origin}/`,
    ...Object.fromEntries(
      ["OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER", "AZURE_OPENAI"].map((name) => [`${name}_API_KEY`, KEY]),
    ),
    ...env,
  });
  onTestFinished(() => services.close());
  const run = (model, options) => write(services, { task: TASK, sources: [BRIDGE], model, ...options });
  return { run, requests, services };
}

export const answer = (response, ...reply) => !sendJson(response, ...reply);
