import { execFile } from "node:child_process";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { inputOf, scratch, textOfReply } from "./team.ts";

/** A loopback server that lives as long as the test. */
export async function serve(handle) {
  const server = createServer(async (request, response) => handle(request, await buffer(request), response));
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export function sendJson(response, body, status = 200, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

const asResponse = (text, cutOff) => ({
  id: "resp_1",
  object: "response",
  status: cutOff ? "incomplete" : "completed",
  output: [
    { id: "msg_1", type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] },
  ],
  usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 },
});

const asCompletion = (text, cutOff) => ({
  id: "chatcmpl-1",
  object: "chat.completion",
  choices: [{ index: 0, finish_reason: cutOff ? "length" : "stop", message: { role: "assistant", content: text } }],
  usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
});

const asMessage = (text, cutOff) => ({
  id: "msg_1",
  type: "message",
  role: "assistant",
  content: [{ type: "text", text }],
  stop_reason: cutOff ? "max_tokens" : "end_turn",
  usage: { input_tokens: 100, output_tokens: 10 },
});

const asOllama = (text, cutOff) => ({
  message: { role: "assistant", content: text },
  done: true,
  done_reason: cutOff ? "length" : "stop",
  prompt_eval_count: 100,
  eval_count: 10,
});

const SHAPES = {
  "/v1/responses": asResponse,
  "/v1/chat/completions": asCompletion,
  "/v1/messages": asMessage,
  "/api/chat": asOllama,
};

/** A prompt that has no schema in words is told by the last field of its request's. */
const ROLES = {
  route: "router",
  sections: "planner",
  steps: "planner",
  research: "planner",
  verdicts: "judge",
  score: "reviewer",
  translations: "translator",
  topics: "ideator",
  constraints: "planner",
  paths: "researcher",
  edits: "coder",
  reasons: "reviewer",
};
function roleOf(messages, { properties = {} } = {}) {
  const named = /^Reply as the (\w+),/m.exec(messages.map(({ content }) => content).join("\n"))?.[1];
  return named ?? ROLES[Object.keys(properties).at(-1)] ?? "writer";
}

/** Stands in for OpenAI's two APIs, Anthropic's and Ollama's. `intercept` may answer a request itself, and then returns true. */
export async function standIn(roles, intercept = () => false) {
  const requests = [];
  const origin = await serve(async (request, bytes, response) => {
    const body = JSON.parse(bytes.toString());
    const format = body.text?.format ??
      body.response_format?.json_schema ??
      body.output_config?.format ?? { schema: body.format };
    const messages = (body.input ?? body.messages ?? [])
      .filter(({ content }) => content !== "")
      .map(({ role, content }) => ({
        role,
        content: Array.isArray(content) ? content.map(({ text = "" }) => text).join("") : content,
      }));
    const call = {
      path: request.url,
      headers: request.headers,
      body,
      format,
      role: roleOf(messages, format.schema),
      input: messages.length > 0 ? inputOf(messages) : undefined,
    };
    requests.push(call);
    if (await intercept(call, response, requests.length)) return;
    const reply = await (typeof roles === "function" ? roles : roles[call.role])(call.input);
    const text = textOfReply(reply);
    sendJson(response, SHAPES[new URL(request.url, origin).pathname.replace(/^\/openai/, "")](text, reply.cutOff));
  });
  return { origin, url: `${origin}/v1`, requests };
}

/** Node's arguments for the built command. A run this short ends before optimised code would repay its compiling. */
export const COMMAND = [
  "--no-opt",
  "--liftoff-only",
  `--require=${resolve("test/support/one-thread.cjs")}`,
  resolve("dist/app/cli/main.js"),
];

/** Runs the built command in a scratch folder, with an empty model cache. The promise has the process as `child`. */
export function copydesk(args, { env = {}, cwd = scratch() } = {}) {
  const options = {
    cwd,
    env: { ...process.env, COPYDESK_HOME: resolve(cwd, ".home"), COPYDESK_CACHE: resolve(cwd, ".cache"), ...env },
  };
  let child = null;
  const ended = new Promise((done) => {
    child = execFile(process.execPath, [...COMMAND, ...args], options, (error, stdout, stderr) =>
      done({ code: error?.signal ?? error?.code ?? 0, stdout, stderr }),
    );
  });
  return Object.assign(ended, { child });
}
