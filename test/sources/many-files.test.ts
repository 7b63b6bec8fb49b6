import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Piscina } from "piscina";
import { createIsomorphicCanvasFactory, renderPageAsImage } from "unpdf";
import { afterEach, describe, expect, test, vi } from "vitest";
import { search } from "../../app/jobs/search.ts";
import { openIndex } from "../../src/sources/keyword-index.ts";
import { textOf } from "../../src/sources/passages.ts";
import { withPdf } from "../../src/sources/readers/pdf/open.ts";
import { hasPdf, loadBytes, loadDocument } from "../../src/sources/snapshot.ts";
import { column, makePdf } from "../support/documents.ts";
import { copydesk } from "../support/servers.ts";
import { scratch, setUp } from "../support/team.ts";

/** Large enough for the pool, and quick to read. */
const large = (name) => ({ name: `${name}.txt`, text: `The ${name} ferry sails.`.padEnd(2_100_000) });
const small = (name) => ({ name: `${name}.txt`, text: `The ${name} ferry sails.` });
const namesIn = ({ documents }) => documents.map(({ source }) => source);

vi.mock("node:os", async (original) => ({ ...(await original()), availableParallelism: () => 2 }));
afterEach(() => vi.restoreAllMocks());

describe("reading", () => {
  test("starts no thread and reports nothing for a few small files", async () => {
    const { services } = setUp();
    const run = vi.spyOn(Piscina.prototype, "run");
    const onEvent = vi.fn();
    await search(services, { query: "ferry", sources: ["a", "b", "c"].map(small), model: "none", onEvent });
    expect(run).not.toHaveBeenCalled();
    expect(onEvent).not.toHaveBeenCalled();
  });

  test("uses a thread for each core, keeps them, and leaves the files in their order", async () => {
    const { services } = setUp();
    const run = vi.spyOn(Piscina.prototype, "run");
    const pdf = { name: "slow.pdf", bytes: await makePdf(column(["The slow ferry sails."])) };
    const sources = [large("first"), pdf, small("quick"), { ...small("quick"), name: "copy.txt" }, small("last")];
    const { documents } = await services.sources.snapshot(sources);
    const read = await Promise.all(documents.map(({ key }) => loadDocument(services.store, key)));
    expect(namesIn({ documents })).toEqual(["first.txt", "slow.pdf", "quick.txt", "last.txt"]);
    expect(read.map(({ parts }) => parts[0].text.split(" ")[1])).toEqual(["first", "slow", "quick", "last"]);
    const threadsUsed = () => run.mock.contexts.at(-1).threads.map(({ threadId }) => threadId);
    const threads = threadsUsed();
    await services.sources.snapshot([large("more")]);
    expect(threads).toHaveLength(2);
    expect(threadsUsed()).toEqual(threads);
  });

  test("loses only the file whose thread crashed, and the one that is damaged", async () => {
    const { services } = setUp();
    const crashing = join(scratch(), "crashing.mjs");
    writeFileSync(crashing, "export default () => process.exit(1);");
    const { run } = Piscina.prototype;
    vi.spyOn(Piscina.prototype, "run").mockImplementation(function (file, options) {
      return run.call(this, file, file.fileName === "crash.txt" ? { ...options, filename: crashing } : options);
    });
    const damaged = { name: "damaged.pdf", bytes: Buffer.from("not a PDF") };
    const sources = [large("first"), small("crash"), damaged, small("last")];
    const snapshot = await services.sources.snapshot(sources);
    expect(namesIn(snapshot)).toEqual(["first.txt", "last.txt"]);
    expect(snapshot.warnings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^crash\.txt: reading it failed/),
      expect.stringMatching(/^damaged\.pdf: damaged/),
    ]);
  });

  test("stops at an abort, and can be asked again", async () => {
    const { services } = setUp();
    const sources = ["a", "b", "c", "d", "e"].map((name) => large(name));
    const stop = new AbortController();
    const onEvent = vi.fn(({ position }) => position === 3 && stop.abort(new Error("Enough.")));
    await expect(services.sources.snapshot(sources, { signal: stop.signal, onEvent })).rejects.toThrow("Enough.");
    expect(onEvent).toHaveBeenCalledTimes(3);
    expect((await services.sources.snapshot(sources)).documents).toHaveLength(5);
  });

  test("reports two thousand files in a hundred events", async () => {
    const onEvent = vi.fn();
    const sources = Array.from({ length: 2000 }, (_, number) => small(number));
    const snapshot = await setUp().services.sources.snapshot(sources, { onEvent });
    expect(namesIn(snapshot)).toEqual(sources.map(({ name }) => name));
    expect(onEvent.mock.calls.length).toBeLessThanOrEqual(101);
    expect(onEvent).toHaveBeenLastCalledWith(expect.objectContaining({ type: "reading", position: 2000, total: 2000 }));
  });

  test("is shown by the command on stderr, file by file", async () => {
    const cwd = scratch();
    for (const { name, text } of [large("north"), large("south")]) writeFileSync(join(cwd, name), text);
    const { stdout, stderr } = await copydesk(["search", "south ferry", "-s", ".", "-m", "none"], { cwd });
    expect(stderr).toMatch(/^read +1 of 2, north\.txt\nread +2 of 2, south\.txt\n/);
    expect(stdout).toContain("The south ferry sails.");
  });

  test("goes on in one thread where no other can start", async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, "north.txt"), large("north").text);
    writeFileSync(
      join(cwd, "no-threads.cjs"),
      'if (!require("node:worker_threads").isMainThread) throw new Error("No.");',
    );
    const env = { NODE_OPTIONS: "--require ./no-threads.cjs" };
    const { stdout } = await copydesk(["search", "ferry", "-s", "north.txt", "-m", "none"], { cwd, env });
    expect(stdout).toContain("The north ferry sails.");
  });

  test("keeps a picture's bytes, and doesn't take them for a PDF", async () => {
    const { sources, store } = setUp().services;
    const canvasImport = () => import("@napi-rs/canvas");
    const options = { CanvasFactory: await createIsomorphicCanvasFactory(canvasImport) };
    const page = await makePdf(column(["The ferry sails at seven every morning."]));
    const bytes = Buffer.from(
      await withPdf(page, options, (pdf) => renderPageAsImage(pdf, 1, { canvasImport, scale: 3 })),
    );
    const [{ key }] = (await sources.snapshot([{ name: "notice.png", bytes }])).documents;
    expect(await loadBytes(store, key)).toEqual(bytes);
    expect(await hasPdf(store, key)).toBe(false);
  });
});

