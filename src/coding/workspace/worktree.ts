import { rm } from "node:fs/promises";
import { join } from "node:path";
import { makePrivateFolder } from "../../private-files.ts";
import { git } from "./git.ts";
import type { Project } from "./project.ts";

export interface Worktree {
  path: string;
  /** The project's folder within it. */
  cwd: string;
  /** Commits all that changed, and gives the commit; or the one that it started from, if nothing did. */
  commit(message: string): Promise<string>;
}

/** Also clears away one that a killed process left. It never prunes, which would touch the user's own worktrees. */
export async function removeWorktree(root: string, folder: string): Promise<void> {
  const path = join(folder, "worktree");
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
  await git(root, "worktree", "remove", "--force", "--force", path).catch(() => {});
}

/**
 * Checks a commit out into a run's folder for one step, and removes it after. So a step that runs again starts from the
 * same files and can't apply an edit twice, and tests see exactly what is committed.
 */
export async function withWorktree<T>(
  { root, prefix }: Project,
  folder: string,
  start: string,
  use: (worktree: Worktree) => Promise<T>,
): Promise<T> {
  const path = join(folder, "worktree");
  makePrivateFolder(folder);
  await removeWorktree(root, folder);
  try {
    await git(root, "worktree", "add", "--detach", path, start);
    // Named outright, so that nothing which runs in the worktree can redirect git by rewriting its .git file.
    const own = [`--git-dir=${await git(path, "rev-parse", "--absolute-git-dir")}`, `--work-tree=${path}`];
    async function commit(message: string): Promise<string> {
      await git(path, ...own, "add", "--all");
      const tree = await git(path, ...own, "write-tree");
      if (tree === (await git(root, "rev-parse", `${start}^{tree}`))) return start;
      return git(root, "commit-tree", "--no-gpg-sign", "-p", start, "-m", message, tree);
    }
    return await use({ path, cwd: join(path, prefix), commit });
  } finally {
    await removeWorktree(root, folder);
  }
}
