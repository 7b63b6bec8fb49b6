// Joins the compiled command and its dependencies into a few files in dist/command/. Node otherwise spends most of a
// short run on loading some 1,700 modules. The library is left as it is, to share LangChain with the program that uses it.
import { readFileSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { build, type Plugin } from "vite";

const BUNDLE = resolve("dist/command");
/** tsc rewrites the first of these whenever it emits anything. */
const INPUTS = ["dist/tsconfig.tsbuildinfo", "package.json", "node_modules/.package-lock.json", "scripts/bundle.ts"];

const { optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
/** These may be absent, hold native code, or load files that lie beside their own. */
const UNBUNDLED = [
  ...Object.keys(optionalDependencies),
  "better-sqlite3",
  "bullmq",
  "jsonc-parser",
  "pg",
  "piscina",
  "unpdf",
];

/** Copydesk's modules find assets, threads and packages from where they lie in dist/, wherever that is installed. */
const keepAddresses: Plugin = {
  name: "keep each module's own address",
  transform: {
    filter: { code: "import.meta.url" },
    handler(code, id) {
      const path = relative(BUNDLE, id).replaceAll(sep, "/");
      if (path.includes("node_modules/")) this.error(`${id} uses its own address. Add its package to UNBUNDLED.`);
      return code.replaceAll("import.meta.url", `new URL(${JSON.stringify(path)}, import.meta.url).href`);
    },
  },
};

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt(`${BUNDLE}/program.js`) <= Math.max(...INPUTS.map(changedAt))) {
  await build({
    configFile: false,
    logLevel: "error",
    ssr: { noExternal: true, external: UNBUNDLED, resolve: { conditions: ["node"], mainFields: ["main"] } },
    build: {
      ssr: "dist/app/cli/program.js",
      outDir: BUNDLE,
      assetsDir: "",
      target: "esnext",
      license: { fileName: "LICENSES.md" },
      rolldownOptions: { output: { keepNames: true, comments: { legal: true, jsdoc: false, annotation: false } } },
    },
    plugins: [keepAddresses],
  });
}
