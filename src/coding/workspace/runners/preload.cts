// Every Node process of the test command loads this first. In vitest, jest or `node --test` it asks for one more report.
// It runs in the user's Node, so it is CommonJS and imports no package.
import childProcess = require("node:child_process");
import fs = require("node:fs");
import path = require("node:path");
import threads = require("node:worker_threads");

const { env, argv, execArgv } = process;

/** The values of an option, given as `--name=value` or `--name value`. */
const valuesOf = (words: readonly string[], name: RegExp): string[] =>
  words.flatMap((word, at) => {
    const [key = "", ...value] = word.split("=");
    return name.test(key) ? (value.length > 0 ? value.join("=") : (words[at + 1] ?? "")) : [];
  });

function addOptions(...options: string[]): void {
  argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...options);
}

function askVitest(report: string): void {
  if (["bench", "list", "init"].includes(argv[2] ?? "")) return;
  env.COPYDESK_VITEST_REPORT = `${report}.vitest`;
  addOptions(`--reporter=${path.join(__dirname, "vitest-reporter.js")}`);
}

/** Unlike `--reporters`, `--json` leaves the configured reporters alone. */
function askJest(report: string): void {
  const file = `${report}.jest`;
  const [theirs] = valuesOf(argv, /^--output-?file$/i);
  const hasJson = argv.some((word) => /^--json(?:=true)?$/.test(word));
  if (!hasJson) addOptions("--json");
  if (theirs) {
    const from = path.resolve(theirs);
    const changedAt = (): number | undefined => fs.statSync(from, { throwIfNoEntry: false })?.mtimeMs;
    const earlier = changedAt();
    process.on("exit", () => {
      if (fs.existsSync(from) && changedAt() !== earlier) fs.copyFileSync(from, file);
    });
  } else if (hasJson) {
    // The user's report goes to stdout, perhaps into a pipe, and must still get there.
    const write = process.stdout.write;
    process.stdout.write = (...parts: unknown[]): boolean => {
      if (/^{.*"testResults":/.test(String(parts[0]))) fs.writeFileSync(file, String(parts[0]));
      return Reflect.apply(write, process.stdout, parts);
    };
  } else addOptions(`--outputFile=${file}`);
}

/** Node has read its options by now, so it is started again. Each reporter needs a destination once there are two. */
function askNode(report: string): void {
  if (!process.allowedNodeEnvironmentFlags.has("--test-reporter")) return;
  const given = [...(env.NODE_OPTIONS ?? "").split(/\s+/), ...execArgv];
  const reporters = valuesOf(given, /^--test-reporter$/);
  const usual = Number.parseInt(process.versions.node, 10) >= 23 ? "spec" : "tap";
  const options = [
    ...execArgv.filter((word) => word !== "--"),
    ...(reporters.length === 0 ? [`--test-reporter=${usual}`] : []),
    ...(valuesOf(given, /^--test-reporter-destination$/).length === 0 ? ["--test-reporter-destination=stdout"] : []),
    ...["--test-reporter=tap", `--test-reporter-destination=${report}.tap`],
  ];
  const { status } = childProcess.spawnSync(process.execPath, [...options, ...argv.slice(1)], { stdio: "inherit" });
  process.exit(status ?? 1);
}

/** Yarn puts a `node` of its own first on a script's PATH, which would bypass the one in `bin`. */
function keepFirstOnPath(bin: string): void {
  const { spawn } = childProcess;
  Object.assign(childProcess, {
    spawn(...parts: unknown[]): unknown {
      const options = parts.at(-1);
      const given = options instanceof Object && "env" in options && options.env;
      if (given instanceof Object && "PATH" in given) given.PATH = `${bin}${path.delimiter}${given.PATH}`;
      return Reflect.apply(spawn, childProcess, parts);
    },
  });
}

function realScript(): string {
  const file = argv[1] && [argv[1], `${argv[1]}.js`].find((each) => fs.existsSync(each));
  try {
    return file ? fs.realpathSync(file) : "";
  } catch {
    return "";
  }
}

/** Undefined unless this process is a test runner, or was started by a test. */
function askerOf(script: string): ((report: string) => void) | undefined {
  if (env.PYTEST_CURRENT_TEST || /\/node_modules\/(?:mocha|ava|jasmine|tape?)\//.test(script)) return () => {};
  if (execArgv.includes("--test")) return askNode;
  if (/\/vitest\/(?:vitest\.mjs|dist\/cli\.js)$/.test(script)) return askVitest;
  return /\/jest(?:-cli)?\/bin\/jest\.js$/.test(script) ? askJest : undefined;
}

const folder = env.COPYDESK_REPORTS;
if (folder && threads.isMainThread) {
  const script = realScript();
  const ask = askerOf(script);
  const bin = path.join(folder, "bin");
  const others = (env.PATH ?? "").split(path.delimiter).filter((each) => each !== bin);
  env.PATH = (ask ? others : [bin, ...others]).join(path.delimiter);
  if (ask) {
    // A runner that a test starts is that test's business, so nothing below this process is asked.
    env.NODE_OPTIONS = (env.NODE_OPTIONS ?? "").replaceAll(env.COPYDESK_PRELOAD ?? "", "").trim();
    if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
    delete env.COPYDESK_REPORTS;
    delete env.COPYDESK_PRELOAD;
    ask(path.join(folder, `${Date.now()}-${process.pid}`));
  } else if (/\/yarn(?:pkg|-[\d.]+)?(?:\.c?js)?$/.test(script)) keepFirstOnPath(bin);
}
