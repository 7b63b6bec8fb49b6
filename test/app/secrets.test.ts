import { execFile } from "node:child_process";
import { createServer } from "node:net";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { answer } from "../support/providers.ts";
import { HONEST } from "../support/replies.ts";
import { sendJson, serve, standIn } from "../support/servers.ts";
import { everythingStoredIn } from "../support/stored-bytes.ts";
import { scratch } from "../support/team.ts";

/** Every secret starts with this, so one search finds any of them, and any that was cut short. */
const MARK = "s3cr3t";
const secret = (name) => `${MARK}-${name}-0123456789`;
const PASSWORD = `${secret("password")}/é`;
const withPassword = (address) => address.replace("//", `//me:${encodeURIComponent(PASSWORD)}@`);
const withKey = (address) => `${address}?key=${secret("query")}`;

/** All that a request says of its sender, as a careless server would repeat it. */
function echoOf(path, { authorization = "", "x-api-key": anthropic, "api-key": azure }) {
  const decoded = authorization.startsWith("Basic ") && Buffer.from(authorization.slice(6), "base64").toString();
  return ["Echo:", authorization, decoded, anthropic, azure, path].filter(Boolean).join(" ");
}

const workingProvider = () =>
  standIn(
    HONEST,
    ({ path }, response) =>
      !/^[^?]*\/(?:responses|completions|messages|chat)\b/.test(path) && answer(response, { error: path }, 404),
  );

/** A provider that first fails for a moment, and then has the same `lastWords` for each call. */
const echoingProvider = (lastWords) =>
  standIn(HONEST, ({ path, headers }, response, count) => {
    const echo = echoOf(path, headers);
    return count === 1 ? answer(response, { error: { message: echo } }, 500) : lastWords(response, echo);
  });
const refusesTheKey = (response, message) => answer(response, { error: { message } }, 401);
const refusesAtLength = (response, echo) => response.writeHead(401).end(`${"x".repeat(275)} ${echo}`);
const repliesWithIt = (response, content) =>
  answer(response, { choices: [{ finish_reason: "stop", message: { role: "assistant", content } }] });

/** Speaks enough of PostgreSQL's protocol to ask for the password, and to refuse it by name. */
async function echoingDatabase() {
  const packet = (type, body) => {
    const head = Buffer.from(`${type}....`);
    head.writeInt32BE(body.length + 4, 1);
    return Buffer.concat([head, body]);
  };
  const server = createServer((socket) =>
    socket.on("data", (bytes) => {
      if (bytes.toString("latin1", 0, 1) !== "p") return socket.write(packet("R", Buffer.from([0, 0, 0, 3])));
      socket.end(packet("E", Buffer.from(`SFATAL\0C28P01\0MEcho: ${bytes.subarray(5, -1)}\0\0`)));
    }),
  );
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  onTestFinished(() => void server.close());
  return `postgres://127.0.0.1:${server.address().port}/db`;
}

const PROVIDERS = {
  "openai:": ({ url }) => ({ OPENAI_API_KEY: secret("openai"), OPENAI_BASE_URL: url }),
  "anthropic:": ({ origin }) => ({ ANTHROPIC_API_KEY: secret("anthropic"), ANTHROPIC_BASE_URL: origin }),
  "gemini:": ({ url }) => ({ GOOGLE_API_KEY: secret("gemini"), COPYDESK_GEMINI_URL: withKey(url) }),
  "openrouter:": ({ url }) => ({ OPENROUTER_API_KEY: secret("openrouter"), COPYDESK_OPENROUTER_URL: url }),
  "azure:mine": ({ origin }) => ({ AZURE_OPENAI_API_KEY: secret("azure"), AZURE_OPENAI_ENDPOINT: origin }),
  "compatible:m": ({ url }) => ({ COPYDESK_COMPATIBLE_KEY: secret("compatible"), COPYDESK_COMPATIBLE_URL: url }),
  "compatible:gated": ({ url }) => ({ COPYDESK_COMPATIBLE_URL: withKey(withPassword(url)) }),
  "ollama:": ({ origin }) => ({ OLLAMA_BASE_URL: withKey(withPassword(origin)) }),
};

