import type { TypedBlock } from "../../change.ts";
import type { BlockKind } from "../../document/draft.ts";
import type { ParsedText } from "../../document/given/given-text.ts";
import { evenText } from "../../document/stretches.ts";
import { InputError } from "../../errors.ts";
import { kindOf } from "../../render/checked.ts";
import { LIST_MARKER, plainText } from "../../sources/readers/plain.ts";
import { oneLine } from "../../text/lines.ts";

/** A paragraph, heading, item or row as the desk shows it. */
export interface ShownBlock {
  kind: BlockKind;
  level: number | undefined;
  depth: number;
  /** Its text, or in a row that of each cell. */
  texts: string[];
}

export interface GivenBlock extends ShownBlock {
  /** Each with its index among the document's statements, and in a row with its column. There is at least one. */
  statements: { at: number; column: number; text: string }[];
}

const LONGEST_QUOTATION = 60;

/** Why some typing can't be put into the user's document. */
export function refusal(words: string, cause: string): InputError {
  const quoted = words.length > LONGEST_QUOTATION ? `${words.slice(0, LONGEST_QUOTATION).trimEnd()}…` : words;
  return new InputError(
    `The change at “${quoted}” can't be put into your document: ${cause}. Undo it here, and make it in the document itself.`,
  );
}

/** A text's characters, without what reading it again may change: spaces, code marks and a typed bullet. */
export const bareText = (text: string): string =>
  plainText(evenText(text)).replace(LIST_MARKER, "").replace(/[\s`]/g, "");

export const bareBlock = ({ kind, texts }: ShownBlock): string =>
  kind === "row" ? `${texts.map(bareText).join("|").replace(/\|+$/, "")}|` : bareText(texts.join(" "));

export const blockText = ({ texts }: ShownBlock): string => texts.filter(Boolean).join(" | ");

export function givenBlocks({ units, statements }: ParsedText): GivenBlock[] {
  const byUnit = new Map<number, GivenBlock["statements"]>();
  for (const [at, { position, text }] of statements.entries()) {
    const [unit, column] = position;
    byUnit.set(unit, [...(byUnit.get(unit) ?? []), { at, column, text }]);
  }
  return units.flatMap((unit, index): GivenBlock | [] => {
    const own = byUnit.get(index);
    if (!own) return [];
    const cells = unit.cells?.map(
      ({ start, end }, at) => own.find(({ column }) => column === at)?.text ?? unit.text.slice(start, end),
    );
    const texts = cells ?? [own.map(({ text }) => text).join(" ")];
    return { kind: kindOf(unit), level: unit.level, depth: unit.depth ?? 0, texts, statements: own };
  });
}

function typedText(runs: TypedBlock["texts"][number], kind: BlockKind): string {
  const styled = runs.find(
    ({ text, ...style }) => text.trim() && Object.values(style).some((set) => set !== undefined),
  );
  if (styled) throw refusal(styled.text.trim(), "only words can be changed here, and not how they look");
  const text = runs.map((run) => run.text).join("");
  return kind === "code" ? text.trim() : oneLine(text);
}

/** What a person left in the editor, without its empty lines and rows. */
export const typedBlocks = (typed: readonly TypedBlock[]): ShownBlock[] =>
  typed
    .map(({ kind, level, depth = 0, texts }) => ({
      kind,
      level,
      depth,
      texts: texts.map((runs) => typedText(runs, kind)),
    }))
    .filter(({ texts }) => texts.some(Boolean));
