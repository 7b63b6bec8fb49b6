import { quotationMark } from "../../setting.ts";
import type { Block, Draft } from "../assemble.ts";
import { byParagraph } from "../office/places.ts";
import { personName } from "./attribution.ts";
import { coloursInWords, openingColour, withoutColours } from "./colours.ts";
import type { Message } from "./messages.ts";
import { type Quotation, type Stretch, stretchesIn, wordsIn } from "./stretches.ts";
import type { Threads } from "./threads.ts";

/** The level of the heading that names a message's sender. The headings of its text come below. */
export const SENDER_LEVEL = 2;

/** What the sender wrote, and what the message quotes, marked as such. `place` is the message's, in its mailbox. */
export function readBody(message: Message, place: string, threads: Threads): Draft[] {
  const stretches = withoutRepeats(stretchesIn(message), message, threads);
  threads.add(message, place, stretches);
  const lastOwn = stretches.findLastIndex(({ quotation }) => !quotation);
  const introduced = new Set<Quotation>();
  const entries: { block: Block; quotation?: Quotation }[] = [];
  for (const [at, { quotation, blocks }] of stretches.entries()) {
    if (!quotation) {
      for (const block of blocks) entries.push({ block: ownBlock(block) });
      continue;
    }
    const header: Block[] =
      quotation.header && !introduced.has(quotation) ? [{ kind: "paragraph", text: quotation.header }] : [];
    introduced.add(quotation);
    // Between answers, a heading would part each from its question.
    const hasHeading = at > lastOwn;
    if (hasHeading) entries.push({ block: quotationHeading(quotation, message) });
    for (const block of quotedBlocks([...header, ...blocks], quotation, openingColour(blocks[0]?.text ?? "")))
      entries.push(hasHeading ? { block } : { block, quotation });
  }
  return byParagraph(entries.map(({ block }) => block)).map((draft, at) => citedAs(draft, entries[at]?.quotation));
}

/** A quotation that stands under the sender's heading says in its place whose it is, for each of its sentences. */
function citedAs(draft: Draft, quotation: Quotation | undefined): Draft {
  if (!quotation) return draft;
  const whose = quotation.author ? ` from ${quotation.author}` : "";
  return { ...draft, place: `${draft.place}, quoted${whose}` };
}

/** Leaves out the quotations that an earlier message holds, but for a piece that the sender answers. */
function withoutRepeats(stretches: readonly Stretch[], message: Message, threads: Threads): Stretch[] {
  const kept: Stretch[] = [];
  for (const [at, stretch] of stretches.entries()) {
    const { quotation, blocks } = stretch;
    const earlier = quotation && blocks.length > 0 ? threads.findEarlier(message, stretch) : undefined;
    const next = stretches[at + 1];
    const isAnswered = next !== undefined && !next.quotation;
    const above = kept.at(-1)?.blocks.at(-1);
    if (!earlier || (isAnswered && !earlier.isWhole)) {
      kept.push(stretch);
    } else if (above && kept.at(-1) === stretches[at - 1] && /[:：]$/.test(wordsIn(above))) {
      // Else "Ada wrote:" would introduce whatever comes next.
      kept.push({ quotation, blocks: [{ kind: "paragraph", text: `[see ${earlier.place}]` }] });
    }
  }
  return kept;
}

const ownBlock = (block: Block): Block => ({
  ...block,
  text: withoutColours(block.text),
  ...(block.level && { level: block.level + SENDER_LEVEL }),
});

function quotedBlocks(blocks: readonly Block[], { author }: Quotation, usualColour: string | undefined): Block[] {
  return blocks.map(({ kind, level: _, label, ...block }) => {
    const text = [label, coloursInWords(block.text, usualColour)].filter(Boolean).join(" ");
    return {
      ...block,
      kind: kind === "row" || kind === "item" ? kind : "paragraph",
      // A picture alone stays no paragraph.
      text: wordsIn({ kind, text }) ? `${quotationMark(author)}: ${text}` : text,
    };
  });
}

/** It takes the place of the sender's heading, in citations too. */
function quotationHeading({ author, isUnmarked }: Quotation, { from }: Message): Block {
  const sender = personName(from) || "the sender";
  const earlier = author ? `Earlier mail from ${author}` : "Earlier mail";
  const doubt = isUnmarked ? ", who may have typed answers into it" : "";
  return { kind: "heading", level: SENDER_LEVEL, text: `${earlier}, quoted by ${sender}${doubt}` };
}