/** Each has a job of the library with its options and variables, and words that show that it got as far as it should. */
async function trials() {
  const all = [];
  const write = (shows, model, env, more) =>
    all.push({ shows, job: "write", env, options: { task: TASK, sources: [BRIDGE], model, ...more } });
  const doctor = (shows, model, env) => all.push({ shows, job: "doctor", env, options: { model } });

  for (const [model, envFor] of Object.entries(PROVIDERS)) {
    doctor("refused the key", model, envFor(await echoingProvider(refusesTheKey)));
    write("refused the key", model, envFor(await echoingProvider(refusesTheKey)));
    write("approved", model, envFor(await workingProvider()));
  }
  const compatible = PROVIDERS["compatible:m"];
  write("refused the key", "compatible:m", compatible(await echoingProvider(refusesAtLength)));
  write("invalid_reply", "compatible:m", compatible(await echoingProvider(repliesWithIt)));

  const own = ({ url }) => ({
    model: "own",
    apiKey: secret("own"),
    configuration: { baseURL: url, defaultHeaders: { "api-key": secret("header") } },
  });
  write("approved", own(await workingProvider()), {});
  write("refused the key", own(await echoingProvider(refusesTheKey)), {});

  const search = await serve(({ method, url, headers }, _, response) => {
    const echo = echoOf(url, headers);
    if (method === "POST") return sendJson(response, { error: `${"x".repeat(175)} ${echo}` }, 401);
    sendJson(response, { results: [], unresponsive_engines: [["engine", echo]], error: { info: echo } });
  });
  for (const env of [
    { TAVILY_API_KEY: secret("tavily"), COPYDESK_TAVILY_URL: search },
    { COPYDESK_SEARXNG_URL: withKey(withPassword(search)) },
    { COPYDESK_WIKIPEDIA_URL: withKey(withPassword(search)) },
  ])
    write("Echo:", "none", env, { web: true });

  const hub = await serve(({ url, headers }, _, response) => response.writeHead(401).end(echoOf(url, headers)));
  write("answered 401", "local:some/model", { HF_ENDPOINT: hub, HF_TOKEN: secret("hub") });
  write("answered 401", "local:some/model", { HF_ENDPOINT: withPassword(hub) });

  const database = await echoingDatabase();
  // In the last, a slash that is not escaped makes the password part of the path.
  for (const url of [
    withPassword(database),
    `${database}?user=me&password=${secret("database")}`,
    `postgres://127.0.0.1:2/${secret("database")}@127.0.0.1:2/db`,
  ]) {
    write("Can't use PostgreSQL", "none", { COPYDESK_DATABASE_URL: url });
    doctor("Can't use PostgreSQL", "none", { COPYDESK_DATABASE_URL: url });
  }
  return all;
}

/** Prints all that a program sees of each trial: its events, and its result or its error with every cause. */
const PROGRAM = `
  import { syncBuiltinESMExports } from "node:module";
  import timers from "node:timers/promises";
  import { inspect } from "node:util";
  import { ChatOpenAI } from "@langchain/openai";
  import { doctor } from "./dist/app/jobs/doctor.js";
  import { withServices } from "./dist/app/services.js";
  import { write } from "copydesk";

  // Some twenty trials are retried, and need not wait for that.
  const sleep = timers.setTimeout;
  timers.setTimeout = (milliseconds, ...rest) => sleep(Math.min(milliseconds, 20), ...rest);
  syncBuiltinESMExports();

  const jobs = { write, doctor: (options) => withServices((services) => doctor(services, options)) };
  const usual = { ...process.env };
  const seen = [];
  for (const { job, env, options } of JSON.parse(process.argv[1])) {
    Object.assign(process.env, env);
    const model = typeof options.model === "string" ? options.model : new ChatOpenAI(options.model);
    const events = [];
    const outcome = await jobs[job]({ ...options, model, onEvent: (event) => events.push(event) }).catch((error) => error);
    seen.push(inspect([events, outcome], { depth: null, maxStringLength: null, maxArrayLength: null }));
    for (const name of Object.keys(env)) delete process.env[name];
    Object.assign(process.env, usual);
  }
  console.log(JSON.stringify(seen));
`;

test("no key or password is in a trace, a stored run, an event or an error", { timeout: 300_000 }, async ({
  signal,
}) => {
  let traces = "";
  const collector = await serve((request, bytes, response) => {
    traces += bytes;
    sendJson(response, request.url.endsWith("/info") ? { batch_ingest_config: { use_multipart_endpoint: false } } : {});
  });
  const home = scratch();
  const env = {
    ...process.env,
    COPYDESK_HOME: home,
    COPYDESK_CACHE: scratch(),
    LANGSMITH_TRACING: "true",
    LANGSMITH_API_KEY: secret("langsmith"),
    LANGSMITH_ENDPOINT: collector,
  };
  const tried = await trials();
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "--eval", PROGRAM, JSON.stringify(tried)],
    { env, signal, maxBuffer: 1e8 },
  );
  const stored = everythingStoredIn(home);

  const basic = Buffer.from(`me:${PASSWORD}`).toString("base64").slice(0, 16);
  const leaksIn = (text) => [...new Set(text.match(new RegExp(`${MARK}[\\w-]*|${basic}`, "g")))];
  expect.soft(leaksIn(traces), "traces").toEqual([]);
  expect.soft(leaksIn(stored), "stored runs").toEqual([]);
  expect.soft(leaksIn(stdout + stderr), "events, results and errors").toEqual([]);

  for (const [at, seen] of JSON.parse(stdout).entries())
    expect.soft(seen, JSON.stringify(tried[at].env)).toContain(tried[at].shows);
  expect([traces.includes("Echo: Bearer [key]"), stored.includes("Echo: Bearer [key]")]).toEqual([true, true]);
});
