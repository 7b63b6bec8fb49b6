import { vi } from "vitest";
import "./one-thread.cjs";

// Files share a process, and none may see what an earlier one left.
vi.resetModules();
vi.unstubAllEnvs();
vi.restoreAllMocks();

// No test may use the developer's keys, or reach past loopback through a default address.
for (const name of Object.keys(process.env)) {
  if (
    /^(OPENAI|ANTHROPIC|LANGSMITH|LANGCHAIN|GEMINI|GOOGLE_API|OPENROUTER|AZURE_OPENAI|TAVILY|COPYDESK(?!_CACHE))_|^AI_CLI$|^(?:https?|all|no)_proxy$/i.test(
      name,
    )
  )
    delete process.env[name];
}
// With this set, each Node process that a test starts first parses every root certificate.
delete process.env.NODE_EXTRA_CA_CERTS;
const NOWHERE = "http://127.0.0.1:2";
Object.assign(process.env, {
  HF_ENDPOINT: NOWHERE,
  OPENAI_BASE_URL: NOWHERE,
  COPYDESK_WIKIPEDIA_URL: NOWHERE,
  COPYDESK_TAVILY_URL: NOWHERE,
  ANTHROPIC_BASE_URL: NOWHERE,
  COPYDESK_GEMINI_URL: NOWHERE,
  COPYDESK_OPENROUTER_URL: NOWHERE,
  OLLAMA_BASE_URL: NOWHERE,
  LANGSMITH_ENDPOINT: NOWHERE,
  LANGSMITH_TRACING: "false",
  LANGGRAPH_CLI_NO_ANALYTICS: "1",
});
