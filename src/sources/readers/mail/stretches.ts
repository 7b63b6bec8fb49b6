import type { Block } from "../assemble.ts";
import { plainText } from "../plain.ts";
import { attributedAuthor, isStamped } from "./attribution.ts";
import { type NestedBlock, nestedBlocks } from "./blocks.ts";
import { withoutColours } from "./colours.ts";
import type { Message } from "./messages.ts";
import { withOldHeaders } from "./old-headers.ts";

/** An earlier message that a mail quotes, whole or in pieces. */
export interface Quotation {
  author: string | undefined;
  /** Its header, or the line that names its author, where that is not in the sender's text. */
  header?: string;
  /** Nothing marks its lines, so the sender's answers can't be told from them. */
  isUnmarked?: boolean;
}

/** Blocks in a row that have one author: the sender, unless they are from a `quotation`. */
export type Stretch = { quotation: Quotation | undefined; blocks: Block[] };

export const wordsIn = ({ text }: Block): string => plainText(withoutColours(text));

export function stretchesIn(message: Message): Stretch[] {
  const items = withOldHeaders(nestedBlocks(message), message);
  const stretches: Stretch[] = [];
  // Who is quoted at each depth. After an answer, a quotation goes on without being introduced again.
  const quotedAt: (Quotation | undefined)[] = [];
  const begin = (depth: number, quotation: Quotation): void => {
    quotedAt.length = depth;
    quotedAt.push(quotation);
    if (quotation.header) stretches.push({ quotation, blocks: [] });
  };

  function add({ block, depth }: NestedBlock): void {
    if (depth > 0) quotedAt[depth] ??= { author: undefined };
    const quotation = quotedAt[depth];
    const last = stretches.at(-1);
    if (last && last.quotation === quotation) last.blocks.push(block);
    else stretches.push({ quotation, blocks: [block] });
  }

  for (const [at, item] of items.entries()) {
    if (!("block" in item)) {
      begin(item.depth, { author: item.author, header: item.text, isUnmarked: item.depth === 0 });
      continue;
    }
    const words = wordsIn(item.block);
    const author = attributedAuthor(words, message);
    const nextDepth = items[at + 1]?.depth ?? 0;
    // Apple Mail puts the line inside the quotation that it introduces.
    const opensQuotation = item.depth > (items[at - 1]?.depth ?? 0);
    const nextIsUnmarked = nextDepth === item.depth;
    if (author && nextIsUnmarked && (opensQuotation || isStamped(words))) {
      begin(item.depth, { author, header: words, isUnmarked: item.depth === 0 });
      continue;
    }
    add(item);
    if (author && nextDepth > item.depth) begin(item.depth + 1, { author });
  }
  return stretches;
}
