import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import picomatch from "picomatch";
import { isIgnored, type Rules, rulesAbove, rulesIn } from "./gitignore.ts";
import { type Fence, isWithin } from "./roots.ts";
import { BYTES_SEARCHED, isProse, isSecret } from "./secrets.ts";
import { describeSecrets, isClutter } from "./skipped.ts";

export type FoundFiles = { files: string[]; warnings: string[] };

/** The files below a folder that a glob matches. The glob only filters: no `..` in it can lead the walk elsewhere. */
export async function filesIn(
  folder: string,
  wildcard: string,
  fence?: Fence,
): Promise<FoundFiles & { ignored: number }> {
  const matches = picomatch(wildcard);
  const maxDepth = wildcard.includes("**") ? Infinity : wildcard.split("/").length;
  const asksForHidden = !fence && /(?:^|\/)(?:\{(?:[^}]*,)?)?\./.test(wildcard);
  const base = await realpath(folder);
  const followed = new Set<string>();
  const files: string[] = [];
  const secrets: string[] = [];
  const warnings: string[] = [];
  let ignored = 0;

  async function walk(route: string[], real: string, inherited: Rules): Promise<void> {
    const rules = [...(await rulesIn(join(base, ...route))), ...inherited];
    const entries = await readdir(real, { withFileTypes: true }).catch(() => {
      warnings.push(`${join(folder, ...route)}: skipped, since the folder can't be opened; check its permissions`);
      return [];
    });
    for (const entry of entries) {
      const { name } = entry;
      if (isClutter(name) || (name.startsWith(".") && !asksForHidden)) continue;
      const steps = [...route, name];
      const path = join(folder, ...steps);
      const isLink = entry.isSymbolicLink();
      const isWanted = matches(steps.join("/"));
      if (!isWanted && steps.length >= maxDepth) continue;
      if (isIgnored(rules, join(base, ...steps), entry.isDirectory())) {
        ignored += 1;
        continue;
      }
      const refusal = isLink ? await fence?.(path) : undefined;
      if (refusal) {
        warnings.push(`${path}: skipped a link whose target is ${refusal}`);
        continue;
      }
      const target = isLink ? await realpath(path).catch(() => null) : join(real, name);
      if (target === null) continue;
      const kind = isLink ? await stat(target) : entry;
      if (kind.isFile() && isWanted) (isSecret(name) || (await holdsSecrets(target)) ? secrets : files).push(path);
      if (!kind.isDirectory() || steps.length >= maxDepth) continue;
      if (isLink && (isWithin(target, real) || followed.has(target))) continue;
      if (isLink) followed.add(target);
      await walk(steps, target, rules);
    }
  }

  await walk([], base, await rulesAbove(base));
  if (secrets.length > 0)
    warnings.push(`${folder}: skipped ${describeSecrets(secrets)}; name a file outright to have it read`);
  return { files, warnings, ignored };
}

async function holdsSecrets(path: string): Promise<boolean> {
  if (isProse(path)) return isSecret(path);
  // A file that can't be opened gets its warning when it is read.
  const start = await buffer(createReadStream(path, { end: BYTES_SEARCHED })).catch(() => undefined);
  return isSecret(path, start);
}
