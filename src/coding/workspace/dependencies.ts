import { mkdir, readdir, readlink, symlink } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { gitList } from "./git.ts";

const DEPENDENCIES = new Set([
  "node_modules",
  "bower_components",
  ".venv",
  "venv",
  "env",
  "__pypackages__",
  "vendor",
  "deps",
]);
/** Tools write to these, so the worktree must have its own. */
const CACHES = /^\.(?:cache|vite|vitest|tmp)/;

/**
 * A real folder of links, so that what a tool adds to it stays in the worktree. A link to the repository's own code, as
 * to a workspace package, is pointed at the worktree's copy: otherwise the tests would never see the change.
 */
async function mirror(root: string, worktree: string, folder: string): Promise<void> {
  await mkdir(join(worktree, folder), { recursive: true });
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (CACHES.test(entry.name)) continue;
    if (entry.isDirectory() && /^@|^\.bin$/.test(entry.name)) {
      await mirror(root, worktree, path);
      continue;
    }
    const inside =
      entry.isSymbolicLink() && relative(root, resolve(root, dirname(path), await readlink(join(root, path))));
    const isOwn = inside !== false && !inside.startsWith("..") && !isAbsolute(inside);
    await symlink(isOwn ? join(worktree, inside) : join(root, path), join(worktree, path)).catch((error) => {
      if (error.code !== "EEXIST") throw error;
    });
  }
}

/** Makes the repository's untracked dependencies usable in a worktree. Only for tests: a coder could edit them through the links. */
export async function linkDependencies(root: string, worktree: string): Promise<void> {
  const list = (...more: string[]): Promise<string[]> =>
    gitList(root, "ls-files", "-z", "--others", "--exclude-standard", "--directory", ...more);
  const untracked = new Set([...(await list("--ignored")), ...(await list())]);
  const folders = [...untracked].filter(
    (path) => DEPENDENCIES.has(basename(path)) && (path.endsWith("/") || basename(path) === "node_modules"),
  );
  for (const folder of folders) await mirror(root, worktree, folder);
}
