import type { HubFile, Snapshot } from "./hub.ts";

export interface ClassifierModel extends Snapshot {
  /** A file in assets/. It holds offsets into this revision's model.safetensors, and fits no other. */
  graph: string;
  /** The ids of the tokens that open a pair and close each of its halves. */
  marks: { start: number; separator: number };
}

export interface JudgeModel extends ClassifierModel {
  /** Where each label sits among the logits. */
  labels: { entailment: number; neutral: number; contradiction: number };
}

const file = (path: string, size: number, checksum: string): HubFile => ({ path, size, checksum });

export const RERANKER: ClassifierModel = {
  repo: "cross-encoder/ms-marco-MiniLM-L6-v2",
  revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
  graph: "ms-marco-MiniLM-L6-v2.onnx",
  marks: { start: 101, separator: 102 },
  files: [
    file("tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
    file("model.safetensors", 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
  ],
};

export const EMBEDDER: Snapshot & Pick<ClassifierModel, "marks"> & { graph: string } = {
  repo: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  graph: "onnx/model_quantized.onnx",
  marks: { start: 101, separator: 102 },
  files: [
    file("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    file("onnx/model_quantized.onnx", 22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
  ],
};

export const JUDGE: JudgeModel = {
  repo: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
  revision: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
  graph: "DeBERTa-v3-base-mnli-fever-anli.onnx",
  marks: { start: 1, separator: 2 },
  labels: { entailment: 0, neutral: 1, contradiction: 2 },
  files: [
    file("tokenizer.json", 8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
    file("model.safetensors", 368_877_646, "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"),
  ],
};

const SMOLLM2_TOKENIZER = [
  file("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
  file("tokenizer_config.json", 3_764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
];

const SMOLLM2_1_7B: Snapshot = {
  repo: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
  revision: "31b70e2e869a7173562077fd711b654946d38674",
  files: [
    file("config.json", 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
    ...SMOLLM2_TOKENIZER,
    file("model.safetensors", 3_422_777_952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"),
  ],
};

/** Too small to write well; the tests use it. */
export const TINY_WRITER: Snapshot = {
  repo: "HuggingFaceTB/SmolLM2-135M-Instruct",
  revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
  files: [
    file("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
    ...SMOLLM2_TOKENIZER,
    file("model.safetensors", 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
  ],
};

export const PINNED_WRITERS: readonly Snapshot[] = [SMOLLM2_1_7B, TINY_WRITER];

export const DEFAULT_WRITER = "hf:unsloth/Qwen3.5-4B-GGUF:Q4_K_M";
export const FALLBACK_WRITER = SMOLLM2_1_7B.repo;
