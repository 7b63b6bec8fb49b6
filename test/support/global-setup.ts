import { execSync } from "node:child_process";
import { CHROMIUM } from "../render/browser.ts";
import { downloaded } from "./embedded.ts";

export default function setup() {
  // The tests of the CLI and the desk run what is built.
  execSync("npm run --silent build", { stdio: "inherit", env: { ...process.env, NODE_ENV: "production" } });
  return () => {
    if (!CHROMIUM) console.log("Skipped the tests that need a browser. Put chromium on PATH, or its path in CHROMIUM.");
    if (!process.env.TEST_DATABASE_URL) {
      console.log(
        "Skipped the tests that need PostgreSQL: test/queue/workers.test.ts, and half of test/queue/contract.test.ts and of test/runs/store.test.ts. Name a server in TEST_DATABASE_URL; `scripts/postgres start FOLDER` starts one.",
      );
    }
    const missing = Object.entries(downloaded).flatMap(([model, present]) => (present ? [] : model));
    if (missing.length === 0) return;
    console.log(
      `Skipped the tests that need the real ${missing.join(", ")}. \`npm run models\` downloads them (730 MB).`,
    );
  };
}
