// The desk serves its built pages, pdf.js and the example sources from the installed package.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";

const server = spawn("copydesk", ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
server.on("exit", (code) => assert.equal(code, 0));
try {
  const { origin, search } = new URL(`${(await once(server.stdout, "data"))[0]}`.trim());
  const ask = (path, method = "GET") => fetch(`${origin}${path}${search}`, { method });
  const [, script] = (await (await ask("/")).text()).match(/<script [^>]*src="([^"]+)"/);
  for (const path of [script, "/pdfjs/legacy/build/pdf.worker.min.mjs"]) assert.equal((await ask(path)).status, 200);
  await ask("/api/examples", "POST");
  const [{ sources }] = await (await ask("/api/collections")).json();
  assert.equal(sources.length, 4);
} finally {
  server.kill();
}
