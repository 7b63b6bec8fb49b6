import { type GivenText, type ParsedText, parseGivenText } from "../../document/given/given-text.ts";
import { InputError } from "../../errors.ts";
import { withChangesAccepted } from "../rewording.ts";
import { bareBlock, bareText, blockText, givenBlocks, refusal, type ShownBlock } from "./blocks.ts";
import { amendedParts } from "./parts.ts";
import { type Amendment, isChange, planAmendments } from "./plan.ts";
import { amendedText } from "./text.ts";

export interface Amended {
  /** The document as it reads now. */
  subject: GivenText;
  /** Against the original. */
  amendments: Amendment[];
}

/**
 * Leaves out the blocks that the original's check skipped. An edit can bring one to light: a chart's figures are skipped
 * only while they repeat a table.
 */
function withoutSkipped<Block extends ShownBlock>(blocks: readonly Block[], original: ParsedText): Block[] {
  const words = (text: string): string => bareText(text).replaceAll("|", "");
  const skipped = new Set(original.units.flatMap(({ skip, text }) => (skip ? words(text) : [])));
  for (const block of givenBlocks(original)) skipped.delete(words(blockText(block)));
  return blocks.filter((block) => !skipped.has(words(blockText(block))));
}

/** A sentence that is moved is deleted and typed again, which its footnotes and links would not survive. */
function refuseLostCitations({ statements }: ParsedText, amendments: readonly Amendment[]): void {
  const typed = amendments.filter(isChange).map(({ text }) => bareText(text));
  for (const { at, wording } of amendments) {
    const { text = "", citations = [] } = statements[at] ?? {};
    const hasLeft = wording !== undefined && !bareText(wording).includes(bareText(text));
    if (hasLeft && citations.length > 0 && typed.some((each) => each.includes(bareText(text))))
      throw refusal(text, "the sentence would lose its footnote or link by being moved");
  }
}

/** The document is read again, so that nothing on the screen can be missing from it, and nothing deleted left in it. */
function refuseDifferences(typed: readonly ShownBlock[], read: readonly ShownBlock[]): void {
  let rest = read.map(bareBlock).join("");
  for (const block of typed) {
    if (!rest.startsWith(bareBlock(block))) throw refusal(blockText(block), "it would not read there as it does here");
    rest = rest.slice(bareBlock(block).length);
  }
  const last = read.at(-1);
  if (rest && last) throw refusal(blockText(last), "those words can't be taken out from here");
}

/**
 * Puts what a person has typed into their document, always starting from the original. Throws an InputError that names
 * the first change which the document can't take.
 */
export async function amend(
  original: GivenText,
  wordFile: Uint8Array | undefined,
  blocks: readonly ShownBlock[],
): Promise<Amended> {
  const parsed = parseGivenText(original);
  const typed = withoutSkipped(blocks, parsed);
  if (blocks.length === 0 && parsed.statements.length > 0)
    throw new InputError("Nothing would be left of your document. Undo that, or type something.");
  const amendments = planAmendments(givenBlocks(parsed), typed, original.format === "text");
  const changes = amendments.filter(isChange);
  if (changes.length === 0) return { subject: original, amendments };
  refuseLostCitations(parsed, amendments);

  async function amended(): Promise<GivenText> {
    if (original.format !== "parts") return amendedText(original, parsed, changes);
    if (!wordFile) return amendedParts(original, parsed, amendments);
    const { subject, unplaced } = await withChangesAccepted(original, wordFile, changes);
    const [first] = unplaced;
    if (!first) return subject;
    throw refusal(
      parsed.statements[first.at]?.text ?? "",
      "Word can't track a change in a chart, a formula or a field",
    );
  }
  const subject = await amended();
  refuseDifferences(typed, withoutSkipped(givenBlocks(parseGivenText(subject)), parsed));
  return { subject, amendments };
}
