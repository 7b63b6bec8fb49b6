import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";
import type { FormView } from "../../forms/api.ts";
import { Problem, Waiting } from "../parts.tsx";
import { useLoaded } from "../server.ts";
import { ConfirmQuestions } from "./ConfirmQuestions.tsx";
import { FormBar } from "./FormBar.tsx";
import { ReviewAnswers } from "./ReviewAnswers.tsx";

const untilFound = (form: FormView | undefined): number | undefined =>
  form?.isPaused || form?.isConfirmed ? undefined : 500;
const untilLoaded = (form: FormView | undefined): number | undefined => (form ? undefined : 2000);

interface Props {
  view: RunView;
  reload(): void;
  showVersion(id: string): void;
}

/** A form at any step: its questions are looked for, wait to be confirmed, or are answered. */
export function FormPage({ view, reload: reloadView, showVersion }: Props): ReactNode {
  const { id, state } = view;
  const isUnderWay = state === "running" || state === "paused";
  // Each state has an address of its own, so that it is asked for afresh.
  const {
    data: form,
    error,
    reload: reloadForm,
  } = useLoaded(`/forms/${id}?state=${state}`, isUnderWay ? untilFound : untilLoaded);
  function reload(): void {
    reloadView();
    reloadForm();
  }

  if (!form) return <div className="narrow">{error ? <Problem>{error}</Problem> : <Waiting>Opening…</Waiting>}</div>;
  if (state === "paused" && form.isPaused)
    return <ConfirmQuestions key={form.looks} view={view} form={form} reload={reload} />;
  if (form.isConfirmed) return <ReviewAnswers view={view} form={form} reload={reload} showVersion={showVersion} />;
  return (
    <>
      <FormBar view={view} reload={reload} status="" />
      <div className="narrow form-sheet">
        <h1 dir="auto">{form.fileName}</h1>
        <Problem>{error}</Problem>
        {state === "rejected" && <p className="empty">Its questions were turned down, so nothing was answered.</p>}
        {isUnderWay && <Waiting>{view.root === id ? "Looking for its questions…" : "Making your change…"}</Waiting>}
      </div>
    </>
  );
}
