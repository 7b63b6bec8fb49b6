import { type ReactNode, useId } from "react";
import { Problem } from "../parts.tsx";
import { useAction } from "../server.ts";
import { useKept } from "../storage.ts";

interface Props {
  root: string;
  /** The last question has no answer yet, and the next one builds on that. */
  isWaiting: boolean;
  ask(question: string): Promise<void>;
}

export function QuestionForm({ root, isWaiting, ask }: Props): ReactNode {
  const [question, setQuestion] = useKept(`question on ${root}`);
  const action = useAction();
  const id = useId();
  const isBusy = isWaiting || action.busy;
  return (
    <form
      className="sheet follow-up"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isBusy && question.trim()) void action.run(() => ask(question).then(() => setQuestion("")));
      }}
    >
      <label htmlFor={id}>Ask a follow-up question</label>
      <div className="line">
        <input
          id={id}
          required
          dir="auto"
          autoComplete="off"
          aria-describedby={`${id}-about`}
          value={question}
          onChange={(event) => setQuestion(event.target.value)}
        />
        <button type="submit" aria-disabled={isBusy}>
          Ask
        </button>
      </div>
      <p id={`${id}-about`} className="small">
        {isWaiting
          ? "You can ask it as soon as the last one is answered."
          : "You get a separate answer. Nothing above is changed."}
      </p>
      <Problem>{action.error}</Problem>
    </form>
  );
}
