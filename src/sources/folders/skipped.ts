import { basename } from "node:path";
import { listed } from "../../text/lines.ts";

/** Installed packages, Office's lock files, and what macOS adds to a zip. */
export const isClutter = (name: string): boolean => /^(?:node_modules$|__MACOSX$|~\$)/.test(name);

const listedNames = (paths: readonly string[]): string => listed(paths.map((path) => basename(path)));

export const describeSecrets = (paths: readonly string[]): string =>
  `what may hold keys or passwords (${listedNames(paths)})`;

export const describeUnknown = (paths: readonly string[]): string =>
  `${paths.length} ${paths.length === 1 ? "file" : "files"} of unknown type (${listedNames(paths)})`;
