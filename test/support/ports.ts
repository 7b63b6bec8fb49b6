import { createServer } from "node:net";

/** The system gives out none of these by itself, neither for port 0 nor for a connection. */
const [FIRST, COUNT] = [20_000, 12_000];
/** Processes that start together have neighbouring ids, so a second choice lies far from the first. */
const STEP = 1009;

function isFree(port: number): Promise<boolean> {
  return new Promise((done) => {
    const server = createServer().once("error", () => done(false));
    server.listen(port, "127.0.0.1", () => server.close(() => done(true)));
  });
}

/** For a server that starts late or restarts. Meanwhile, a port that came from port 0 could go to another test. */
export async function portOfThisProcess(): Promise<number> {
  for (let offset = 0; offset < COUNT; offset += STEP) {
    const port = FIRST + ((process.pid + offset) % COUNT);
    if (await isFree(port)) return port;
  }
  throw new Error(`This process's ports between ${FIRST} and ${FIRST + COUNT} are all in use.`);
}
