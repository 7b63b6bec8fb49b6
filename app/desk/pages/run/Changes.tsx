import { diffArrays } from "diff";
import type { ReactNode } from "react";
import type { DeskBlock, RunView } from "../../api.ts";
import { plainOf } from "../editor/convert.ts";
import { Button, Problem, Rewording, StateBadge, Waiting } from "../parts.tsx";
import { begin, useAction, useLoaded } from "../server.ts";

/** Makes an earlier version the newest again. Those after it stay in the history. */
export const goBackTo = ({ id }: RunView): Promise<void> => begin(`/runs/${id}/restore`, "POST", {});

type Pair = [before: DeskBlock | undefined, after: DeskBlock | undefined];

/** Each block beside what it became. Among changed ones, a block pairs with the next of its kind. */
function pairsOf(before: DeskBlock[], after: DeskBlock[]): Pair[] {
  const pairs: Pair[] = [];
  let gone: DeskBlock[] = [];
  const flush = (count: number): number =>
    pairs.push(...gone.splice(0, count).map((block): Pair => [block, undefined]));
  for (const { value, added, removed } of diffArrays(before, after, {
    comparator: (a, b) => plainOf(a) === plainOf(b),
  })) {
    if (removed) gone = [...value];
    else if (!added) flush(gone.length);
    for (const block of removed ? [] : value) {
      const at = gone.findIndex(
        (old) =>
          old.kind === block.kind && old.sentences.some(({ id }) => block.sentences.some((each) => each.id === id)),
      );
      if (at >= 0) flush(at);
      pairs.push([added ? (at >= 0 ? gone.shift() : undefined) : block, block]);
    }
  }
  flush(gone.length);
  return pairs;
}

export function Changes({ view, parent }: { view: RunView; parent: string }): ReactNode {
  const { data: earlier, error } = useLoaded<RunView>(`/runs/${parent}`);
  const action = useAction();
  const pairs = earlier && pairsOf(earlier.blocks, view.blocks);
  return (
    <>
      <div className="bar">
        <StateBadge state={view.state} />
        <p className="small grow">
          <ins>Added words</ins> are underlined, and <del>removed ones</del> struck out.
        </p>
        <Button disabled={!earlier || action.busy} onClick={() => earlier && action.run(() => goBackTo(earlier))}>
          Go back to the version before
        </Button>
        <a className="button primary" href={`#/runs/${view.id}`}>
          Open this version
        </a>
      </div>
      <article className="narrow text changes" aria-label="Changes">
        <p className="task" dir="auto">
          {view.instruction || "Your edits"}
        </p>
        <Problem>{error || action.error}</Problem>
        {view.result?.warnings.map(({ message }) => (
          <p key={message} className="note">
            {message}
          </p>
        ))}
        {!pairs && !error && <Waiting>Comparing…</Waiting>}
        {pairs?.every(([before, after]) => before && after && plainOf(before) === plainOf(after)) && (
          <p className="note">No word has changed.</p>
        )}
        {pairs?.map(([before, after], at) => (
          <p key={at} className={`${(after ?? before)?.kind} depth-${(after ?? before)?.depth ?? 0}`} dir="auto">
            {(after ?? before)?.kind === "row" ? (
              (after ?? before)?.sentences.map((_, column) => (
                <span key={column}>
                  <Rewording
                    before={before?.sentences[column]?.text ?? ""}
                    after={after?.sentences[column]?.text ?? ""}
                  />
                </span>
              ))
            ) : (
              <Rewording before={before ? plainOf(before) : ""} after={after ? plainOf(after) : ""} />
            )}
          </p>
        ))}
      </article>
    </>
  );
}
