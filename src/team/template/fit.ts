import type { TeamState } from "../../../graphs/state.ts";
import { type Block, rowOf, type Sentence, single, unnumbered } from "../../document/draft.ts";
import {
  fillsIn,
  hasFields,
  PARAGRAPH_NUMBER,
  sentencesOfWording,
  type TemplatePart,
  ticksABox,
} from "../../document/template/parts.ts";
import { blockText, type Filling, inTemplateOrder, placeBlocks, withWording } from "../../document/template/placing.ts";
import { allowsFreeText } from "../../verify/judging.ts";

/** The template's parts, but for the sections that a person has taken out of the plan. */
export function partsToFill({ pattern, plan }: TeamState): TemplatePart[] {
  const parts: TemplatePart[] = [];
  let isWanted = true;
  for (const part of pattern?.parts ?? []) {
    if (part.kind === "heading" && part.level > 1 && !hasFields(part.text))
      isWanted = plan?.sections?.some(({ heading }) => fillsIn(part.text, heading)) ?? true;
    if (isWanted) parts.push(part);
  }
  return parts;
}

/** Only a chat judge can pass fields, tables and fixed wording. Without one, a template is an outline. */
export const fillsTemplate = ({ pattern, route, run, trust }: TeamState): boolean =>
  Boolean(pattern?.parts.length) && (route !== "researched" || allowsFreeText(run, trust));

/** Says of each sentence whether it is the template's own, or has a field filled in. */
function marked(wording: string, sentences: readonly Sentence[]): Sentence[] {
  const wanted = sentencesOfWording(wording);
  return sentences.map((sentence) => {
    const own = wanted.find((each) => fillsIn(each, sentence.text));
    if (sentence.pinned || own === undefined) return sentence;
    if (!hasFields(own) && !ticksABox(own, sentence.text))
      return { ...sentence, text: own, emphasis: undefined, template: "wording" };
    return sentence.text === own ? sentence : { ...sentence, template: "field" };
  });
}

function fittedHeading({ text, level }: Extract<TemplatePart, { kind: "heading" }>, written?: Block): Block {
  const isKept = written && (hasFields(text) || blockText(written) === text);
  const { sentences } = isKept ? written : single("heading", text);
  if (level === 1) return { kind: "title", sentences: marked(text, sentences) };
  return { kind: "heading", level, outlined: true, sentences: marked(text, sentences) };
}

/** The template's header, and each row that it names. */
function fittedTable([header = [], ...given]: string[][], [written, ...rows]: readonly Block[]): Block[] {
  if (!written) return [];
  const rowWith = (texts: string[]): Block => ({
    kind: "row",
    sentences: [rowOf(texts.map((text) => unnumbered(text)))],
  });
  const nameOfRow = ({ sentences }: Block): string => sentences[0]?.cells?.[0]?.text ?? "";
  const lost = given.filter(
    ([name = ""]) => /\p{L}{3}/u.test(name) && !hasFields(name) && !rows.some((row) => fillsIn(name, nameOfRow(row))),
  );
  const top = blockText(written) === header.join(" | ") ? written : rowWith(header);
  return [{ ...top, opens: true }, ...rows, ...lost.map(rowWith)];
}

const withNumberNoted = (block: Block): Block =>
  block.kind === "paragraph" && PARAGRAPH_NUMBER.test(blockText(block))
    ? { ...block, place: { part: 0, numbered: true } }
    : block;

function fitted({ part, own }: Filling<Block>): Block[] {
  switch (part.kind) {
    case "heading":
      return [fittedHeading(part, own[0])];
    case "table":
      return fittedTable(part.rows, own);
    case "guidance":
      // Guidance that is left open is no part of the draft. The publisher puts it back.
      return own.filter((block) => blockText(block) !== part.text).map(withNumberNoted);
    case "wording": {
      const sentences = withWording(part.text, own[0]?.sentences ?? [], (text) => [unnumbered(text)]);
      return [{ kind: "paragraph", sentences: marked(part.text, sentences) }];
    }
  }
}

/** Gives a text the template's headings, wording and table headers, in its order, whatever a model made of them. */
export function fitToTemplate(state: TeamState, blocks: readonly Block[]): Block[] {
  if (blocks.length === 0) return [];
  const { opening, fillings } = placeBlocks(partsToFill(state), blocks);
  return inTemplateOrder(
    opening,
    fillings.map((filling) => ({ ...filling, own: fitted(filling) })),
  );
}

/** For a text that a person has asked to have changed: nothing is put back, but a field is still held to its evidence. */
export function withFieldsMarked(state: TeamState, blocks: readonly Block[]): Block[] {
  return blocks.map((block) => {
    const part = state.pattern?.parts.find(({ id }) => id === block.place?.part && !block.place.follows);
    return part?.kind === "wording" ? { ...block, sentences: marked(part.text, block.sentences) } : block;
  });
}