describe("an index", () => {
  const open = (home, names, { passages = 1, ...runtime } = {}) => {
    const passage = (source) => ({ source, title: "", headings: [], sentences: [{ text: `${source} ferry` }] });
    const documents = [...names].map((source) => ({
      source,
      identity: source,
      passages: async () => Array(passages).fill(passage(source)),
    }));
    return openIndex(home, names, async () => documents, runtime);
  };
  const textsIn = (index) => index.find("ferry", 9).map(textOf);
  const filesIn = (home) => readdirSync(join(home, "indexes")).map((name) => statSync(join(home, "indexes", name)).ino);

  test("is not copied when a file is added", async () => {
    const home = scratch();
    (await open(home, "ab")).close();
    const before = filesIn(home);
    const index = await open(home, "abc");
    expect(textsIn(index)).toEqual(["a ferry", "b ferry", "c ferry"]);
    index.close();
    expect(filesIn(home)).toEqual(before);
  });

  test("stays as it is while it is open", async () => {
    const home = scratch();
    const [held, later] = [await open(home, "ab"), await open(home, "abc")];
    expect([textsIn(held).length, textsIn(later).length]).toEqual([2, 3]);
    held.close();
    later.close();
  });

  test("is not passed to and fro between two sets that are both in use", async () => {
    const home = scratch();
    for (const names of ["abcdefgh", "abcdefghi", "abcdefgh"]) (await open(home, names)).close();
    expect(filesIn(home)).toHaveLength(2);
  });

  test("reports a long build by file, and stops it at an abort", async () => {
    const home = scratch();
    const stop = new AbortController();
    const writer = vi.fn(({ source }) => source === "c" && stop.abort(new Error("Enough.")));
    await expect(open(home, "abcd", { passages: 1500, writer, signal: stop.signal })).rejects.toThrow("Enough.");
    expect(writer.mock.calls.map(([{ stage, source }]) => `${stage} ${source}`)).toEqual(["index b", "index c"]);
    expect(filesIn(home)).toEqual([]);
  });
});
