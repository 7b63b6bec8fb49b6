import type { Stats } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, normalize, relative, sep } from "node:path";
import picomatch from "picomatch";
import { InputError, messageOf } from "../errors.ts";
import { type Fence, fenceAround } from "./folders/roots.ts";
import { describeUnknown } from "./folders/skipped.ts";
import { type FoundFiles, filesIn } from "./folders/walk.ts";
import { isKnown, KNOWN_TYPES } from "./readers/index.ts";
import { checkSize, MAX_FILE_BYTES } from "./readers/limits.ts";

/**
 * Expands files, folders and globs. Paths keep the form in which they were typed; a file is listed once. `named` are those that were named outright.
 * With `roots`, every file lies below one of those folders, links resolved, and none is hidden.
 */
export async function findFiles(
  patterns: readonly string[],
  { roots }: { roots?: readonly string[] } = {},
): Promise<FoundFiles & { named: string[] }> {
  const fence = roots && (await fenceAround(roots));
  const byRealPath = new Map<string, string>();
  const warnings = new Set<string>();
  const named = new Set<string>();
  for (const pattern of patterns) {
    const found = await expand(pattern, fence);
    for (const warning of found.warnings) warnings.add(warning);
    for (const file of found.files) {
      const real = await realpath(file).catch(() => file);
      if (!byRealPath.has(real)) byRealPath.set(real, file);
      if (found.isNamed) named.add(byRealPath.get(real) ?? file);
    }
  }
  return { files: [...byRealPath.values()], warnings: [...warnings], named: [...named] };
}

/** As with `readDocument`, a refusal's message leaves the file's name to the caller. */
export async function readBytes(path: string): Promise<Uint8Array> {
  const stats = await stat(path).catch(refuse);
  if (!stats.isFile()) throw new InputError("not a regular file; save its content to a file and give that");
  checkSize(stats.size, MAX_FILE_BYTES);
  return readFile(path).catch(refuse);
}

async function expand(pattern: string, fence?: Fence): Promise<FoundFiles & { isNamed?: true }> {
  if (pattern.trim() === "") throw new InputError("A source's path is empty; give a file, folder or glob.");
  const typed = /^~($|[\\/])/.test(pattern) ? join(homedir(), pattern.slice(1)) : pattern;
  // After a link, ".." would take the system somewhere other than the place that was checked.
  const path = fence ? normalize(typed) : typed;
  const refusal = await fence?.(path);
  if (refusal) throw new InputError(`${pattern}: ${refusal}`);
  const stats = await statIfPresent(path);
  if (stats?.isDirectory()) return keepReadable(pattern, await filesIn(path, "**", fence), "the folder holds no files");
  if (stats) return { files: [path], warnings: [], isNamed: true };
  // The folders that exist are taken as they are spelled, brackets and all. Only the rest is a glob.
  let folder = dirname(path);
  while (folder !== dirname(folder) && !(await statIfPresent(folder))?.isDirectory()) folder = dirname(folder);
  const wildcard = relative(folder, path).replaceAll(sep, "/");
  if (!picomatch.scan(wildcard).isGlob) throw new InputError(`${pattern}: no such file or folder; check the path`);
  return keepReadable(pattern, await filesIn(folder, wildcard, fence), "no file matches");
}

function keepReadable(pattern: string, found: FoundFiles & { ignored: number }, whyEmpty: string): FoundFiles {
  if (found.files.length === 0) {
    const remedy =
      found.ignored > 0 ? ", apart from what .gitignore names; name those files outright" : "; check the path";
    throw new InputError(found.warnings[0] ?? `${pattern}: ${whyEmpty}${remedy}`);
  }
  const sorted = found.files.toSorted();
  const files = sorted.filter(isKnown);
  const unknown = sorted.filter((file) => !isKnown(file));
  if (unknown.length === 0) return { files, warnings: found.warnings };
  const skipped = describeUnknown(unknown);
  if (files.length === 0) throw new InputError(`${pattern}: only ${skipped}; use ${KNOWN_TYPES}`);
  return { files, warnings: [...found.warnings, `${pattern}: skipped ${skipped}`] };
}

async function statIfPresent(path: string): Promise<Stats | null> {
  return stat(path).catch((error: unknown) => {
    if (isDenied(error)) throw new InputError(`${path}: ${causeOf(error)}`);
    return null;
  });
}

function refuse(error: unknown): never {
  throw new InputError(causeOf(error), { cause: error });
}

function causeOf(error: unknown): string {
  if (isDenied(error)) return "permission denied; make it readable or give a copy";
  return codeOf(error) === "ENOENT" ? "no such file; check the path" : `can't be opened (${messageOf(error)})`;
}

const codeOf = (error: unknown): unknown => (error instanceof Error && "code" in error ? error.code : undefined);
const isDenied = (error: unknown): boolean => codeOf(error) === "EACCES" || codeOf(error) === "EPERM";
