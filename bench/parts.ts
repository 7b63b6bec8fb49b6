import { existsSync, readFileSync } from "node:fs";
import type { Usage } from "../src/result.ts";

/** Half of any data is for tuning. Figures are reported on the other half, which is the default. */
export function inPart(hash: string, part = "report"): boolean {
  if (!["tune", "report", "all"].includes(part)) throw new Error("--part is tune, report or all.");
  return part === "all" || Number.parseInt(hash.charAt(0), 16) < 8 === (part === "tune");
}

export const percent = (share: number): number => Number((100 * share).toFixed(1));

export const share = (part: number, whole: number): string =>
  `${part} of ${whole}${whole > 0 ? ` (${Math.round((1000 * part) / whole) / 10}%)` : ""}`;

export const shareOf = <T>(items: readonly T[], holds: (item: T) => boolean): string =>
  share(items.filter(holds).length, items.length);

/** A cached token counts a tenth. */
export const tokenCost = ({ input_tokens, output_tokens, cached_tokens = 0 }: Usage): number =>
  input_tokens + output_tokens - 0.9 * cached_tokens;

export const peakGigabytes = (): number => Number((process.resourceUsage().maxRSS / 1e6).toFixed(2));

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** What a JSON file holds, if it is there. */
export const jsonIn = (path: string) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);
