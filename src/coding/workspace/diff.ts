import { diffLines } from "diff";
import { gitBytes, gitList } from "./git.ts";
import { objectsOf } from "./tree.ts";

export interface FileChange {
  file: string;
  action: "created" | "modified" | "deleted";
  /** It is now a symbolic link or a submodule, which can lead anywhere. */
  isLink: boolean;
  before: string;
  after: string;
  added: string[];
  removed: string[];
}

/** Whatever the user's git settings say, the patch is plain, and `git apply` takes it. */
export const patchOf = (root: string, base: string, head: string): Promise<Buffer> =>
  gitBytes(root, [
    "diff-tree",
    "-r",
    "--patch",
    "--binary",
    "--no-renames",
    "--no-ext-diff",
    "--no-textconv",
    base,
    head,
  ]);

const linesOf = (text: string): string[] => text.replace(/\r?\n$/, "").split(/\r?\n/);

/** What git finds changed between two commits. A rename is a deletion and a creation. */
export async function changesBetween(root: string, base: string, head: string): Promise<FileChange[]> {
  const fields = await gitList(root, "diff-tree", "-r", "-z", "--no-renames", base, head);
  const entries = fields.flatMap((field, at) => {
    const [, mode = "", oldId = "", newId = "", status = ""] = field.split(" ");
    return at % 2 ? [] : { file: fields[at + 1] ?? "", mode, ids: [oldId, newId], status };
  });
  const contents = await objectsOf(
    root,
    entries.flatMap(({ ids }) => ids),
  );
  return entries.map(({ file, mode, status }, at) => {
    const before = String(contents[2 * at] ?? "");
    const after = String(contents[2 * at + 1] ?? "");
    const parts = diffLines(before, after, { maxEditLength: 5000, ignoreNewlineAtEof: true }) ?? [
      { value: before, added: false, removed: true },
      { value: after, added: true, removed: false },
    ];
    const lines = (side: "added" | "removed"): string[] =>
      parts.flatMap((part) => (part[side] ? linesOf(part.value) : []));
    const action = status === "A" ? "created" : status === "D" ? "deleted" : "modified";
    return {
      file,
      action,
      isLink: /^1[26]0000$/.test(mode),
      before,
      after,
      added: lines("added"),
      removed: lines("removed"),
    };
  });
}
