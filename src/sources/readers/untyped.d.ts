declare module "markdown-it-footnote" {
  export default function footnotes(parser: unknown): void;
}

declare module "word-extractor/lib/buffer-reader.js" {
  export default class BufferReader {
    constructor(file: Buffer);
    buffer(): Buffer;
  }
}

declare module "word-extractor/lib/word-ole-extractor.js" {
  import type BufferReader from "word-extractor/lib/buffer-reader.js";

  interface Options {
    filterUnicode: boolean;
    includeFooters?: boolean;
  }
  type Getter = `get${"Body" | "Footnotes" | "Endnotes" | "Headers" | "Annotations" | "Textboxes"}`;
  export type Stories = Record<Getter, (options: Options) => string>;

  export default class WordOleExtractor {
    /** The stretches of the text, each with its place in the main stream and its bytes per character. */
    protected _pieces: { text: string; startFilePos: number; endFilePos: number; bpc: number }[];
    extract(reader: BufferReader): Promise<Stories>;
    writeCharacterProperties(main: Buffer, tables: Buffer): void;
  }
}
