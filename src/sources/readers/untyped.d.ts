declare module "markdown-it-footnote" {
  export default function footnotes(parser: unknown): void;
}

declare module "word-extractor" {
  interface Options {
    filterUnicode: boolean;
    includeFooters?: boolean;
  }
  type Getter = `get${"Body" | "Footnotes" | "Endnotes" | "Headers" | "Annotations" | "Textboxes"}`;

  export default class WordExtractor {
    extract(file: Buffer): Promise<Record<Getter, (options: Options) => string>>;
  }
}
