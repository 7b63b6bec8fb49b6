import { cellTextsOf, isHeading, isProse, type Placed } from "../draft.ts";
import { opensTable } from "../tree.ts";
import {
  fillsIn,
  hasFields,
  isLabel,
  START,
  sentencesOfWording,
  type TemplatePart,
  type TemplatePlace,
} from "./parts.ts";

/** A block of a draft or of an article. */
export interface TextBlock extends Placed {
  sentences: { text: string; cells?: { text: string }[] | undefined }[];
  place?: TemplatePlace;
  asTyped?: true;
}

/** What a text has for one part: the blocks that stand in its place, and those that follow it. */
export interface Filling<B> {
  part: TemplatePart;
  own: B[];
  after: B[];
}

const withoutNumber = (heading: string): string => heading.replace(/^\d[\d.]*\)?\s+/, "");

export const blockText = ({ sentences }: TextBlock): string => sentences.map(({ text }) => text).join(" ");

/** Each block alone, but a table's rows together. */
function unitsOf<B extends TextBlock>(blocks: readonly B[]): [B, ...B[]][] {
  const units: [B, ...B[]][] = [];
  for (const [at, block] of blocks.entries()) {
    if (block.kind === "row" && !opensTable(blocks, at)) units.at(-1)?.push(block);
    else units.push([block]);
  }
  return units;
}

function isWrittenFor(part: TemplatePart, block: TextBlock): boolean {
  const text = blockText(block);
  switch (part.kind) {
    case "heading":
      if (part.level === 1 && block.kind === "title") return true;
      return isHeading(block) && fillsIn(withoutNumber(part.text), withoutNumber(text));
    case "guidance":
      return text === part.text;
    case "table":
      return block.kind === "row" && cellTextsOf(block.sentences[0] ?? { text }).length === part.rows[0]?.length;
    case "wording":
      return (
        isProse(block) &&
        (text === part.text ||
          sentencesOfWording(part.text).some((wording) => block.sentences.some((each) => fillsIn(wording, each.text))))
      );
  }
}

/** The parts under the same heading as the one at `at`: those before it, and those after it. */
function sectionAround<B>(fillings: readonly Filling<B>[], at: number): Record<"earlier" | "later", Filling<B>[]> {
  const start = fillings.findLastIndex(({ part }, each) => each <= at && part.kind === "heading");
  const end = fillings.findIndex(({ part }, each) => each > at && part.kind === "heading");
  return { earlier: fillings.slice(start + 1, at + 1), later: fillings.slice(at + 1, end < 0 ? undefined : end) };
}

const opensWithLabel = (text: string): boolean => text.includes(": ") && isLabel(text.slice(0, text.indexOf(": ")));

/** The next part, if it is a line such as "Date: [date]" and a person has typed one like it there, with another label. */
function relabelled<B extends TextBlock>(next: Filling<B> | undefined, block: B): Filling<B> | undefined {
  if (!block.asTyped || block.kind !== "paragraph" || next?.part.kind !== "wording" || next.own.length > 0)
    return undefined;
  return opensWithLabel(next.part.text) && opensWithLabel(blockText(block)) ? next : undefined;
}

/** The part that a block is, by its place in an earlier draft or else by its words. `at` is the last part found. */
function partFor<B extends TextBlock>(fillings: readonly Filling<B>[], at: number, block: B): Filling<B> | undefined {
  const { place } = block;
  const earlierPlace = place && !place.follows ? fillings.find(({ part }) => part.id === place.part) : undefined;
  if (earlierPlace && (earlierPlace.part.kind === "guidance" || earlierPlace.own.length === 0)) return earlierPlace;
  const { earlier, later } = sectionAround(fillings, at);
  const candidates = isHeading(block) ? [...fillings.slice(at + 1), ...fillings] : [...later, ...earlier];
  const written = candidates.find(({ part, own }) => own.length === 0 && isWrittenFor(part, block));
  return written ?? relabelled(fillings[at + 1], block);
}

/** Gives the blocks that follow a part to the guidance that they answer: one to each, and all the rest to the last. */
function giveToGuidance<B extends TextBlock>(fillings: readonly Filling<B>[], at: number, free: B[]): B[] {
  const { earlier, later } = sectionAround(fillings, at);
  const next = later.findIndex(({ own }) => own.length > 0);
  const isGuidance = ({ part }: Filling<B>): boolean => part.kind === "guidance";
  const open = later.slice(0, next < 0 ? undefined : next).filter(isGuidance);
  const current = fillings[at];
  const goesOn = current && isGuidance(current) && current.own.some((block) => !isWrittenFor(current.part, block));
  const elsewhere = [...earlier, ...later].filter((each) => isGuidance(each) && each.own.length === 0).slice(0, 1);
  const targets = goesOn ? [current] : open;
  if (targets.length === 0) targets.push(...elsewhere);
  if (targets.length === 0) return free;
  for (const [index, unit] of unitsOf(free).entries()) targets[Math.min(index, targets.length - 1)]?.own.push(...unit);
  return [];
}

/** Finds each block's place in a template. `opening` is what stands before every part. */
export function placeBlocks<B extends TextBlock>(
  parts: readonly TemplatePart[],
  blocks: readonly B[],
): { opening: B[]; fillings: Filling<B>[] } {
  const fillings = parts.map((part): Filling<B> => ({ part, own: [], after: [] }));
  const opening: B[] = [];
  let at = -1;
  for (const unit of unitsOf(blocks)) {
    const found = partFor(fillings, at, unit[0]);
    if (!found) {
      (fillings[at]?.after ?? opening).push(...unit);
      continue;
    }
    found.own.push(...found.after.splice(0), ...unit);
    at = fillings.indexOf(found);
  }
  const title = opening.filter(({ kind }) => kind === "title");
  const rest = giveToGuidance(fillings, -1, opening.slice(title.length));
  for (const [index, filling] of fillings.entries()) filling.after = giveToGuidance(fillings, index, filling.after);
  return { opening: [...title, ...rest], fillings };
}

/** The blocks in the template's order, each with its place. */
export function inTemplateOrder<B extends TextBlock>(opening: readonly B[], fillings: readonly Filling<B>[]): B[] {
  const placed = (blocks: readonly B[], place: TemplatePlace): B[] =>
    blocks.map((block) => ({ ...block, place: block.place?.numbered ? { ...place, numbered: true } : place }));
  return [
    ...placed(opening, { part: START, follows: true }),
    ...fillings.flatMap(({ part, own, after }) => [
      ...placed(own, { part: part.id }),
      ...placed(after, { part: part.id, follows: true }),
    ]),
  ];
}

/** A paragraph's sentences, with what `restore` gives for each of the wording's own that it lacks. */
export function withWording<S extends { text: string }>(
  wording: string,
  written: readonly S[],
  restore: (text: string) => S[],
): S[] {
  if (written.map(({ text }) => text).join(" ") === wording) return [...written];
  const result: S[] = [];
  const wanted = sentencesOfWording(wording);
  const left = [...written];
  for (const each of wanted) {
    const at = left.findIndex(({ text }) => fillsIn(each, text));
    const [next] = left;
    const isReworded = next !== undefined && hasFields(each) && !wanted.some((other) => fillsIn(other, next.text));
    if (at >= 0) result.push(...left.splice(0, at + 1));
    else result.push(...(isReworded ? left.splice(0, 1) : restore(each)));
  }
  return [...result, ...left];
}
