import type { ReactNode } from "react";
import { counted, figure, VERDICTS } from "../../../../src/render/words.ts";
import type { DeskSentence, RunView } from "../../api.ts";
import { Badge } from "../parts.tsx";

/** A check's own summary counts headings too, which the tally under it leaves out. */
function checkSummary({ state }: RunView, claims: readonly DeskSentence[]): string {
  const failed = claims.filter((each) => each.failed).length;
  const all = counted(claims.length, "statement");
  if (failed > 0) return `${figure(failed)} of ${all} ${failed === 1 ? "fails" : "fail"} the check.`;
  if (state === "approved") return `Nothing fails the check, of ${all}.`;
  return "Nothing fails, but not everything could be checked. Findings says what was left out.";
}

export function Overview({
  view,
  sentences,
  isEditable,
  isEdited,
}: {
  view: RunView;
  sentences: DeskSentence[];
  isEditable: boolean;
  /** The text has changed since this version was checked. */
  isEdited: boolean;
}): ReactNode {
  if (isEdited) return <p className="scrolls absent">Your newest edits have not been checked yet.</p>;
  const headings = new Set(
    view.blocks.flatMap(({ kind, sentences }) => (["title", "heading", "chart"].includes(kind) ? sentences : [])),
  );
  const claims = sentences.filter((each) => !headings.has(each) || each.verdict !== "no_claim");
  const { calls, input_tokens, output_tokens } = view.usage;
  return (
    <div className="scrolls">
      <p>{view.job === "check" ? checkSummary(view, claims) : view.result?.summary}</p>
      <dl className="tally">
        {Object.entries(VERDICTS).map(([name, words]) => {
          const { length } = claims.filter(({ verdict }) => verdict === name);
          return (
            length > 0 && (
              <div key={name}>
                <dt>
                  <Badge tone={name} {...words} />
                </dt>
                <dd>{length}</dd>
              </div>
            )
          );
        })}
      </dl>
      {sentences.length > 0 && (
        <p className="absent">
          Choose a sentence or a cell to see what it rests on.
          {isEditable && " Type anywhere: what you change is checked when you pause."}
        </p>
      )}
      <p className="small">
        This version took {counted(calls, "call")} and {figure(input_tokens + output_tokens)} tokens. A judge can pass a
        wrong sentence, and a source can be wrong.
      </p>
    </div>
  );
}
