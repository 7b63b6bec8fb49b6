import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { RunView } from "../../api.ts";
import type { FormView } from "../../forms/api.ts";
import type { CellAddress } from "../../tables/api.ts";
import { Problem, Waiting } from "../parts.tsx";
import { ChangeUnderWay } from "../table/ChangeUnderWay.tsx";
import { useGrid } from "../table/grid.ts";
import { hasEnded } from "../table/version-state.ts";
import { Moved } from "../updates/Moved.tsx";
import { UpToDate } from "../updates/UpToDate.tsx";
import { AnsweredQuestion } from "./AnsweredQuestion.tsx";
import { AnswerPanel } from "./AnswerPanel.tsx";
import { FormWarnings } from "./FormWarnings.tsx";
import { ReviewBar } from "./ReviewBar.tsx";
import { nextToReview, reviewed } from "./review.ts";

interface Props {
  view: RunView;
  form: FormView;
  reload(): void;
  showVersion(id: string): void;
}

/** A form's answers as they come, with the chosen one's evidence beside them. */
export function ReviewAnswers({ view, form, reload, showVersion }: Props): ReactNode {
  const { grid, error } = useGrid(view);
  const [chosen, choose] = useState<CellAddress>();
  const list = useRef<HTMLOListElement>(null);
  const all = useMemo(() => reviewed(grid?.rows ?? [], form.questions), [grid?.rows, form.questions]);
  const chosenAnswer = (): HTMLElement | null | undefined => list.current?.querySelector('[aria-current="true"]');
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new choice is the order to show it.
  useEffect(() => {
    chosenAnswer()?.closest("li")?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  if (!grid) return <div className="narrow">{error ? <Problem>{error}</Problem> : <Waiting>Opening…</Waiting>}</div>;

  const next = nextToReview(all, chosen?.row);
  const goToNext = (): void => next && choose({ row: next.row.key, at: next.at });
  function close(): void {
    chosenAnswer()?.focus();
    choose(undefined);
  }

  return (
    <>
      <ReviewBar view={view} reload={reload} all={all} goToNext={goToNext} />
      <div className={chosen ? "desk form-review open" : "desk form-review"}>
        <div className="form-sheet">
          <h1 dir="auto">{form.fileName}</h1>
          <Problem>{error}</Problem>
          {grid.progress?.delay && <p className="note caution">{grid.progress.delay}</p>}
          {hasEnded(view) && (
            <>
              <ChangeUnderWay run={view.id} showVersion={showVersion} />
              <UpToDate run={view.id} />
              <Moved view={view} />
              <FormWarnings view={view} />
            </>
          )}
          <ol ref={list} aria-label="Answers">
            {all.map((each) => (
              <AnsweredQuestion key={each.row.key} reviewed={each} chosen={chosen} choose={choose} />
            ))}
          </ol>
        </div>
        <AnswerPanel
          view={view}
          chosen={chosen}
          goToNext={next && next.row.key !== chosen?.row ? goToNext : undefined}
          close={close}
          onCorrected={showVersion}
        />
      </div>
    </>
  );
}
