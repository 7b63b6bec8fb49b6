#!/usr/bin/env node
// Starts program.ts, from the bundle that scripts/bundle.ts makes of it wherever that can serve.

const BUNDLE = "../../command/program.js";

const isBuilt = import.meta.url.endsWith(".js");
/** A worker loads the user's agents. Those that import the library must get the same classes and registry as it has. */
const loadsUsersCode = process.argv[2] === "worker";

await (isBuilt && !loadsUsersCode ? import(BUNDLE) : import("./program.ts"));
