// Starts the command that build.ts has bundled, and keeps V8's bytecode of each file for the next start.
// Node has such a cache of its own only from version 22.
const { existsSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { resolve } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");
require("./one-thread.cjs");

const BUNDLE = resolve(__dirname, "../../.cache/cli");
/** Code that comes from a cache can't call `import()`. */
const IMPORTS = /(?:await|=>) import\(/;

function compile(source, filename) {
  const cache = `${filename}.${process.version}`;
  if (existsSync(cache)) return new Script(source, { filename, cachedData: readFileSync(cache) });
  // The next start may call other functions than this one, so all are compiled.
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  setFlagsFromString("--lazy");
  writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
  renameSync(`${cache}.${process.pid}`, cache);
  return script;
}

const { _compile } = Module.prototype;
Module.prototype._compile = function (source, filename, ...rest) {
  if (!filename.startsWith(BUNDLE) || source.startsWith("#!") || IMPORTS.test(source))
    return _compile.call(this, source, filename, ...rest);
  const run = compile(Module.wrap(source), filename).runInThisContext();
  return run.call(this.exports, this.exports, Module.createRequire(filename), this, filename, this.path);
};

require(resolve(BUNDLE, "main.cjs"));
