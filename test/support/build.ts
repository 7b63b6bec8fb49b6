import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { build } from "vite";

const BUNDLE = ".cache/cli";
/** tsc rewrites the first of these whenever it emits anything. */
const INPUTS = ["dist/tsconfig.tsbuildinfo", "node_modules/.package-lock.json", "test/support/build.ts"];

/** These hold native code, or read files that lie beside their own. */
const UNBUNDLED = [
  "@napi-rs/canvas",
  "better-sqlite3",
  "bullmq",
  "node-llama-cpp",
  "pg",
  "piscina",
  "tesseract.js",
  "unpdf",
];

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/**
 * Joins the built command and its dependencies into a few files. Node otherwise spends most of a short run on loading
 * some 1,700 modules, and the tests start the command hundreds of times. The tests of the examples, one of
 * MCP, and .ci/package run dist/ as it is.
 */
const bundleCommand = () =>
  build({
    configFile: false,
    logLevel: "error",
    ssr: { noExternal: true, external: UNBUNDLED, resolve: { conditions: ["node"], mainFields: ["main"] } },
    build: {
      ssr: "dist/app/cli/main.js",
      outDir: BUNDLE,
      target: "esnext",
      rolldownOptions: { output: { format: "cjs", comments: false } },
    },
    plugins: [
      {
        name: "keep each module's own address",
        transform: {
          filter: { code: "import.meta.url" },
          handler: (code, id) => code.replaceAll("import.meta.url", JSON.stringify(pathToFileURL(id).href)),
        },
      },
      {
        name: "do without top-level await, which CommonJS lacks",
        transform: {
          filter: { id: /cli\/main\.js$/ },
          handler: (code) => code.replace(/^try \{.*/ms, "(async () => {$&})();"),
        },
      },
    ],
  });

/** Brings the package up to date, and then the bundle of its command. */
export async function buildAll(): Promise<void> {
  execSync("npm run --silent build", { stdio: "inherit", env: { ...process.env, NODE_ENV: "production" } });
  if (changedAt(`${BUNDLE}/main.cjs`) <= Math.max(...INPUTS.map(changedAt))) await bundleCommand();
}
