import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../errors.ts";
import { git } from "./git.ts";
import { hasTestScript } from "./package-scripts.ts";
import { objectsOf } from "./tree.ts";

export const Commit = z.string().regex(/^[\da-f]{40,64}$/);

/** What a coding run works on. */
export const Project = z.object({
  root: z.string(),
  /** The folder within the repository that the user named, as "" or "api/". Tests run there. */
  prefix: z.string(),
  base: Commit,
  test: z.string(),
});
export type Project = z.infer<typeof Project>;

/** Each command is fixed here: a manifest only picks one. The first that fits wins. */
const MANIFESTS: [file: string, mustHold: Pick<RegExp, "test">, command: string][] = [
  ["package.json", { test: hasTestScript }, "npm test"],
  ["pytest.ini", /^/, "python3 -m pytest"],
  ["pyproject.toml", /pytest/, "python3 -m pytest"],
  ["setup.cfg", /pytest/, "python3 -m pytest"],
  ["tox.ini", /^\[pytest\]/m, "python3 -m pytest"],
  ["Cargo.toml", /^/, "cargo test"],
  ["go.mod", /^/, "go test ./..."],
  ["Makefile", /^test\s*:/m, "make test"],
];

export async function openProject(repo: string, test: string | undefined): Promise<Project> {
  if (process.platform === "win32") throw new InputError("`code` needs a POSIX shell. On Windows, use WSL.");
  const folder = resolve(repo);
  const refuse =
    (why: string) =>
    (error: unknown): never => {
      throw new InputError(`${repo} ${why} (${messageOf(error)}).`);
    };
  if (!existsSync(join(folder, "."))) throw new InputError(`There is no folder ${repo}.`);
  const root = await git(folder, "rev-parse", "--show-toplevel").catch(refuse("is not in a git repository"));
  const base = await git(folder, "rev-parse", "--verify", "HEAD").catch(refuse("has no commit yet"));
  const prefix = await git(folder, "rev-parse", "--show-prefix");
  await git(root, "cat-file", "-e", `${base}:${prefix}`).catch(refuse("is not committed"));
  const manifests = await objectsOf(
    root,
    MANIFESTS.map(([file]) => `${base}:${prefix}${file}`),
  );
  const command =
    test || MANIFESTS.find(([, mustHold], at) => manifests[at] && mustHold.test(String(manifests[at])))?.[2];
  if (!command) throw new InputError(`No manifest in ${repo} says how to run its tests. Give the command with --test.`);
  return { root, prefix, base, test: command };
}
