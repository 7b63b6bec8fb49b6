import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));

/** For `describe.skipIf`. */
export const CHROMIUM: string | undefined = process.env.CHROMIUM || onPath.find((path) => existsSync(path));

const UNWANTED_FEATURES = [
  // The address bar's pages, which cost a second of work in each new context.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"],
  // This list replaces Playwright's, so it repeats those that keep input reliable and the network quiet.
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades"],
  ...["AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"],
  "PreconnectToSearch",
];

/** Without these, Chromium calls its maker's hosts as it starts. */
export const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  `--disable-features=${UNWANTED_FEATURES.join()}`,
];
