import { existsSync } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import ignore, { type Ignore } from "ignore";

/** The .gitignore files that apply in a folder, nearest first. Paths are absolute. */
export type Rules = { folder: string; patterns: Ignore }[];

/** Stands for any file: only a pattern that takes in everything matches it. */
const ANY_NAME = "\u{e000}";

/** Like Git, this doesn't follow a .gitignore that is a link. */
export async function rulesIn(folder: string): Promise<Rules> {
  const path = join(folder, ".gitignore");
  if (!(await lstat(path).catch(() => null))?.isFile()) return [];
  const text = await readFile(path, "utf8").catch(() => "");
  return [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }];
}

/** The rules of the parents, up to the repository's root, less those that would hide the whole of a named folder. */
export async function rulesAbove(named: string): Promise<Rules> {
  const parents: string[] = [];
  for (let folder = named; !existsSync(join(folder, ".git")); folder = dirname(folder)) {
    if (folder === dirname(folder)) return [];
    parents.push(dirname(folder));
  }
  const rules = (await Promise.all(parents.map(rulesIn))).flat();
  return rules.filter(({ folder, patterns }) => {
    const steps = routeOf(folder, named)
      .replace(/[\\*?[\]]/g, "\\$&")
      .split("/");
    patterns.add(steps.map((_, index) => `!/${steps.slice(0, index + 1).join("/")}/`));
    return !patterns.ignores(routeOf(folder, join(named, ANY_NAME)));
  });
}

export function isIgnored(rules: Rules, path: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of rules) {
    const { ignored, unignored } = patterns.test(routeOf(folder, path) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

const routeOf = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, "/");
