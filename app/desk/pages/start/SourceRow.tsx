import type { ReactNode } from "react";
import { counted } from "../../../../src/render/words.ts";
import type { CollectedSource } from "../../api.ts";
import { Button } from "../parts.tsx";

interface Props {
  source: CollectedSource;
  isRemoved: boolean;
  open(): void;
  remove(): void;
}

/** A removed source keeps its row, so that a second click never meets the next one's button. */
export function SourceRow({ source, isRemoved, open, remove }: Props): ReactNode {
  const { name, title, date, pages, words, warnings } = source;
  const size = pages ? counted(pages, "page") : counted(words, "word");
  return (
    <li className={isRemoved ? "source-row gone" : "source-row"}>
      <div>
        {isRemoved ? (
          <s className="name" dir="auto">
            {title}
          </s>
        ) : (
          <Button className="name" dir="auto" onClick={open}>
            {title}
          </Button>
        )}
        <p className="small">{[name, date, size].filter(Boolean).join(" · ")}</p>
        {warnings.map((warning) => (
          <p key={warning} className="small caution">
            Warning: {warning}
          </p>
        ))}
      </div>
      <Button
        className="quiet"
        aria-label={`${isRemoved ? "Removed" : "Remove"} ${name}`}
        aria-disabled={isRemoved}
        onClick={isRemoved ? undefined : remove}
      >
        {isRemoved ? "Removed" : "Remove"}
      </Button>
    </li>
  );
}
