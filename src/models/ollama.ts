import { ChatOllama } from "@langchain/ollama";
import { z } from "zod";
import { type Address, fetchFrom, parseAddress } from "../network.ts";
import type { Settings } from "../settings.ts";
import type { ChatModel } from "./chat.ts";
import { remoteModel } from "./langchain.ts";
import { turnsWithPictures } from "./pictures.ts";

const Shown = z.object({ capabilities: z.array(z.string()) });

/** A server that doesn't answer, or is too old to say, gets no pictures. */
async function hasVision(address: Address, model: string, timeoutMs: number): Promise<boolean> {
  const init = { method: "POST", body: JSON.stringify({ model }), signal: AbortSignal.timeout(timeoutMs) };
  const shown = await fetchFrom(address, `${address.url}/api/show`, init)
    .then((response) => response.json())
    .catch(() => undefined);
  return Shown.safeParse(shown).data?.capabilities.includes("vision") === true;
}

export function ollamaModel(name: string, settings: Settings): ChatModel {
  const model = name || "llama3.1";
  const window = settings.window ?? 16_384;
  const address = parseAddress(settings.ollama);
  return remoteModel(
    {
      model: `ollama:${model}`,
      server: address.url,
      window,
      schemas: "grammar",
      labels: { provider: "ollama", modelName: model },
      effortFor: ({ effort }) => effort,
      takesPictures: () => hasVision(address, model, settings.patience.timeoutMs),
      badKey: "Check OLLAMA_BASE_URL",
      notFound: `Run \`ollama pull ${model}\``,
      unreachable: "Start it with `ollama serve`, or set OLLAMA_BASE_URL",
    },
    settings,
    (request, config, { format }) => {
      const { schema, maxTokens, effort } = request;
      return new ChatOllama({
        model,
        baseUrl: address.url,
        format: schema && format ? "json" : schema,
        // Without it, the server cuts long prompts and says nothing.
        numCtx: window,
        numPredict: maxTokens,
        // Thinking is slow on most machines, so it is off unless asked for. A model that thinks all the same has room.
        think: effort !== undefined && effort !== "none",
        // The client looks at the signal only when a chunk arrives, and one may never come.
        fetch: (url, init) => fetchFrom(address, url, { ...init, signal: config.signal }),
      }).invoke(turnsWithPictures(request), config);
    },
  );
}
