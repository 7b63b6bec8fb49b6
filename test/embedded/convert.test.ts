import { readdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { describe, expect, it } from "vitest";
import { InputError } from "../../src/errors.ts";
import { fromHalf, toHalf } from "../../src/models/embedded/gguf/quantize.ts";
import type { Progress } from "../../src/models/embedded/progress.ts";
import { fetchWriter } from "../../src/models/embedded/writer-file.ts";
import { withHub } from "./hub.ts";
import { HEAD_SIZE, tinyLlama, WIDTH, weightAt } from "./tiny-llama.ts";

const online = { offline: false };

/** The first block of a Q4_0 tensor's row, as numbers. */
async function readBlock(path: string, name: string, row: number): Promise<number[]> {
  const { tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const start = Number(tensorDataOffset) + Number(tensorInfos.find((tensor) => tensor.name === name)?.offset);
  const block = (await readFile(path)).subarray(start + row * (WIDTH / 32) * 18);
  const bytes = [...block.subarray(2, 18)];
  const levels = [...bytes.map((byte) => byte & 15), ...bytes.map((byte) => byte >> 4)];
  return levels.map((level) => (level - 8) * fromHalf(block.readUInt16LE(0)));
}

const distance = (block: number[], row: number): number =>
  Math.max(...block.map((weight, column) => Math.abs(weight - weightAt(row, column))));

describe("converting safetensors", () => {
  it("keeps norms in F32, embeddings in Q8_0 and the rest in Q4_0", async () => {
    await withHub({ "acme/tiny": tinyLlama() });
    const { tensorInfos } = await gguf((await fetchWriter("acme/tiny", online)).path, { allowLocalFile: true });
    expect(Object.fromEntries(tensorInfos.map(({ name, dtype }) => [name, GGMLQuantizationType[dtype]]))).toMatchObject(
      {
        "token_embd.weight": "Q8_0",
        "blk.0.attn_norm.weight": "F32",
        "blk.0.ffn_down.weight": "Q4_0",
      },
    );
  });

  it("keeps weights within one step, and interleaves the rows of q and k heads alone", async () => {
    await withHub({ "acme/tiny": tinyLlama() });
    const { path } = await fetchWriter("acme/tiny", online);
    const half = HEAD_SIZE / 2;
    expect(distance(await readBlock(path, "blk.0.attn_v.weight", 1), 1)).toBeLessThanOrEqual(1 / 8);
    expect(distance(await readBlock(path, "blk.0.attn_q.weight", 1), half)).toBeLessThanOrEqual(1 / 8);
    expect(distance(await readBlock(path, "blk.0.attn_k.weight", HEAD_SIZE + 2), HEAD_SIZE + 1)).toBeLessThanOrEqual(
      1 / 8,
    );
  });

  it("converts once, and deletes the safetensors", async () => {
    await withHub({ "acme/tiny": tinyLlama() });
    const { path } = await fetchWriter("acme/tiny", online);
    expect(await readdir(dirname(path))).toEqual(["converted.gguf", "converted.gguf.seal"]);
    expect((await fetchWriter("acme/tiny", { offline: true })).path).toBe(path);
  });

  it("never gives an interrupted conversion, and redoes it without another download", async () => {
    const hub = await withHub({ "acme/tiny": tinyLlama() });
    const stop = new AbortController();
    const onProgress = ({ stage }: Progress): void =>
      stage === "convert" ? stop.abort(new Error("stopped")) : undefined;
    await expect(fetchWriter("acme/tiny", { ...online, signal: stop.signal, onProgress })).rejects.toThrow("stopped");
    await expect(fetchWriter("acme/tiny", { offline: true })).rejects.toThrow("offline");
    await fetchWriter("acme/tiny", online);
    expect(hub.requests.filter(({ path }) => path.endsWith(".safetensors"))).toHaveLength(1);
  });

  it.each([
    [{ model_type: "mamba" }, "its architecture is mamba"],
    [{ rope_scaling: { rope_type: "llama3" } }, "rope_scaling"],
  ])("refuses %j before it fetches the weights", async (config, reason) => {
    const hub = await withHub({ "acme/tiny": tinyLlama(config) });
    const fetching = fetchWriter("acme/tiny", online);
    await expect(fetching).rejects.toBeInstanceOf(InputError);
    await expect(fetching).rejects.toThrow(reason);
    expect(hub.requests.filter(({ path }) => path.endsWith(".safetensors"))).toEqual([]);
  });

  it("round-trips every finite F16", () => {
    const finite = Array.from({ length: 1 << 16 }, (_, bits) => bits).filter((bits) => Number.isFinite(fromHalf(bits)));
    expect(finite.filter((bits) => toHalf(fromHalf(bits)) !== bits)).toEqual([]);
  });
});
