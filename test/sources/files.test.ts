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
      expect(await findFiles([pattern])).toEqual({ files: [at("a/c.PDF"), at("b.md")], warnings: [] });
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
    await create("a.md", "1.png", "2.png", "3.png", "4.png", ".b.xyz");
    const { warnings } = await findFiles([root]);
    expect(warnings).toEqual([`${root}: skipped 4 files of unknown type (1.png, 2.png, 3.png and 1 more)`]);
    expect(await found(at(".b.xyz"))).toEqual([at(".b.xyz")]);
  });

  it.each(["missing.md", "*.pdf", "empty", "pictures"])("refuses %s, which gives nothing to read", async (name) => {
    await create("pictures/a.png", "empty/.keep");
    await expect(found(at(name))).rejects.toThrow(InputError);
    await expect(found(at(name))).rejects.toThrow(at(name));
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
