import { createRequire } from "node:module";
import { describe, expect, it, vi } from "vitest";
import { ModelError } from "../../src/errors.ts";
import { loadEntailment } from "../../src/models/embedded/entailment.ts";
import { failure, importRuntime, oncePerModel, untilAborted } from "../../src/models/embedded/loading.ts";
import { loadReranker } from "../../src/models/embedded/reranker.ts";
import { withHub } from "./hub.ts";

const online = { offline: false };

describe("loading", () => {
  it("shares one load, and forgets one that failed", async () => {
    const once = oncePerModel<string>();
    const load = vi.fn<() => Promise<string>>().mockRejectedValueOnce(new Error("no\nluck")).mockResolvedValue("ready");
    await expect(once("m", online, load)).rejects.toEqual(new ModelError("Can't load m: no luck."));
    expect(await Promise.all([once("m", online, load), once("m", online, load)])).toEqual(["ready", "ready"]);
    expect(load).toHaveBeenCalledTimes(2);
  });

  it("doesn't fail one caller because another aborted", async () => {
    const once = oncePerModel<string>();
    const stop = new AbortController();
    const first = once("m", { ...online, signal: stop.signal }, () => untilAborted(new Promise(() => {}), stop.signal));
    const second = once("m", online, async () => "ready");
    stop.abort(new Error("stopped"));
    await expect(first).rejects.toThrow(/^stopped$/);
    expect(await second).toBe("ready");
  });

  it("says what to install when a runtime is missing", async () => {
    const load = async (): Promise<unknown> => createRequire(import.meta.url)("./absent-runtime");
    await expect(importRuntime("absent@1.0.0", load)).rejects.toThrow("not installed; run `npm install absent@1.0.0`");
  });

  it("says that the disk is full, and how to move the cache", () => {
    const error = Object.assign(new Error("write failed"), { code: "ENOSPC" });
    expect(failure("Can't load m", error).message).toMatch(/^Can't load m: the disk is full.*COPYDESK_CACHE/);
  });

  it("names the model and the cause when there is no hub", async () => {
    await (await withHub({})).close();
    const loading = loadReranker(online);
    await expect(loading).rejects.toBeInstanceOf(ModelError);
    await expect(loading).rejects.toThrow(/^Can't load cross-encoder\/\S+: can't reach the hub at 127\.0\.0\.1.*$/);
  });

  it("names the model and the cause when offline", async () => {
    await withHub({});
    await expect(loadEntailment({ offline: true })).rejects.toThrow(/DeBERTa.*not downloaded.*offline/);
  });
});
