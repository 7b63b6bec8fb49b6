import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";
import { plainOf } from "../editor/convert.ts";
import { ownBlocks } from "./useEditing.ts";

/** What code sets after a text: what the sources lack, what its marks mean, and its references. */
export const Closing = ({ view }: { view: RunView }): ReactNode => (
  <>
    <div className="text closing">
      {view.blocks.slice(ownBlocks(view).length).map((block, at) => (
        <p key={at} className={block.kind} dir="auto">
          {plainOf(block)}
        </p>
      ))}
      {view.legend.map((words) => (
        <p key={words} className="absent">
          {words}
        </p>
      ))}
    </div>
    {view.references.length > 0 && (
      <section className="sources" lang="en">
        <h2 className="eyebrow">Sources</h2>
        <ol>
          {view.references.map((reference, at) => (
            <li key={at} dir="auto">
              {reference}
            </li>
          ))}
        </ol>
      </section>
    )}
  </>
);
