// One job through the desk's routes, as its pages ask for it. The time includes the uploads.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { startCommand, usageAtExit } from "../command.ts";
import { filesIn } from "./inputs.ts";
import type { Interface, Job } from "./interfaces.ts";

const POLL_MS = 250;

type Reply = { id: string; state?: string; error?: string | null };
type Send = (method: string, path: string, body?: object) => Promise<Reply>;

function senderTo({ origin, searchParams }: URL): Send {
  const headers = { Authorization: `Bearer ${searchParams.get("token")}` };
  return async (method, path, body) => {
    const sent = body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await fetch(`${origin}/api${path}`, { method, headers, body: sent });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${text}`);
    return JSON.parse(text);
  };
}

const upload = (send: Send, path: string, file: string): Promise<Reply> =>
  send("PUT", `${path}?name=${encodeURIComponent(basename(file))}`, readFileSync(file));

/** Gives the id of the collection that is named after the folder. */
async function uploadFolder(send: Send, folder: string): Promise<string> {
  const { id } = await send("POST", "/collections", { name: basename(folder) });
  for (const file of filesIn(folder)) await upload(send, `/collections/${id}`, file);
  return id;
}

async function whenSettled(send: Send, id: string): Promise<Reply> {
  for (;;) {
    const view = await send("GET", `/runs/${id}`);
    if (view.error) throw new Error(view.error);
    if (view.state !== "running") return view;
    await sleep(POLL_MS);
  }
}

async function start(send: Send, { options }: Job, home: string): Promise<Reply> {
  if ("after" in options) return send("POST", `/runs/${options.after}/turns`, { question: options.task });
  if ("run" in options) {
    const collection = await uploadFolder(send, join(dirname(home), "articles"));
    return send("POST", `/runs/${options.run}/refresh`, { collection });
  }
  const collection = await uploadFolder(send, options.sources[0]);
  if ("files" in options) return upload(send, `/checks/${collection}`, options.files[0]);
  if ("task" in options) return send("POST", "/runs", { collection, task: options.task, words: options.words });
  if ("form" in options) {
    const { id } = await upload(send, `/forms/${collection}`, options.form);
    await whenSettled(send, id);
    return send("POST", `/forms/${id}/questions`, { leaveOut: [] });
  }
  const columns = parse(readFileSync(options.columns), { columns: true });
  const table = await whenSettled(send, (await send("POST", "/tables", { collection, columns })).id);
  return table.state === "paused" ? send("POST", `/tables/${table.id}/approval`, { columns }) : table;
}

export const throughDesk: Interface = async (job, home, model) => {
  const server = startCommand(["serve", "--port", "0"], home, model);
  const usage = usageAtExit(server);
  try {
    const [address] = await once(server.stdout, "data");
    const send = senderTo(new URL(`${address}`.trim()));
    const started = performance.now();
    const { id, state } = await whenSettled(send, (await start(send, job, home)).id);
    const seconds = (performance.now() - started) / 1000;
    server.kill();
    return { ...(await usage), seconds, stdout: JSON.stringify({ run_id: id, status: state }) };
  } finally {
    server.kill();
  }
};
