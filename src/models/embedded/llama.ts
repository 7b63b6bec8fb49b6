import { availableParallelism } from "node:os";
import type {
  ChatHistoryItem,
  ChatWrapper,
  Llama,
  LlamaModel,
  ResolveChatWrapperWithModelOptions,
  Token,
} from "node-llama-cpp";
import { toGrammar } from "./grammar.ts";
import { importRuntime } from "./loading.ts";

export interface WriterRequest {
  messages: readonly { role: "system" | "user" | "assistant"; content: string }[];
  /** A JSON Schema, as from `z.toJSONSchema`. Without one the reply is free text. */
  schema: Record<string, unknown> | undefined;
  maxTokens: number;
  /** Without it, decoding is greedy. */
  sampling?: { temperature: number; seed: number };
  signal?: AbortSignal | undefined;
}

export interface WriterReply {
  text: string;
  inputTokens: number;
  outputTokens: number;
  /** `maxTokens` or the window ran out, so the text is not whole JSON. It is empty if the prompt alone overflowed. */
  truncated: boolean;
}

export interface OpenModel {
  /** Tokens, of prompt and reply together. */
  window: number;
  /** Calls must not overlap. */
  generate(request: WriterRequest): Promise<WriterReply>;
}

const WINDOW = 4096;
/** A prompt is read this many tokens at a time, and an abort is noticed between them. */
const BATCH = 128;

export const importLlama = (): Promise<typeof import("node-llama-cpp")> =>
  importRuntime("node-llama-cpp@3.21.1", () => import("node-llama-cpp"));

let engine: Promise<Llama> | undefined;

async function startEngine(): Promise<Llama> {
  const { getLlama, LlamaLogLevel } = await importLlama();
  engine ??= getLlama({ build: "never", logLevel: LlamaLogLevel.disabled, progressLogs: false }).catch(
    (error: unknown) => {
      engine = undefined;
      throw error;
    },
  );
  return engine;
}

const toHistory = ({ role, content }: WriterRequest["messages"][number]): ChatHistoryItem =>
  role === "assistant" ? { type: "model", response: [content] } : { type: role, text: content };

async function chatTemplate(model: LlamaModel): Promise<ChatWrapper> {
  const { ChatMLChatWrapper, resolveChatWrapper } = await importLlama();
  const options: ResolveChatWrapperWithModelOptions = {
    warningLogs: false,
    customWrapperSettings: {
      qwen: { thoughts: "discourage" },
      gemma4: { reasoning: false },
      seed: { thinkingBudget: 0 },
      jinjaTemplate: { reasoning: false },
    },
  };
  const wrapper = resolveChatWrapper(model, options);
  // The built-in ChatML always opens with BOS, which for SmolLM2 doubles <|im_start|>.
  const useOwn = wrapper instanceof ChatMLChatWrapper && model.fileInfo.metadata.tokenizer.chat_template;
  return useOwn ? resolveChatWrapper(model, { ...options, type: "jinjaTemplate" }) : wrapper;
}

/** Loads a GGUF file into llama.cpp. */
export async function openModel(path: string, mostTokens: number = WINDOW): Promise<OpenModel> {
  const { LlamaGrammarEvaluationState } = await importLlama();
  const llama = await startEngine();
  // On a CPU llama.cpp repacks the weights, and a mapped file would stay in memory beside that copy.
  const model = await llama.loadModel({ modelPath: path, useMmap: llama.gpu ? "auto" : false });
  const window = Math.min(mostTokens, model.trainContextSize);
  const threads = Math.max(1, Math.min(llama.cpuMathCores, availableParallelism()));
  // On a CPU, flash attention makes the writing about a fifth slower.
  const flashAttention = llama.gpu ? "auto" : false;
  const context = await model
    .createContext({ contextSize: window, batchSize: BATCH, threads, flashAttention })
    .catch(async (error: unknown) => {
      await model.dispose();
      throw error;
    });
  const sequence = context.getSequence();
  const template = await chatTemplate(model);

  /** Brings the context to hold exactly these tokens, keeping the start that it shares with the last call. */
  async function prefill(tokens: Token[], signal: AbortSignal | undefined): Promise<void> {
    await sequence.adaptStateToTokens(tokens, false);
    for (let from = sequence.nextTokenIndex; from < tokens.length; from += BATCH) {
      signal?.throwIfAborted();
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(from, from + BATCH));
    }
  }

  async function generate({ messages, schema, maxTokens, sampling, signal }: WriterRequest): Promise<WriterReply> {
    signal?.throwIfAborted();
    const grammar = schema && (await llama.createGrammar({ grammar: toGrammar(schema) }));
    const chatHistory: ChatHistoryItem[] = [...messages.map(toHistory), { type: "model", response: [] }];
    // The template's own text may hold special tokens; the messages are tokenized as plain text.
    const prompt = template.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
    // A full context would make node-llama-cpp drop the start of the prompt without a word.
    const limit = Math.min(maxTokens, window - prompt.length - 1);
    const output: Token[] = [];
    let truncated = limit <= 0;
    if (!truncated) {
      await prefill(prompt.slice(0, -1), signal);
      const grammarEvaluationState = grammar && new LlamaGrammarEvaluationState({ model, grammar });
      for await (const token of sequence.evaluate(prompt.slice(-1), {
        temperature: 0,
        ...sampling,
        grammarEvaluationState,
      })) {
        signal?.throwIfAborted();
        truncated = output.length >= limit;
        if (truncated) break;
        output.push(token);
      }
    }
    return { text: model.detokenize(output), inputTokens: prompt.length, outputTokens: output.length, truncated };
  }

  return { window, generate };
}
