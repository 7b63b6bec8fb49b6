import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** Why a path may not be read, or undefined if it may. The answer never depends on what exists outside the roots. */
export type Fence = (path: string) => Promise<string | undefined>;

const OUTSIDE = "outside the folders in COPYDESK_ROOTS; move it into one of them, or add its folder there";
const HIDDEN = "hidden, and hidden files below COPYDESK_ROOTS are not read; copy it to a visible name";

export async function fenceAround(roots: readonly string[]): Promise<Fence> {
  const realRoots = await Promise.all(roots.map((root) => realpath(root).catch(() => resolve(root))));
  return async (path) => {
    const real = await withLinksResolved(resolve(path));
    const routes = realRoots.flatMap((root) => (real && isWithin(root, real) ? [relative(root, real)] : []));
    if (routes.length === 0) return OUTSIDE;
    return routes.every((route) => route.split(sep).some((name) => name.startsWith("."))) ? HIDDEN : undefined;
  };
}

export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** The end of the path need not exist. Null for a broken link, which must look the same as one that leads outside. */
async function withLinksResolved(path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => null);
  if (real !== null) return real;
  if (path === dirname(path) || (await lstat(path).catch(() => null))) return null;
  const folder = await withLinksResolved(dirname(path));
  return folder && join(folder, basename(path));
}
