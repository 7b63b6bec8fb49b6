import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";

/** Names the row and the column of a cell that is shown apart from its table. */
export function CellPlace({ view: { blocks }, id }: { view: RunView; id: string }): ReactNode {
  const at = blocks.findIndex(({ sentences }) => sentences.some((each) => each.id === id));
  const row = blocks[at];
  if (row?.kind !== "row") return null;
  const column = row.sentences.findIndex((each) => each.id === id);
  const header = blocks.slice(0, at + 1).findLast(({ opens }) => opens);
  const names = [column > 0 && row.sentences[0]?.text, header !== row && header?.sentences[column]?.text];
  return (
    <p className="small" dir="auto">
      {["In a table", ...names].filter(Boolean).join(" · ")}
    </p>
  );
}
