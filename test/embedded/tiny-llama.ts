import type { Files } from "./hub.ts";

export const WIDTH = 64;
export const HEAD_SIZE = 32;

/** Byte-level BPE's printable stand-in for each byte. */
function byteTokens(): string[] {
  let next = 256;
  const printable = (byte: number): boolean => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCodePoint(printable(byte) ? byte : next++));
}

const SPECIAL = ["<|im_start|>", "<|im_end|>"];
const TOKENS = [...SPECIAL, ...byteTokens(), "th"];

const SHAPES: Record<string, number[]> = {
  "model.embed_tokens.weight": [TOKENS.length, WIDTH],
  "model.norm.weight": [WIDTH],
  "model.layers.0.input_layernorm.weight": [WIDTH],
  "model.layers.0.post_attention_layernorm.weight": [WIDTH],
  ...Object.fromEntries(["q", "k", "v", "o"].map((n) => [`model.layers.0.self_attn.${n}_proj.weight`, [WIDTH, WIDTH]])),
  ...Object.fromEntries(["gate", "up", "down"].map((n) => [`model.layers.0.mlp.${n}_proj.weight`, [WIDTH, WIDTH]])),
};

/** Every tensor holds this pattern, whose values are exact in BF16. */
export const weightAt = (row: number, column: number): number =>
  Math.round(64 * Math.sin(row * 12.9898 + column * 78.233 + row * column)) / 64;

function safetensors(): Buffer {
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  const data: Buffer[] = [];
  let offset = 0;
  for (const [name, shape] of Object.entries(SHAPES)) {
    const length = shape.reduce((product, size) => product * size);
    const wide = Float32Array.from({ length }, (_, i) => weightAt(Math.floor(i / WIDTH), i % WIDTH));
    data.push(Buffer.from(Uint16Array.from(new Uint32Array(wide.buffer), (bits) => bits >>> 16).buffer));
    header[name] = { dtype: "BF16", shape, data_offsets: [offset, offset + 2 * length] };
    offset += 2 * length;
  }
  const text = json(header);
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text, ...data]);
}

const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));

/** A one-layer Llama with meaningless weights and one token for each byte. */
export const tinyLlama = (config: Record<string, unknown> = {}): Files => ({
  "config.json": json({
    model_type: "llama",
    hidden_size: WIDTH,
    intermediate_size: WIDTH,
    num_hidden_layers: 1,
    num_attention_heads: WIDTH / HEAD_SIZE,
    max_position_embeddings: 512,
    vocab_size: TOKENS.length,
    rms_norm_eps: 1e-5,
    ...config,
  }),
  "tokenizer.json": json({
    normalizer: null,
    pre_tokenizer: { pretokenizers: [{ type: "Digits" }, { type: "ByteLevel" }] },
    added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true })),
    model: { type: "BPE", vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])), merges: [["t", "h"]] },
  }),
  "tokenizer_config.json": json({
    eos_token: "<|im_end|>",
    chat_template:
      "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}" +
      "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}",
  }),
  "model.safetensors": safetensors(),
});
