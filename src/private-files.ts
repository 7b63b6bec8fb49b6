import { chmodSync, mkdirSync, writeFileSync } from "node:fs";

// The data folder holds users' sources, and may itself be open to others. So all that is made in it is its owner's alone.

export const PRIVATE = { mode: 0o600 };

/** Closes what an earlier release left open. What is missing, or another user's, stays as it is. */
export function restrict(path: string, mode = PRIVATE.mode): void {
  try {
    chmodSync(path, mode);
  } catch {
    // Whatever uses the path reports a real fault.
  }
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  restrict(path, 0o700);
}

/**
 * Makes an empty file for SQLite, which gives its own files the mode of this one. One that exists is not opened, since
 * closing it would drop this process's locks on it.
 */
export function makePrivateFile(path: string): string {
  try {
    writeFileSync(path, "", { ...PRIVATE, flag: "wx" });
  } catch {
    restrict(path);
  }
  return path;
}
