import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";
import { Button } from "../parts.tsx";
import { useKept } from "../storage.ts";
import { ExpectedCost } from "./CostApproval.tsx";

interface Props {
  view: RunView;
  isBusy: boolean;
  answer(body: object): void;
}

/** A template's [fields] come escaped, though they read the same without that unless a link would be made. */
const withPlainBrackets = (markdown: string): string => markdown.replace(/\\(\[[^[\]\n]*\])(?![(:[])/g, "$1");

export function PlanApproval({ view: { id, plan, result }, isBusy, answer }: Props): ReactNode {
  const planned = withPlainBrackets(result?.outline_text ?? plan.map((part) => `## ${part}`).join("\n\n"));
  const [typed, setTyped] = useKept(`outline of ${id}`, sessionStorage, planned);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        answer(typed === planned ? { approve: true } : { outline: { text: typed } });
      }}
    >
      <label>
        The outline. Each section starts with ##. Change its heading or the guidance under it, or delete it to keep its
        subject out of the text.
        <textarea
          className="large"
          dir="auto"
          rows={14}
          required
          placeholder={"## A heading\nWhat to say under it."}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </label>
      <ExpectedCost run={id} />
      <div className="actions">
        <button type="submit" className="primary" disabled={isBusy}>
          Approve and write
        </button>
        <Button disabled={isBusy} onClick={() => answer({ reject: true })}>
          Reject
        </Button>
        {typed !== planned && (
          <Button className="quiet" onClick={() => setTyped(planned)}>
            Undo my changes
          </Button>
        )}
      </div>
    </form>
  );
}
