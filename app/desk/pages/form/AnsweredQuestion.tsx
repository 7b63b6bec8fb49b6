import type { ReactNode } from "react";
import type { CellAddress, GridCell } from "../../tables/api.ts";
import { Badge, Button } from "../parts.tsx";
import { CellText } from "../table/CellText.tsx";
import { type Reviewed, STATUS_BADGES } from "./review.ts";

interface Props {
  reviewed: Reviewed;
  chosen: CellAddress | undefined;
  choose(address: CellAddress): void;
}

/** A question with its answers. Each opens its evidence, where it can be corrected. */
export function AnsweredQuestion({ reviewed: { row, places, status }, chosen, choose }: Props): ReactNode {
  const isUnneeded = ({ state }: GridCell, at: number): boolean =>
    state === "not_stated" && status !== "open" && places[at]?.optional === true;
  return (
    <li className="question">
      <h2 dir="auto">{row.name}</h2>
      <Badge {...STATUS_BADGES[status]} />
      <div className="answers">
        {row.cells.map((cell, at) => (
          <Button
            key={at}
            className={places[at]?.column.type === "text" ? "answer long" : "answer"}
            aria-current={chosen?.row === row.key && chosen.at === at}
            onClick={() => choose({ row: row.key, at })}
          >
            <span className="unseen">{row.name}: </span>
            <span className="small clipped" dir="auto">
              {cell.column}
            </span>{" "}
            {isUnneeded(cell, at) ? <span className="absent">Left empty</span> : <CellText cell={cell} />}
          </Button>
        ))}
      </div>
    </li>
  );
}
