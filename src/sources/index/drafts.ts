import { randomUUID } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { hashOf } from "../../hash.ts";

// An index is built under another name, which says who builds it. So one that a killed process left can be told.

const HOUR_MS = 3_600_000;

const thisMachine = (): string => hashOf(hostname()).slice(0, 8);

export const draftNameFor = (file: string): string => `${file}.${thisMachine()}.${process.pid}.${randomUUID()}`;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function removeAbandonedDrafts(folder: string): void {
  for (const name of readdirSync(folder).filter((each) => /^[\da-f]{64}-\d+\.sqlite\./.test(each))) {
    const [, , machine, pid] = name.split(".");
    const changed = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const builderDied = machine === thisMachine() && !isRunning(Number(pid));
    if (builderDied || Date.now() - changed > HOUR_MS) rmSync(join(folder, name), { force: true });
  }
}
