import type { Stats } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, relative, sep } from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import { InputError, messageOf } from "../errors.ts";
import { EXTENSIONS, isReadable } from "./readers/index.ts";
import { checkSize, MAX_FILE_BYTES } from "./readers/limits.ts";

const SKIPPED = ["**/node_modules/**", "**/~$*"];
const NAMES_SHOWN = 3;

type Found = { files: string[]; warnings: string[] };

/** Expands files, folders and globs. Paths keep the form in which they were typed; a file is listed once. */
export async function findFiles(patterns: readonly string[]): Promise<Found> {
  const byRealPath = new Map<string, string>();
  const warnings = new Set<string>();
  for (const pattern of patterns) {
    const found = await expand(pattern);
    for (const warning of found.warnings) warnings.add(warning);
    for (const file of found.files) {
      const real = await realpath(file).catch(() => file);
      if (!byRealPath.has(real)) byRealPath.set(real, file);
    }
  }
  return { files: [...byRealPath.values()], warnings: [...warnings] };
}

/** As with `readDocument`, a refusal's message leaves the file's name to the caller. */
export async function readBytes(path: string): Promise<Uint8Array> {
  const stats = await stat(path).catch(refuse);
  if (!stats.isFile()) throw new InputError("not a regular file; save its content to a file and give that");
  checkSize(stats.size, MAX_FILE_BYTES);
  return readFile(path).catch(refuse);
}

async function expand(pattern: string): Promise<Found> {
  if (pattern.trim() === "") throw new InputError("A source's path is empty; give a file, folder or glob.");
  const path = /^~($|[\\/])/.test(pattern) ? join(homedir(), pattern.slice(1)) : pattern;
  const stats = await statIfPresent(path);
  if (stats?.isDirectory()) return keepReadable(pattern, await filesIn(path, "**"), "the folder holds no files");
  if (stats) return { files: [path], warnings: [] };
  // The folders that exist are taken as they are spelled, brackets and all. Only the rest is a glob.
  let folder = dirname(path);
  while (folder !== dirname(folder) && !(await statIfPresent(folder))?.isDirectory()) folder = dirname(folder);
  const wildcard = relative(folder, path).replaceAll(sep, "/");
  if (!isDynamicPattern(wildcard)) throw new InputError(`${pattern}: no such file or folder; check the path`);
  return keepReadable(pattern, await filesIn(folder, wildcard), "no file matches");
}

async function filesIn(folder: string, wildcard: string): Promise<string[]> {
  const names = await glob(wildcard, { cwd: folder, ignore: SKIPPED, expandDirectories: false });
  return names.map((name) => join(folder, name));
}

function keepReadable(pattern: string, found: string[], whyEmpty: string): Found {
  if (found.length === 0) throw new InputError(`${pattern}: ${whyEmpty}; check the path`);
  const sorted = found.toSorted();
  const files = sorted.filter(isReadable);
  const unknown = sorted.filter((file) => !isReadable(file));
  if (unknown.length === 0) return { files, warnings: [] };
  const skipped = `${unknown.length} ${unknown.length === 1 ? "file" : "files"} of unknown type (${firstNames(unknown)})`;
  if (files.length === 0) throw new InputError(`${pattern}: only ${skipped}; use ${EXTENSIONS.join(" ")}`);
  return { files, warnings: [`${pattern}: skipped ${skipped}`] };
}

function firstNames(files: string[]): string {
  const names = files.slice(0, NAMES_SHOWN).map((file) => basename(file));
  return names.join(", ") + (files.length > NAMES_SHOWN ? ` and ${files.length - NAMES_SHOWN} more` : "");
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
