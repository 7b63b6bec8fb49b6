import { existsSync, readFileSync } from "node:fs";
/** Half of any data is for tuning. Figures are reported on the other half, which is the default. */
export function inPart(hash: string, part = "report"): boolean {
  if (!["tune", "report", "all"].includes(part)) throw new Error("--part is tune, report or all.");
  return part === "all" || Number.parseInt(hash.charAt(0), 16) < 8 === (part === "tune");
}

export const percent = (share: number): number => Number((100 * share).toFixed(1));

export const peakGigabytes = (): number => Number((process.resourceUsage().maxRSS / 1e6).toFixed(2));

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** What a JSON file holds, if it is there. */
export const jsonIn = (path: string) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);
