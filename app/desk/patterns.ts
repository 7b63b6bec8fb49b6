import { existsSync } from "node:fs";
import { readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { PRIVATE } from "../../src/private-files.ts";
import type { Collection, Pattern } from "./api.ts";
import { missing, type Upload } from "./requests.ts";

// A collection's template and example lie in its folder, under names that no source can have.

export const PatternName = z.enum(["template", "like"]);

const USES: Record<Pattern, string> = { template: "template", like: "style example" };

const nameFile = (folder: string, pattern: Pattern): string => join(folder, `${pattern}.name`);
const bytesFile = (folder: string, pattern: Pattern): string => join(folder, `${pattern}.bytes`);
const patternsIn = (folder: string): Pattern[] =>
  PatternName.options.filter((pattern) => existsSync(nameFile(folder, pattern)));

export async function holdsBytes(file: string, bytes: Uint8Array): Promise<boolean> {
  return (await stat(file)).size === bytes.length && (await readFile(file)).equals(bytes);
}

export async function patternNames(folder: string): Promise<Collection["patterns"]> {
  const names: Collection["patterns"] = {};
  for (const pattern of patternsIn(folder)) names[pattern] = await readFile(nameFile(folder, pattern), "utf8");
  return names;
}

/** What a file already serves as, in words. */
export async function patternWith(folder: string, bytes: Uint8Array): Promise<string | undefined> {
  for (const pattern of patternsIn(folder))
    if (await holdsBytes(bytesFile(folder, pattern), bytes)) return USES[pattern];
  return undefined;
}

export async function savePattern(folder: string, pattern: Pattern, { name, bytes }: Upload): Promise<void> {
  await writeFileAtomic(bytesFile(folder, pattern), Buffer.from(bytes), PRIVATE);
  await writeFileAtomic(nameFile(folder, pattern), name, PRIVATE);
}

export async function loadPattern(folder: string, pattern: Pattern): Promise<Upload> {
  const name = (await patternNames(folder))[pattern];
  if (name === undefined) throw missing(USES[pattern]);
  return { name, bytes: await readFile(bytesFile(folder, pattern)) };
}

export async function removePattern(folder: string, pattern: Pattern): Promise<void> {
  await rm(nameFile(folder, pattern), { force: true });
  await rm(bytesFile(folder, pattern), { force: true });
}
