import type { Node } from "prosemirror-model";
import type { TypedBlock } from "../../../../src/change.ts";
import { runsOf } from "../../../../src/document/emphasis.ts";
import type { DeskBlock, DeskSentence } from "../../api.ts";
import { schema } from "./schema.ts";

const { nodes, marks } = schema;

const wordsOf = (sentence: DeskSentence): Node[] =>
  runsOf(sentence).flatMap(({ text, strong }) => {
    const emphasis = strong === undefined ? [] : [(strong ? marks.strong : marks.em).create()];
    return text
      .split(/`([^`]+)`/)
      .flatMap((part, at) => (part ? schema.text(part, at % 2 ? [...emphasis, marks.code.create()] : emphasis) : []));
  });

export const plainOf = ({ kind, sentences }: DeskBlock): string =>
  sentences.map(({ text }) => text).join(kind === "row" ? " | " : " ");

function nodeOf(block: DeskBlock): Node {
  const { kind, level, depth = 0, number, chart, sentences, figures, opens = false } = block;
  if (block.fixed) return nodes.fixed.create({ text: plainOf(block) });
  if (kind === "code") return nodes.listing.create({ depth }, schema.text(plainOf(block) || " "));
  if (kind !== "row")
    return nodes.line.create(
      { kind, level, depth, number, chart },
      sentences.flatMap((each, at) => [...(at > 0 ? [schema.text(" ")] : []), ...wordsOf(each)]),
    );
  return nodes.row.create(
    { id: block.row },
    sentences.map((cell, at) => nodes.cell.create({ header: opens, figure: figures?.[at] }, wordsOf(cell))),
  );
}

export function docOf(blocks: readonly DeskBlock[]): Node {
  const groups: DeskBlock[][] = [];
  for (const block of blocks)
    if (block.kind === "row" && !block.opens) groups.at(-1)?.push(block);
    else groups.push([block]);
  return nodes.doc.create(
    null,
    groups.flatMap((group) =>
      group[0]?.kind === "row" ? nodes.table.create({ depth: group[0].depth }, group.map(nodeOf)) : group.map(nodeOf),
    ),
  );
}

const runsIn = ({ children }: Node): TypedBlock["texts"][number] =>
  children.map(({ textContent: text, marks: own }) => ({
    text: marks.code.isInSet(own) ? `\`${text}\`` : text,
    strong: marks.strong.isInSet(own) ? true : marks.em.isInSet(own) ? false : undefined,
  }));

/** The text as the server takes it. */
export const typedIn = (doc: Node): TypedBlock[] =>
  doc.children.flatMap((node): TypedBlock[] => {
    const { kind = "code", level, depth, chart } = node.attrs;
    if (node.type === nodes.table)
      return node.children.map((row, at) => ({
        kind: "row",
        depth,
        row: row.attrs.id ?? undefined,
        texts: row.children.map(runsIn),
        ...(at === 0 && { opens: true }),
      }));
    return node.isTextblock && node.textContent.trim()
      ? [{ kind, level: level ?? undefined, depth, chart: chart ?? undefined, texts: [runsIn(node)] }]
      : [];
  });

/** The same for two texts that differ only in spaces at the end of a line, which are worth no version. */
export const signatureOf = (doc: Node): string => JSON.stringify(typedIn(doc)).replace(/ +("}]])/g, "$1");
