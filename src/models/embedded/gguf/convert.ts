import { createHash } from "node:crypto";
import { type FileHandle, open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GGUFValueType, serializeGgufMetadata } from "@huggingface/gguf";
import { type Description, describeModel, unsupported } from "./description.ts";
import { BLOCK, type Encoding, F32, Q4_0, Q8_0 } from "./quantize.ts";
import { listTensors, READABLE_TYPES, type StoredTensor } from "./safetensors.ts";

export interface Conversion {
  model: string;
  /** Holds the model's settings, its tokenizer and the `weights` files. */
  folder: string;
  weights: readonly string[];
  out: string;
  signal?: AbortSignal | undefined;
  /** Bytes of weights read. */
  report?: (done: number, total: number) => void;
}

interface Tensor {
  source: StoredTensor;
  name: string;
  encoding: Encoding;
  rows: number;
  columns: number;
}

const ALIGNMENT = 32;
const WEIGHTS_PER_READ = 1 << 20;

const NAMES: Record<string, string> = {
  "model.embed_tokens.weight": "token_embd",
  "model.norm.weight": "output_norm",
  "lm_head.weight": "output",
  "input_layernorm.weight": "attn_norm",
  "self_attn.q_proj.weight": "attn_q",
  "self_attn.k_proj.weight": "attn_k",
  "self_attn.v_proj.weight": "attn_v",
  "self_attn.o_proj.weight": "attn_output",
  "post_attention_layernorm.weight": "ffn_norm",
  "mlp.gate_proj.weight": "ffn_gate",
  "mlp.up_proj.weight": "ffn_up",
  "mlp.down_proj.weight": "ffn_down",
};

/** Writes Llama safetensors as a Q4_0 GGUF file, a few megabytes at a time. Returns the file's SHA-256. */
export async function convertToGguf({ model, folder, weights, out, signal, report }: Conversion): Promise<string> {
  const description = await describeModel(folder, model);
  const files: FileHandle[] = [];
  try {
    for (const name of weights) files.push(await open(join(folder, name)));
    const tensors = (await Promise.all(files.map(listTensors)))
      .flat()
      .filter(({ name }) => !name.endsWith("rotary_emb.inv_freq"))
      .map((source) => plan(source, model));
    const hash = createHash("sha256");
    async function* hashed(): AsyncGenerator<Uint8Array> {
      for await (const chunk of serialize(description, tensors, report)) {
        signal?.throwIfAborted();
        hash.update(chunk);
        yield chunk;
      }
    }
    await writeFile(out, hashed(), { flush: true });
    return hash.digest("hex");
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}

function plan(source: StoredTensor, model: string): Tensor {
  const [, layer, part = source.name] = /^model\.layers\.(\d+)\.(.+)$/.exec(source.name) ?? [];
  const name = NAMES[part];
  const columns = source.shape.at(-1) ?? 1;
  if (!name || !READABLE_TYPES.includes(source.dtype) || columns % BLOCK !== 0) {
    throw unsupported(model, `its tensor ${source.name} (${source.dtype}) is not supported`);
  }
  const matrix = source.shape.length > 1;
  return {
    source,
    name: layer ? `blk.${layer}.${name}.weight` : `${name}.weight`,
    encoding: matrix ? (layer ? Q4_0 : Q8_0) : F32,
    rows: matrix ? (source.shape[0] ?? 1) : 1,
    columns,
  };
}

const sizeOf = ({ rows, columns, encoding }: Tensor): number => ((rows * columns) / BLOCK) * encoding.blockBytes;
const paddingAfter = (size: number): number => (ALIGNMENT - (size % ALIGNMENT)) % ALIGNMENT;
const u32 = (value: number): Uint8Array => new Uint8Array(Uint32Array.of(value).buffer);
const u64 = (value: number): Uint8Array => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);

function header({ metadata }: Description, tensors: readonly Tensor[]): Uint8Array {
  const { UINT32, UINT64 } = GGUFValueType;
  const parts = [
    serializeGgufMetadata(
      {
        ...metadata,
        version: { type: UINT32, value: 3 },
        tensor_count: { type: UINT64, value: BigInt(tensors.length) },
        kv_count: { type: UINT64, value: BigInt(Object.keys(metadata).length) },
      },
      // The tensor table follows the metadata with no padding between them.
      { alignment: 1 },
    ),
  ];
  let offset = 0;
  for (const tensor of tensors) {
    const { name, source, encoding } = tensor;
    const dimensions = source.shape.toReversed().map(u64);
    parts.push(
      u64(name.length),
      Buffer.from(name),
      u32(dimensions.length),
      ...dimensions,
      u32(encoding.type),
      u64(offset),
    );
    offset += sizeOf(tensor) + paddingAfter(sizeOf(tensor));
  }
  const bytes = Buffer.concat(parts);
  return Buffer.concat([bytes, new Uint8Array(paddingAfter(bytes.length))]);
}

async function* serialize(
  description: Description,
  tensors: readonly Tensor[],
  report: Conversion["report"],
): AsyncGenerator<Uint8Array> {
  const { headSize } = description;
  const total = tensors.reduce((sum, { source }) => sum + source.bytes, 0);
  let done = 0;
  report?.(done, total);
  yield header(description, tensors);
  for (const tensor of tensors) {
    const { source, name, encoding, rows, columns } = tensor;
    const step = headSize * Math.ceil(WEIGHTS_PER_READ / columns / headSize);
    for (let row = 0; row < rows; row += step) {
      const weights = await source.read(row * columns, Math.min(step, rows - row) * columns);
      yield encoding.encode(/\.attn_[qk]\./.test(name) ? interleave(weights, columns, headSize) : weights);
    }
    yield new Uint8Array(paddingAfter(sizeOf(tensor)));
    done += source.bytes;
    report?.(done, total);
  }
}

/** Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows. */
function interleave(weights: Float32Array, columns: number, headSize: number): Float32Array {
  const result = new Float32Array(weights.length);
  for (let row = 0; row < weights.length / columns; row++) {
    const inHead = row % headSize;
    const from = row - inHead + (inHead >> 1) + (inHead % 2) * (headSize / 2);
    result.set(weights.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return result;
}
