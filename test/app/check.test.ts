import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { BRIDGE, FACTS, INVENTION } from "../support/bridge.ts";
import { copydesk } from "../support/servers.ts";
import { scratch } from "../support/team.ts";

const STALE = FACTS.p2s1.replace("160,000", "120,000");

function folderWith(files) {
  const cwd = scratch();
  for (const [name, content] of Object.entries({ "bridge.md": BRIDGE.text, ...files }))
    writeFileSync(join(cwd, name), content);
  return {
    cwd,
    check: (...args) => copydesk(["check", "-s", "bridge.md", "--model", "none", ...args], { cwd }),
    read: (name) => readFileSync(join(cwd, name)),
  };
}

test("it prints file:line findings for several files, and exits 3", async () => {
  const { check } = folderWith({ "a.md": `${FACTS.p1s1}\n\n${STALE}\n`, "b.txt": `${INVENTION}\n` });
  const { code, stdout } = await check("a.md", "b.txt");
  expect(code).toBe(3);
  expect(stdout).toContain(
    `a.md:3: contradicted: ${STALE}\n    The source has 160,000, not 120,000.\n    bridge.md, Traffic, line 9: “${FACTS.p2s1}”\n`,
  );
  expect(stdout).toContain(`b.txt:1: unsupported: ${INVENTION}`);
  expect((await check("b.txt", "--fail-on", "contradicted")).code).toBe(0);
});

test("it reads DOCX and PDF, and gives their places", async () => {
  const [docx, pdf] = ["power-and-communications.docx", "golden-record.pdf"].map((name) =>
    resolve("examples/sources", name),
  );
  const { stdout } = await folderWith({}).check(docx, pdf);
  expect(stdout).toMatch(/\.docx:paragraph 2: unsupported[\s\S]*\.pdf:page 1: unsupported/);
});

test("what write made passes, with its own citations", async () => {
  const { cwd, check } = folderWith({});
  await copydesk(["write", "The Harbour Bridge", "-s", "bridge.md", "--model", "none", "--out", "a.md"], { cwd });
  expect(await check("a.md")).toMatchObject({ code: 0, stdout: "" });
});

test("--fix shows a diff, and writes over the input only when --out names it", async () => {
  const { check, read } = folderWith({ "a.md": STALE });
  expect(await check("a.md", "--fix")).toMatchObject({ code: 3, stdout: expect.stringContaining(`+${FACTS.p2s1}`) });
  expect(read("a.md").toString()).toBe(STALE);
  expect((await check("a.md", "--fix", "--out", "a.md")).code).toBe(0);
  expect(read("a.md").toString()).toBe(FACTS.p2s1);
});

test.each([
  ["utf-8", true],
  ["utf-16le", true],
  ["utf-16be", true],
  ["windows-1252", false],
])("--fix leaves every other byte of a %s file alone", async (encoding, addBOM) => {
  const bytes = (sentence) =>
    iconv.encode(`# Café notes\r\n\r\nIs the café “naïve”, or just très cher?\t \r\n${sentence}`, encoding, { addBOM });
  const { check, read } = folderWith({ "a.md": bytes(STALE) });
  await check("a.md", "--fix", "--out", "b.md");
  expect(read("b.md")).toEqual(bytes(FACTS.p2s1));
});

test.each([
  [["nowhere.md"], /nowhere\.md/],
  [["empty.md"], /empty\.md is empty/],
  [["a.md", "--fail-on", "wrong"], /unsupported, contradicted/],
  [["a.md", "--out", "b.md"], /without --fix/],
  [["a.md", "bridge.md", "--fix", "--out", "b.md"], /one file at a time/],
  [["a.md", "--fix", "--out", "bridge.md"], /one of the sources/],
])("check %j is one clear line and exit 2", async (args, message) => {
  const { code, stderr } = await folderWith({ "a.md": STALE, "empty.md": "" }).check(...args);
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
});
