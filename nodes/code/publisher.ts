import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { branchOf, placeOf, workRefOf } from "../../src/coding/place.ts";
import { codeResultOf } from "../../src/coding/publication.ts";
import type { CodeResult, CodeState } from "../../src/coding/state.ts";
import { patchOf } from "../../src/coding/workspace/diff.ts";
import { git } from "../../src/coding/workspace/git.ts";
import type { Project } from "../../src/coding/workspace/project.ts";
import { type Runtime, working } from "../../src/events.ts";
import { PRIVATE } from "../../src/private-files.ts";
import type { Services } from "../../src/services.ts";
import { oneLine } from "../../src/text/lines.ts";

/** Makes a branch with the change as one commit. It never moves one that exists, unless that is this very change. */
async function deliver({ root, base }: Project, head: string, branch: string, objective: string): Promise<void> {
  const treeOf = (name: string): Promise<string> => git(root, "rev-parse", "--verify", `${name}^{tree}`);
  const tree = await treeOf(head);
  if ((await treeOf(`refs/heads/${branch}`).catch(() => "")) === tree) return;
  const subject = oneLine(objective).slice(0, 72);
  const message = subject === objective ? subject : `${subject}\n\n${objective}`;
  await git(root, "branch", branch, await git(root, "commit-tree", "--no-gpg-sign", "-p", base, "-m", message, tree));
}

/** Code alone. A change that wasn't rejected becomes a branch and changes.patch; a rejected one only rejected.patch. */
export const publisherNode =
  ({ settings, store }: Pick<Services, "settings" | "store">) =>
  async (state: CodeState, runtime: Runtime): Promise<CodeResult> => {
    const { run } = state;
    const { project, folder, head } = await placeOf(settings(), state);
    working(runtime, "publisher", "the result");
    const patch = await patchOf(project.root, project.base, head);
    const result = codeResultOf(state, { patch: String(patch), folder, usage: await store.usage(run.id) });
    if (patch.length > 0)
      await writeFileAtomic(join(folder, result.final_output ? "changes.patch" : "rejected.patch"), patch, PRIVATE);
    if (result.final_output) {
      result.branch = branchOf(run.id);
      await deliver(project, head, result.branch, state.objective);
    }
    await git(project.root, "update-ref", "-d", workRefOf(run.id));
    await store.finish(run.id, { result });
    return result;
  };
