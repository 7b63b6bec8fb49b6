import { Client as NewestClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as NewestTransport } from "@modelcontextprotocol/client/stdio";
import { Client as FirstMajorClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as FirstMajorTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Client as AlphaClient, StdioClientTransport as AlphaTransport } from "mcp-client-2-alpha";
import { Client as BetaClient } from "mcp-client-2-beta";
import { StdioClientTransport as BetaTransport } from "mcp-client-2-beta/stdio";

const IDENTITY = { name: "test", version: "1" };

const callTool = (client, request, options) => client.callTool(request, options);

export const VERSION_1 = {
  name: "1.x",
  createClient: () => new FirstMajorClient(IDENTITY),
  Transport: FirstMajorTransport,
  callTool: (client, request, options) => client.callTool(request, undefined, options),
};

/** Pinned to the revision, it opens with `server/discover` and can't fall back to `initialize`. */
export const REVISION_2026 = {
  name: "the newest 2.x, on revision 2026-07-28",
  createClient: () => new NewestClient(IDENTITY, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
  Transport: NewestTransport,
  callTool,
};

/** Releases of the official client. */
export const MCP_CLIENTS = [
  VERSION_1,
  {
    // The oldest 2.x. It imports @cfworker/json-schema, but leaves installing it to us.
    name: "2.0.0-alpha.2",
    createClient: () => new AlphaClient(IDENTITY),
    Transport: AlphaTransport,
    callTool,
  },
  {
    // It refuses an output schema of any dialect but 2020-12.
    name: "2.0.0-beta.4",
    createClient: () => new BetaClient(IDENTITY),
    Transport: BetaTransport,
    callTool,
  },
  {
    name: "the newest 2.x, with its defaults",
    createClient: () => new NewestClient(IDENTITY),
    Transport: NewestTransport,
    callTool,
  },
  REVISION_2026,
];
