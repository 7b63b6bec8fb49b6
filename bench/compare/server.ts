// The embedded writer behind Chat Completions on loopback, so that every way of writing gets the same model.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import pLimit from "p-limit";
import { type OpenModel, openModel } from "../../src/models/embedded/llama.ts";
import { fetchWriter } from "../../src/models/embedded/writer-file.ts";

export const WINDOW = 8192;

export async function serveWriter(name: string): Promise<Pick<OpenModel, "generate"> & { url: string; close(): void }> {
  const model = await openModel((await fetchWriter(name, { offline: false })).path, WINDOW);
  const inTurn = pLimit(1);
  const server = createServer(async (request, response) => {
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    const send = (body: object): unknown =>
      response.setHeader("content-type", "application/json").end(JSON.stringify(body));
    try {
      const { messages, response_format, stream, temperature = 0, seed = 1, ...limits } = Object(await json(request));
      const maxTokens = limits.max_completion_tokens ?? limits.max_tokens ?? WINDOW;
      const schema = response_format?.json_schema?.schema;
      // A peer gets the temperature that it asks for: with greedy decoding, a long report ends in a loop.
      const reply = await inTurn(model.generate, {
        messages,
        schema,
        maxTokens,
        sampling: { temperature, seed },
        signal: gone.signal,
      });
      const message = { role: "assistant", content: reply.text };
      const choices = [
        { index: 0, finish_reason: reply.truncated ? "length" : "stop", [stream ? "delta" : "message"]: message },
      ];
      const usage = {
        prompt_tokens: reply.inputTokens,
        completion_tokens: reply.outputTokens,
        total_tokens: reply.inputTokens + reply.outputTokens,
      };
      const body = {
        id: "1",
        object: stream ? "chat.completion.chunk" : "chat.completion",
        model: name,
        choices,
        usage,
      };
      if (!stream) send(body);
      else
        response
          .setHeader("content-type", "text/event-stream")
          .end(`data: ${JSON.stringify(body)}\n\ndata: [DONE]\n\n`);
    } catch (error) {
      response.statusCode = 400;
      send({ error: { message: String(error) } });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    generate: (request) => inTurn(model.generate, request),
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  };
}

/** For a peer: prints the address, and serves until it is stopped. */
export async function run([name = ""]: string[]): Promise<void> {
  const server = await serveWriter(name);
  console.log(server.url);
  await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  server.close();
}
