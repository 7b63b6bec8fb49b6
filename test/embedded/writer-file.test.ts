import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { InputError, ModelError } from "../../src/errors.ts";
import { publish } from "../../src/models/embedded/cache.ts";
import { DEFAULT_WRITER, FALLBACK_WRITER } from "../../src/models/embedded/catalog.ts";
import { fetchWriter } from "../../src/models/embedded/writer-file.ts";
import { parseWriterName } from "../../src/models/embedded/writer-name.ts";
import { withHub } from "./hub.ts";

const online = { offline: false };
const builds = {
  "mmproj-Q4_K_M.gguf": Buffer.from("GGUF vision"),
  "Model-UD-Q4_K_M.gguf": Buffer.from("GGUF dynamic"),
  "Model-Q4_K_M.gguf": Buffer.from("GGUF four"),
  "Model-Q8_0.gguf": Buffer.from("GGUF eight"),
};

describe("the default writer", () => {
  it("is the first choice where the hub serves it", async () => {
    await withHub({ "unsloth/Qwen3.5-4B-GGUF": builds });
    expect((await fetchWriter("", online)).name).toBe(DEFAULT_WRITER);
  });

  it.each([401, 403, 404])("falls to the second choice on %i", async (status) => {
    const hub = await withHub({});
    hub.intercept = (_, response) => Boolean(response.writeHead(status).end());
    const fetching = fetchWriter("", online);
    await expect(fetching).rejects.toBeInstanceOf(ModelError);
    await expect(fetching).rejects.toThrow(`Can't load ${FALLBACK_WRITER}`);
    expect(hub.requests.map(({ path }) => /Qwen|SmolLM2/.exec(path)?.[0])).toEqual(["Qwen", "SmolLM2"]);
  });

  it("doesn't fall to the second choice on an outage", async () => {
    const hub = await withHub({});
    hub.intercept = (_, response) => Boolean(response.writeHead(500).end());
    await expect(fetchWriter("", online)).rejects.toThrow(/Qwen.*answered 500/);
    expect(hub.requests).toHaveLength(1);
  });

  it("is the second choice, with no request, once that is cached", async () => {
    const hub = await withHub({ "unsloth/Qwen3.5-4B-GGUF": builds });
    const { path } = parseWriterName(FALLBACK_WRITER);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.part`, "GGUF");
    await publish(`${path}.part`, path, "0".repeat(64));
    expect((await fetchWriter("", online)).name).toBe(FALLBACK_WRITER);
    expect(hub.requests).toEqual([]);
  });
});

describe("a named writer", () => {
  it("is the build with that quantization, under one name however it was spelt", async () => {
    await withHub({ "acme/Model-GGUF": builds });
    const source = await fetchWriter("acme/Model-GGUF:q4_k_m", online);
    expect(source.name).toBe("hf:acme/Model-GGUF:Q4_K_M");
    expect(await readFile(source.path, "utf8")).toBe("GGUF four");
    expect(await fetchWriter(source.name, { offline: true })).toEqual(source);
  });

  it.each([
    ["llama3", "is not a model name"],
    ["../up", "is not a model name"],
    ["acme/absent", "The hub has no acme/absent"],
    ["acme/Model-GGUF", "no safetensors"],
    ["acme/Model-GGUF:Q2_K", "It has Model-UD-Q4_K_M.gguf, Model-Q4_K_M.gguf, Model-Q8_0.gguf."],
    [fileURLToPath(new URL("absent.gguf", import.meta.url)), "Can't open the model file"],
  ])("is refused as bad input: %s", async (name, reason) => {
    await withHub({ "acme/Model-GGUF": builds });
    const fetching = fetchWriter(name, online);
    await expect(fetching).rejects.toBeInstanceOf(InputError);
    await expect(fetching).rejects.toThrow(reason);
  });
});
