import { execFileSync } from "node:child_process";
import { CHROMIUM } from "../render/browser.ts";
import { downloaded } from "./embedded.ts";

export default function setup() {
  // The CLI's tests run the built command.
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--noCheck"], { stdio: "inherit" });
  return () => {
    if (!CHROMIUM) console.log("Skipped the tests that need a browser. Put chromium on PATH, or its path in CHROMIUM.");
    const missing = Object.entries(downloaded).flatMap(([model, present]) => (present ? [] : model));
    if (missing.length === 0) return;
    console.log(
      `Skipped the tests that need the real ${missing.join(", ")}. \`npm run models\` downloads them (730 MB).`,
    );
  };
}
