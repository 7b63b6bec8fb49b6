import type { ReactNode } from "react";
import { counted } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import type { FormView, QuestionsReply } from "../../forms/api.ts";
import { Button, Problem } from "../parts.tsx";
import { api, useAction } from "../server.ts";
import { Estimate } from "../table/Estimate.tsx";
import { FormWarnings } from "./FormWarnings.tsx";
import { FoundQuestion } from "./FoundQuestion.tsx";
import { useKeptKeys } from "./kept-keys.ts";
import { Missed } from "./Missed.tsx";

/** The field that asked for another look is at the other end of the list. */
const focusAtOnce = (note: HTMLElement | null): void => note?.focus();

/** The pause at a form's questions, where a person leaves some out or says what was missed. */
export function ConfirmQuestions({ view, form, reload }: { view: RunView; form: FormView; reload(): void }): ReactNode {
  const { questions, looks } = form;
  const [leftOut, setLeftOut] = useKeptKeys(`left out of ${view.id}`);
  const [earlier] = useKeptKeys(`found by look ${looks - 1} at ${view.id}`);
  const [, keepFound] = useKeptKeys(`found by look ${looks} at ${view.id}`);
  const action = useAction();
  const keys = questions.map(({ key }) => key);
  const ticked = keys.filter((key) => !leftOut.has(key));
  const isWhole = ticked.length === keys.length;
  const added = earlier.size > 0 ? keys.filter((key) => !earlier.has(key)) : [];

  const send = (reply: QuestionsReply, onSent?: () => void): Promise<void> =>
    action.run(async () => {
      await api(`/forms/${view.id}/questions`, "POST", reply);
      onSent?.();
      reload();
    });
  function toggle(key: string): void {
    setLeftOut(leftOut.has(key) ? [...leftOut].filter((each) => each !== key) : [...leftOut, key]);
  }
  function lookAgain(missed: string, onSent: () => void): void {
    keepFound(keys);
    void send({ missed }, onSent);
  }

  return (
    <div className="narrow confirm-questions">
      <p className="small" dir="auto">
        {form.fileName}
      </p>
      <h1>Are these its questions?</h1>
      <p>Untick any that you don't want answered. Nothing has been answered yet.</p>
      {earlier.size > 0 && (
        <p ref={focusAtOnce} className="note" tabIndex={-1}>
          {added.length > 0
            ? `It looked again, and found ${counted(added.length, "more question")}, marked as new.`
            : "It looked again, and found no more questions. A question needs a place for its answer in the file."}
        </p>
      )}
      <FormWarnings view={view} />
      <Estimate tokens={form.estimate} work="Answering all of them" />
      <div className="line">
        <h2 className="eyebrow grow">{counted(keys.length, "question")} found</h2>
        <Button className="quiet" onClick={() => setLeftOut(isWhole ? keys : [])}>
          {isWhole ? "Untick all" : "Tick all"}
        </Button>
      </div>
      <ul className="rows sheet" aria-label="Questions">
        {questions.map((question) => (
          <FoundQuestion
            key={question.key}
            question={question}
            isTicked={!leftOut.has(question.key)}
            isNew={added.includes(question.key)}
            toggle={() => toggle(question.key)}
          />
        ))}
      </ul>
      <Missed run={view.id} isBusy={action.busy} lookAgain={lookAgain} />
      <div className="go-on">
        <Problem>{action.error}</Problem>
        <div className="actions">
          <Button
            className="primary"
            disabled={action.busy || ticked.length === 0}
            onClick={() => send({ leaveOut: [...leftOut] })}
          >
            Answer {counted(ticked.length, "question")}
          </Button>
        </div>
      </div>
    </div>
  );
}
