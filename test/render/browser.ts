import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));

/** For `describe.skipIf`. */
export const CHROMIUM: string | undefined = process.env.CHROMIUM || onPath.find((path) => existsSync(path));

/** Without these, Chromium calls its maker's hosts as it starts. */
export const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
