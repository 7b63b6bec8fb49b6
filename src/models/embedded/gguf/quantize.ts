/** Weights are quantized in blocks of this many, each with one F16 scale. */
export const BLOCK = 32;

export interface Encoding {
  /** ggml's number for the type. */
  type: number;
  blockBytes: number;
  encode(weights: Float32Array): Uint8Array;
}

export function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  if (exponent === 0x1f) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** The bits of the nearest finite F16. */
export function toHalf(value: number): number {
  single[0] = value;
  const bits = singleBits[0] ?? 0;
  const sign = (bits >>> 16) & 0x8000;
  if (Math.abs(value) < 2 ** -14) return sign | Math.round(Math.abs(value) * 2 ** 24);
  // Round off the 13 spare bits of the fraction, then move the exponent's bias from 127 to 15.
  return sign | Math.min(0x7bff, (((bits & 0x7fffffff) + 0x1000) >>> 13) - (112 << 10));
}

/** The block's weight of the largest magnitude, with its sign. */
function extreme(weights: Float32Array, start: number): number {
  let found = 0;
  let magnitude = 0;
  for (let i = start; i < start + BLOCK; i++) {
    const weight = weights[i] ?? 0;
    if (Math.abs(weight) > magnitude) {
      magnitude = Math.abs(weight);
      found = weight;
    }
  }
  return found;
}

function putScale(bytes: Uint8Array, at: number, scale: number): void {
  const half = toHalf(scale);
  bytes[at] = half & 0xff;
  bytes[at + 1] = half >> 8;
}

export const F32: Encoding = {
  type: 0,
  blockBytes: 4 * BLOCK,
  encode: (weights) => new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength),
};

/** Four bits a weight, offset by 8. Weights j and j + 16 share a byte. */
export const Q4_0: Encoding = {
  type: 2,
  blockBytes: 18,
  encode(weights) {
    const bytes = new Uint8Array((weights.length / BLOCK) * 18);
    for (let start = 0, at = 0; start < weights.length; start += BLOCK, at += 18) {
      const scale = extreme(weights, start) / -8;
      const inverse = scale ? 1 / scale : 0;
      putScale(bytes, at, scale);
      for (let j = 0; j < 16; j++) {
        const low = Math.min(15, ((weights[start + j] ?? 0) * inverse + 8.5) | 0);
        const high = Math.min(15, ((weights[start + j + 16] ?? 0) * inverse + 8.5) | 0);
        bytes[at + 2 + j] = low | (high << 4);
      }
    }
    return bytes;
  },
};

/** One signed byte a weight. */
export const Q8_0: Encoding = {
  type: 8,
  blockBytes: 34,
  encode(weights) {
    const bytes = new Uint8Array((weights.length / BLOCK) * 34);
    for (let start = 0, at = 0; start < weights.length; start += BLOCK, at += 34) {
      const scale = Math.abs(extreme(weights, start)) / 127;
      const inverse = scale ? 1 / scale : 0;
      putScale(bytes, at, scale);
      for (let j = 0; j < BLOCK; j++) bytes[at + 2 + j] = Math.round((weights[start + j] ?? 0) * inverse);
    }
    return bytes;
  },
};
