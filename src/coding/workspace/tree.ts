import { gitBytes, gitList } from "./git.ts";

const LARGEST_FILE = 300_000;
const MOST_BYTES = 40_000_000;
/** Generated, or secret: neither is for a model to read. */
const UNREAD =
  /(?:^|\/)(?:\.env(?:\..*)?|package-lock\.json|pnpm-lock\.yaml|go\.sum|id_\w+)$|\.(?:lock|map|svg|pem|key|min\.\w+)$|(?:^|\/)node_modules\//;

/** The contents of git objects, in their order. One that doesn't exist is undefined. */
export async function objectsOf(root: string, names: readonly string[]): Promise<(Buffer | undefined)[]> {
  const output = await gitBytes(root, ["cat-file", "--batch"], names.map((name) => `${name}\n`).join(""));
  let at = 0;
  return names.map(() => {
    const end = output.indexOf("\n", at);
    const [, size] = / (\d+)$/.exec(output.toString("utf8", at, end)) ?? [];
    at = end + 1 + (size === undefined ? 0 : Number(size) + 1);
    return size === undefined ? undefined : output.subarray(end + 1, at - 1);
  });
}

/** A commit's text files under a folder, by their path from the root. It is read from git, so it needs no worktree. */
export async function filesAt(root: string, commit: string, prefix: string): Promise<Map<string, string>> {
  let total = 0;
  const entries = (await gitList(root, "ls-tree", "-r", "-l", "-z", commit)).flatMap((line) => {
    const [, id = "", size = "", path = ""] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/.exec(line) ?? [];
    if (!id || !path.startsWith(prefix) || UNREAD.test(path) || Number(size) > LARGEST_FILE) return [];
    total += Number(size);
    return total > MOST_BYTES ? [] : { id, path };
  });
  const contents = await objectsOf(
    root,
    entries.map(({ id }) => id),
  );
  return new Map(
    entries.flatMap(({ path }, at) => (contents[at]?.includes(0) ? [] : [[path, String(contents[at] ?? "")]])),
  );
}
