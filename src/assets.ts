import { existsSync } from "node:fs";

/** A folder below the package's assets/. */
export function assetFolder(name: string): URL {
  // The compiled file lies one folder deeper than its source.
  const folder = ["..", "../.."].map((root) => new URL(`${root}/assets/${name}/`, import.meta.url)).find(existsSync);
  if (!folder) throw new Error(`assets/${name}/ is missing; reinstall copydesk`);
  return folder;
}
