import { mkdir, mkdtemp, rm, symlink, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { InputError } from "../../src/errors.ts";
import { findFiles, readBytes } from "../../src/sources/files.ts";
import { MAX_FILE_BYTES } from "../../src/sources/readers/limits.ts";

let root: string;
const at = (name: string): string => join(root, name);
const found = async (...patterns: string[]): Promise<string[]> => (await findFiles(patterns)).files;

async function create(...names: string[]): Promise<void> {
  for (const name of names) {
    await mkdir(dirname(at(name)), { recursive: true });
    await writeFile(at(name), "Text.");
  }
}

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), "copydesk-files-"));
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await rm(root, { recursive: true });
});

describe("findFiles", () => {
  it("lists a folder or glob in order, without hidden files, node_modules or lock files", async () => {
    await create("b.md", "a/c.PDF", ".draft.md", ".git/d.md", "a/node_modules/e.md", "~$b.docx");
    for (const pattern of [root, `${root}/**/*`]) {
      expect(await findFiles([pattern])).toEqual({ files: [at("a/c.PDF"), at("b.md")], warnings: [], named: [] });
    }
  });

  it("keeps relative paths relative, and expands ~/", async () => {
    await create("a.md");
    vi.stubEnv("HOME", root);
    vi.stubEnv("USERPROFILE", root);
    const folder = relative(process.cwd(), root);
    expect(await found(folder)).toEqual([join(folder, "a.md")]);
    expect(await found(`${folder}/*.md`)).toEqual([join(folder, "a.md")]);
    expect(await found("~/*.md")).toEqual([at("a.md")]);
  });

  it("prefers an existing path to reading it as a glob", async () => {
    await create("notes [1].md", "notes 1.md", "old (2024) [x]/a.md");
    expect(await found(at("notes [1].md"), at("old (2024) [x]"))).toEqual([
      at("notes [1].md"),
      at("old (2024) [x]/a.md"),
    ]);
  });

  it("globs inside a folder whose name has brackets or starts with a dot", async () => {
    await create("old (2024)/a.md", ".notes/b.md", ".notes/~$b.md");
    expect(await found(at("old (2024)/*.md"), at(".notes/*.md"))).toEqual([at("old (2024)/a.md"), at(".notes/b.md")]);
  });

  it("lists a file once, through links and link loops", async () => {
    await create("a.md");
    await symlink(at("a.md"), at("b.md"));
    await symlink(root, at("loop"));
    await symlink(at("gone.md"), at("broken.md"));
    expect(await found(root, at("a.md"))).toEqual([at("a.md")]);
  });

  it("names unknown types in one warning, but returns any file named outright", async () => {
    await create("a.md", "1.mp3", "2.mp3", "3.mp3", "4.mp3", "5.mp3", "6.mp3", ".b.xyz");
    const { warnings } = await findFiles([root]);
    expect(warnings).toEqual([
      `${root}: skipped 6 files of unknown type (1.mp3, 2.mp3, 3.mp3, 4.mp3, 5.mp3 and 1 more)`,
    ]);
    expect(await found(at(".b.xyz"))).toEqual([at(".b.xyz")]);
  });

  it.each(["missing.md", "*.pdf", "empty", "sounds"])("refuses %s, which gives nothing to read", async (name) => {
    await create("sounds/a.mp3", "empty/.keep");
    await expect(found(at(name))).rejects.toThrow(InputError);
    await expect(found(at(name))).rejects.toThrow(at(name));
  });
});

describe("what folders skip", () => {
  it("follows nested .gitignore files, and those of parents up to the repository's root", async () => {
    await create(
      "repo/.git/HEAD",
      ...["a.md", "b.txt", "out/c.md", "sub/d.txt", "sub/e.md"].map((name) => `repo/docs/${name}`),
    );
    await writeFile(at(".gitignore"), "a.md");
    await writeFile(at("repo/.gitignore"), "*.txt\r\nout/\r\n");
    await writeFile(at("repo/docs/sub/.gitignore"), "!d.txt\n/e.md");
    for (const pattern of ["repo", "repo/docs", "repo/docs/**/*.{md,txt}"]) {
      expect(await found(at(pattern))).toEqual([at("repo/docs/a.md"), at("repo/docs/sub/d.txt")]);
    }
  });

  it.each(["out/", "/out", "out/**"])("reads a folder named outright, though %s ignores it", async (rule) => {
    await create(".git/HEAD", "out/deep/a.md");
    await writeFile(at(".gitignore"), rule);
    for (const pattern of ["out", "out/deep"]) expect(await found(at(pattern))).toEqual([at("out/deep/a.md")]);
  });

  it("never lists a .env file, by a glob or through a link", async () => {
    await create(".env", ".env.json", ".notes.md");
    await symlink(at(".env"), at("settings.txt"));
    expect(await found(at("{.*,*}"))).toEqual([at(".notes.md")]);
  });

  it("lists an old Office file, whose refusal says what to do", async () => {
    await create("a.ppt");
    expect(await found(root)).toEqual([at("a.ppt")]);
  });
});

describe("findFiles within roots", () => {
  const within = (name: string): ReturnType<typeof findFiles> =>
    findFiles([`${root}/${name}`], { roots: [at("alias")] });

  beforeEach(async () => {
    await create("in/a.md", "in/.b.md", "in/.notes/c.md", "inner/secret.md");
    await symlink(at("in"), at("alias"));
    await symlink(at("inner"), at("in/out"));
    await symlink(at("gone"), at("in/broken"));
    await symlink(at("in/.b.md"), at("in/b.md"));
  });

  it("skips links that lead outside or to a hidden file, with a warning", async () => {
    const { files, warnings } = await within("in");
    expect(files).toEqual([at("in/a.md")]);
    expect(warnings).toEqual(Array(3).fill(expect.stringContaining("COPYDESK_ROOTS")));
  });

  it.each(["inner/secret.md", "gone.md", "*/*.md", "in/../inner", "in/out/secret.md", "in/out/gone.md", "in/broken"])(
    "gives %s the same refusal, whether or not it exists",
    async (name) => {
      await expect(within(name)).rejects.toThrow(`${root}/${name}: outside the folders in COPYDESK_ROOTS`);
    },
  );

  it.each([
    "in/.b.md",
    "in/.notes",
    "in/.notes/c.md",
    "in/b.md",
    "in/.*",
    "in/{..,x}/inner/*",
    "in/out/../inner/secret.md",
  ])("refuses %s", async (name) => {
    await expect(within(name)).rejects.toThrow(InputError);
  });
});

describe("readBytes", () => {
  it("reads a file, and refuses a folder or a file past the limit", async () => {
    await create("a.md", "big.pdf");
    await truncate(at("big.pdf"), MAX_FILE_BYTES + 1);
    expect(await readBytes(at("a.md"))).toEqual(Buffer.from("Text."));
    await expect(readBytes(root)).rejects.toThrow(/^not a regular file/);
    await expect(readBytes(at("big.pdf"))).rejects.toThrow(/^too large/);
  });
});
