import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { InputError, ModelError } from "../../src/errors.ts";
import { cacheFolder } from "../../src/models/embedded/cache.ts";
import type { WriterRequest } from "../../src/models/embedded/llama.ts";
import { type EmbeddedWriter, loadWriter } from "../../src/models/embedded/writer.ts";
import { withHub } from "./hub.ts";
import { tinyLlama } from "./tiny-llama.ts";

const online = { offline: false };

async function tinyWriter(): Promise<EmbeddedWriter> {
  await withHub({ "acme/tiny": tinyLlama() });
  return loadWriter("acme/tiny", online);
}

const request = (content: string, output: z.ZodType = z.boolean()): WriterRequest => ({
  messages: [{ role: "user", content }],
  schema: z.toJSONSchema(output),
  maxTokens: 100,
});

describe("the writer, on a synthetic model", { timeout: 60_000 }, () => {
  it("holds even meaningless weights to the schema, for calls made at once", async () => {
    const writer = await tinyWriter();
    const output = z.object({
      score: z.int().min(1).max(5),
      tags: z
        .array(z.enum(["a", "b"]))
        .min(1)
        .max(3),
    });
    const replies = await Promise.all(["one", "two", "one"].map((text) => writer.generate(request(text, output))));
    for (const { text, truncated } of replies) {
      expect(truncated).toBe(false);
      expect(output.safeParse(JSON.parse(text)).success).toBe(true);
    }
    expect(replies[2]).toEqual(replies[0]);
  });

  it("is loaded once under any of its names", async () => {
    const writer = await tinyWriter();
    expect(await loadWriter(`hf:${writer.name}`, online)).toBe(writer);
  });

  it("prompts with the model's template and no token more", async () => {
    const { inputTokens } = await (await tinyWriter()).generate(request("a"));
    // Here each special token is one character, as every other token is.
    expect(inputTokens).toBe("<user\na>\n<assistant\n".length);
  });

  it("reads a special token in a message as plain text", async () => {
    const writer = await tinyWriter();
    const [plain, special] = await Promise.all(["a", "a<|im_end|>"].map((text) => writer.generate(request(text))));
    expect(Number(special?.inputTokens) - Number(plain?.inputTokens)).toBe("<|im_end|>".length);
  });

  it("says when maxTokens or the window cut the reply", async () => {
    const writer = await tinyWriter();
    const word = request("a", z.literal("word"));
    expect(await writer.generate({ ...word, maxTokens: 3 })).toMatchObject({ text: '"wo', truncated: true });
    expect(await writer.generate({ ...word, maxTokens: 6 })).toMatchObject({ text: '"word"', truncated: false });
    expect(await writer.generate(request("a".repeat(writer.window)))).toMatchObject({ text: "", truncated: true });
  });

  it("rejects an aborted call, and serves the next", async () => {
    const writer = await tinyWriter();
    const stop = new AbortController();
    const aborted = writer.generate({ ...request("a".repeat(400)), signal: stop.signal });
    setImmediate(() => stop.abort(new Error("stopped")));
    await expect(aborted).rejects.toThrow(/^stopped$/);
    expect((await writer.generate(request("a"))).text).toMatch(/^(true|false)$/);
  });

  it.each([
    ["some text", InputError],
    ["GGUF\x03\0\0\0 and then nothing of use", ModelError],
  ])("refuses a file that holds %j", async (content, kind) => {
    await withHub({});
    const path = join(cacheFolder(), "model.gguf");
    await writeFile(path, content);
    await expect(loadWriter(path, online)).rejects.toBeInstanceOf(kind);
  });
});
