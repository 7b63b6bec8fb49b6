import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GGUFValueType, type MetadataValue } from "@huggingface/gguf";
import { z } from "zod";
import { InputError } from "../../../errors.ts";
import { BLOCK } from "./quantize.ts";

export const DESCRIPTION_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];

export interface Description {
  headSize: number;
  metadata: Record<string, { value: MetadataValue; type: GGUFValueType; subType?: GGUFValueType }>;
}

const Config = z.object({
  hidden_size: z.int().multipleOf(BLOCK),
  intermediate_size: z.int().multipleOf(BLOCK),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int().nullish(),
  head_dim: z.int().nullish(),
  max_position_embeddings: z.int(),
  vocab_size: z.int(),
  rms_norm_eps: z.number(),
  hidden_act: z.literal("silu").optional(),
  rope_theta: z.number().default(10_000),
  rope_scaling: z.null().optional(),
  rope_parameters: z.object({ rope_type: z.literal("default"), rope_theta: z.number() }).optional(),
});

/** Byte-level BPE that splits off single digits first: what llama.cpp calls `smollm`. */
const Tokenizer = z.object({
  normalizer: z.null(),
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([z.object({ type: z.literal("Digits") }), z.object({ type: z.literal("ByteLevel") })]),
  }),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
  model: z.object({
    type: z.literal("BPE"),
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))])),
  }),
});

const TokenName = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const TokenizerConfig = z.object({
  bos_token: TokenName.nullish(),
  eos_token: TokenName,
  chat_template: z.string().optional(),
});

const TOKEN_KIND = { normal: 1, control: 3, added: 4, unused: 5 };
const MOSTLY_Q4_0 = 2;

export const unsupported = (model: string, reason: string): InputError =>
  new InputError(`Can't convert ${model}: ${reason}. Name a GGUF build of it, as owner/repo-GGUF:Q4_K_M.`);

/** Reads a model's settings and tokenizer as GGUF metadata. Throws InputError if the model can't be converted. */
export async function describeModel(folder: string, model: string): Promise<Description> {
  async function read<T>(file: string, schema: z.ZodType<T>): Promise<T> {
    if (!existsSync(join(folder, file))) throw unsupported(model, `it has no ${file}`);
    const { data, error } = schema.safeParse(JSON.parse(await readFile(join(folder, file), "utf8")));
    if (error) throw unsupported(model, `${error.issues[0]?.path.join(".")} in its ${file} is not supported`);
    return data;
  }

  const { model_type } = await read("config.json", z.object({ model_type: z.string() }));
  if (model_type !== "llama") throw unsupported(model, `its architecture is ${model_type}, not llama`);
  const config = await read("config.json", Config);
  const tokenizer = await read("tokenizer.json", Tokenizer);
  const settings = await read("tokenizer_config.json", TokenizerConfig);
  const template = await readFile(join(folder, "chat_template.jinja"), "utf8").catch(() => settings.chat_template);
  if (!template) throw new InputError(`${model} has no chat template. Name a chat or instruct model.`);

  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const kinds = tokens.map(() => TOKEN_KIND.unused);
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) {
    tokens[id] = token;
    kinds[id] = TOKEN_KIND.normal;
  }
  for (const { id, content, special } of tokenizer.added_tokens) {
    tokens[id] = content;
    kinds[id] = special ? TOKEN_KIND.control : TOKEN_KIND.added;
  }
  if (!tokens.includes(settings.eos_token)) throw unsupported(model, "its end token is not in its vocabulary");

  const { STRING, UINT32, INT32, FLOAT32, BOOL, ARRAY } = GGUFValueType;
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const counts = {
    "general.file_type": MOSTLY_Q4_0,
    "general.quantization_version": 2,
    "llama.vocab_size": config.vocab_size,
    "llama.context_length": config.max_position_embeddings,
    "llama.embedding_length": config.hidden_size,
    "llama.feed_forward_length": config.intermediate_size,
    "llama.block_count": config.num_hidden_layers,
    "llama.attention.head_count": config.num_attention_heads,
    "llama.attention.head_count_kv": config.num_key_value_heads ?? config.num_attention_heads,
    "llama.attention.key_length": headSize,
    "llama.attention.value_length": headSize,
    "llama.rope.dimension_count": headSize,
    "tokenizer.ggml.bos_token_id": tokens.indexOf(settings.bos_token ?? settings.eos_token),
    "tokenizer.ggml.eos_token_id": tokens.indexOf(settings.eos_token),
  };
  return {
    headSize,
    metadata: {
      "general.architecture": { type: STRING, value: "llama" },
      "general.name": { type: STRING, value: model },
      ...Object.fromEntries(Object.entries(counts).map(([key, value]) => [key, { type: UINT32, value }])),
      "llama.attention.layer_norm_rms_epsilon": { type: FLOAT32, value: config.rms_norm_eps },
      "llama.rope.freq_base": { type: FLOAT32, value: config.rope_parameters?.rope_theta ?? config.rope_theta },
      "tokenizer.ggml.model": { type: STRING, value: "gpt2" },
      "tokenizer.ggml.pre": { type: STRING, value: "smollm" },
      "tokenizer.ggml.add_bos_token": { type: BOOL, value: false },
      "tokenizer.ggml.tokens": { type: ARRAY, subType: STRING, value: tokens },
      "tokenizer.ggml.token_type": { type: ARRAY, subType: INT32, value: kinds },
      "tokenizer.ggml.merges": { type: ARRAY, subType: STRING, value: tokenizer.model.merges },
      "tokenizer.chat_template": { type: STRING, value: template },
    },
  };
}
