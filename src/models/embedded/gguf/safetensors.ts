import type { FileHandle } from "node:fs/promises";
import { z } from "zod";
import { fromHalf } from "./quantize.ts";

const Entry = z.object({
  dtype: z.string(),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

export interface StoredTensor {
  name: string;
  dtype: string;
  shape: number[];
  /** Where its bytes start in the file. */
  position: number;
  bytes: number;
  /** Reads `count` weights, starting at the weight numbered `from`. */
  read(from: number, count: number): Promise<Float32Array>;
}

export const READABLE_TYPES = ["F32", "F16", "BF16"];

async function readBytes(file: FileHandle, position: number, length: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  const { bytesRead } = await file.read(bytes, 0, length, position);
  if (bytesRead < length) throw new Error("its safetensors file is cut short");
  return bytes.buffer;
}

let halves: Float32Array | undefined;

function widen(bytes: ArrayBuffer, dtype: string): Float32Array {
  if (dtype === "F32") return new Float32Array(bytes);
  const narrow = new Uint16Array(bytes);
  if (dtype === "BF16") {
    const bits = new Uint32Array(narrow.length);
    for (let i = 0; i < bits.length; i++) bits[i] = (narrow[i] ?? 0) << 16;
    return new Float32Array(bits.buffer);
  }
  halves ??= Float32Array.from({ length: 1 << 16 }, (_, bits) => fromHalf(bits));
  const wide = new Float32Array(narrow.length);
  for (let i = 0; i < wide.length; i++) wide[i] = halves[narrow[i] ?? 0] ?? 0;
  return wide;
}

/** Lists a safetensors file's tensors without reading their weights. They can be read while the file is open. */
export async function listTensors(file: FileHandle): Promise<StoredTensor[]> {
  const length = Number(new DataView(await readBytes(file, 0, 8)).getBigUint64(0, true));
  if (length > (await file.stat()).size) throw new Error("its weights are not a safetensors file");
  const header = z
    .record(z.string(), z.unknown())
    .parse(JSON.parse(Buffer.from(await readBytes(file, 8, length)).toString()));
  return Object.entries(header)
    .filter(([name]) => name !== "__metadata__")
    .map(([name, entry]) => {
      const { dtype, shape, data_offsets } = Entry.parse(entry);
      const [start, end] = data_offsets;
      const width = dtype === "F32" ? 4 : 2;
      const position = 8 + length + start;
      return {
        name,
        position,
        dtype,
        shape,
        bytes: end - start,
        read: async (from, count) => widen(await readBytes(file, position + from * width, count * width), dtype),
      };
    });
}
