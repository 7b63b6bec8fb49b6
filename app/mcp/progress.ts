import type { ServerContext } from "@modelcontextprotocol/server";
import type { RunEvent } from "../../src/events.ts";

/** A model call can be silent for minutes, and a client gives up on a call that it doesn't hear from. */
const HEARTBEAT_MS = 2000;

function messageFor(event: RunEvent): string {
  switch (event.type) {
    case "started":
      return `run ${event.run}`;
    case "working":
      return `${event.role}: ${event.on}`;
    case "loading":
      return `${event.stage}: ${Math.floor((100 * event.done) / Math.max(event.total, 1))}% of ${event.model}`;
    case "reading":
      return `${event.stage}: ${event.position} of ${event.total}, ${event.source}`;
    case "draft":
      return "writer: the first draft is written, and not yet checked";
    case "verdict":
      return `${event.verdict}: ${event.text}`;
    case "round":
      return `round ${event.round + 1}: ${event.passed} passed, ${event.failed} failed`;
    case "warning":
      return `warning: ${event.message}`;
  }
}

/** Does the work, and if the client asked for progress, passes its events on. While it is silent, the last is repeated. */
export async function withProgress<T>(
  { _meta, notify }: ServerContext["mcpReq"],
  work: (onEvent?: (event: RunEvent) => void) => Promise<T>,
): Promise<T> {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return work();
  let progress = 0;
  let message = "reading the sources";
  const send = (): void => {
    // It fails only when the client has gone, and then the call is stopped anyway.
    notify({
      method: "notifications/progress",
      params: { progressToken, progress: ++progress, message },
    }).catch(() => {});
  };
  const heartbeat = setInterval(send, HEARTBEAT_MS);
  send();
  try {
    return await work((event) => {
      // A download reports every chunk.
      if (messageFor(event) === message) return;
      message = messageFor(event);
      heartbeat.refresh();
      send();
    });
  } finally {
    clearInterval(heartbeat);
  }
}
