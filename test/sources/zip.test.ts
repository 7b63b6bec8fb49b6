import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { collectionsOf } from "../../app/desk/collections.ts";
import { read } from "../../app/jobs/read.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { makeXlsx, makeZip } from "../support/documents.ts";
import { scratch, setUp } from "../support/team.ts";

const KEY = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n`;
const zipOf = (files) => ({ name: "papers.zip", bytes: makeZip(files) });
const snapshotOf = (source) => setUp({}).services.sources.snapshot([source]);
const names = ({ documents }) => documents.map(({ source }) => source);
const messages = ({ warnings }) => warnings.map(({ message }) => message);

/** Changes a field of every entry in the zip's directory. */
function withEntries(bytes, change) {
  const zip = Buffer.from(bytes);
  for (let at = zip.indexOf("PK\u0001\u0002"); at >= 0; at = zip.indexOf("PK\u0001\u0002", at + 4))
    change(zip.subarray(at));
  return { name: "papers.zip", bytes: zip };
}

test("each file of a zip is a document, and a workbook in it can be queried", async () => {
  const { sources } = setUp({}).services;
  const rows = [
    ["Item", "Count"],
    ["Rope", 12],
  ];
  const snapshot = await sources.snapshot([
    zipOf({
      "2025/": "",
      "2025/stock.xlsx": makeXlsx([{ name: "Stock", rows }]),
      "notes.txt": "We open on 9 May.",
      "old.zip": makeZip({ "lease.md": "The rent is 900." }),
    }),
  ]);
  expect(names(snapshot)).toEqual([
    "papers.zip/2025/stock.xlsx",
    "papers.zip/notes.txt",
    "papers.zip/old.zip/lease.md",
  ]);
  expect(snapshot.warnings).toEqual([]);
  expect(await sources.tables(snapshot.id)).toHaveLength(1);
});

test("a zip's secret, hidden, unknown and damaged files are skipped as a folder's are", async () => {
  const snapshot = await snapshotOf(
    zipOf({
      "notes.txt": "We open on 9 May.",
      ".env": "KEY=1",
      "__MACOSX/notes.txt": "Clutter.",
      "credentials.json": "{}",
      "deploy.txt": KEY,
      "song.mp3": "x",
      "bad.zip": "No zip.",
    }),
  );
  expect(names(snapshot)).toEqual(["papers.zip/notes.txt"]);
  expect(messages(snapshot)).toEqual([
    expect.stringContaining("papers.zip: skipped what may hold keys or passwords (credentials.json, deploy.txt)"),
    "papers.zip: skipped 1 file of unknown type (song.mp3)",
    expect.stringContaining("papers.zip/bad.zip: damaged"),
  ]);
});

test("a name in UTF-8 that is not marked as such keeps its accents", async () => {
  const unmarked = withEntries(makeZip({ "./café.txt": "Open." }), (entry) => entry.writeUInt16LE(0, 8));
  expect(names(await snapshotOf(unmarked))).toEqual(["papers.zip/café.txt"]);
});

test("a zip beyond a limit, or with a password, is refused with the cause", async () => {
  const many = (count) => makeZip(Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.md`, "A."])));
  const stating = (megabytes) => (entry) => entry.writeUInt32LE(megabytes * 1024 * 1024, 24);
  let nested = makeZip({ "a.md": "Deep." });
  for (let depth = 0; depth < 4; depth++) nested = makeZip({ "a.zip": nested });
  await expect(snapshotOf({ name: "a.zip", bytes: nested })).rejects.toThrow(/more than 4 mails or zips deep/);
  await expect(snapshotOf(zipOf({ "a.zip": many(1000), "b.zip": many(1000) }))).rejects.toThrow(
    /more than 2,000 files/,
  );
  await expect(snapshotOf(withEntries(many(6), stating(90)))).rejects.toThrow(/too large when unpacked/);
  await expect(snapshotOf(withEntries(many(1), stating(101)))).rejects.toThrow(/0.md: too large: 101 MB/);
  await expect(snapshotOf(withEntries(many(1), (entry) => entry.writeUInt16LE(1, 8)))).rejects.toThrow(/password/);
});

test("read gives each file of a zip under its name", async () => {
  const path = join(scratch(), "papers.zip");
  writeFileSync(path, makeZip({ "a.txt": "We open on 9 May.", "b.txt": "We close in June." }));
  expect((await read(setUp({}).services, { source: path })).text).toBe(
    `==> ${path}/a.txt <==\n\nWe open on 9 May.\n\n==> ${path}/b.txt <==\n\nWe close in June.`,
  );
});

test("an attached zip is cited by the attachment, the file and the place", async () => {
  const zip = Buffer.from(makeZip({ "notes.txt": "We open on 9 May.", "secrets.yaml": "a: b" })).toString("base64");
  const mail = `From: a@example.org\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nAttached.\n--b\nContent-Type: application/zip\nContent-Disposition: attachment; filename=papers.zip\nContent-Transfer-Encoding: base64\n\n${zip}\n--b--\n`;
  const { parts, warnings } = await readDocument("a.eml", Buffer.from(mail));
  expect(parts.at(-1)).toMatchObject({ text: "We open on 9 May.", place: "attachment papers.zip, notes.txt, line 1" });
  expect(warnings).toEqual([expect.stringMatching(/^attachment papers.zip: skipped .*secrets.yaml/)]);
});

test("a zip on the desk becomes its files, which a later zip of that name replaces", async () => {
  const collections = collectionsOf(setUp({}).services);
  const { id } = await collections.create("Papers");
  const listed = async () => (await collections.list())[0].sources;
  await collections.add(
    id,
    zipOf({ "a.txt": "We open.", "b.txt": "We close.", "c.pdf": "No PDF.", "id_rsa.txt": KEY }),
  );
  expect(await listed()).toMatchObject([
    { name: "papers.zip/a.txt", warnings: [expect.stringContaining("id_rsa"), expect.stringContaining("c.pdf")] },
    { name: "papers.zip/b.txt", warnings: [] },
  ]);
  await collections.add(id, zipOf({ "b.txt": "We stay open." }));
  expect(await listed()).toMatchObject([{ name: "papers.zip/b.txt", words: 3 }]);
});
