import { readFile } from "node:fs/promises";

/** The package's own declarations don't resolve under NodeNext. */
interface Encoder {
  encode(text: string, options: { add_special_tokens: boolean }): { ids: number[] };
}

/** Reads a tokenizer.json. The result gives a text's token ids with no marks, and doesn't truncate. */
export async function loadTokenizer(path: string): Promise<(text: string) => number[]> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const tokenizer: Encoder = new Tokenizer(JSON.parse(await readFile(path, "utf8")), {});
  // A source that spells out "[SEP]" must not be able to end its half of the pair.
  return (text) =>
    tokenizer.encode(text.replace(/\[(CLS|SEP|PAD|MASK|UNK)\]/g, "[ $1 ]"), { add_special_tokens: false }).ids;
}
