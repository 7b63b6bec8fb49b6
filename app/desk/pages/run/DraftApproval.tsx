import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";
import { Button, Problem } from "../parts.tsx";
import { api, revisit, useAction } from "../server.ts";
import { useKept } from "../storage.ts";

interface Props {
  view: RunView;
  reload(): void;
}

function WaitingDraft({ view: { id, error }, reload }: Props): ReactNode {
  const [feedback, setFeedback] = useKept(`feedback on ${id}`);
  const action = useAction();
  const answer = (body: object): Promise<unknown> => api(`/runs/${id}/resume`, "POST", body);

  async function askForChange(): Promise<void> {
    await answer({ feedback });
    setFeedback("");
    // The next draft may be waiting already, in the same run and the same state.
    revisit();
  }

  return (
    <section className="note decision" aria-label="Your decision">
      <p>
        <b>This draft waits for you.</b> You can edit it once it is approved. If you reject it, you can still bring it
        back.
      </p>
      <div className="actions">
        <Button
          className="primary"
          disabled={action.busy}
          onClick={() => action.run(() => answer({ approve: true }).then(reload))}
        >
          Approve the draft
        </Button>
        <Button disabled={action.busy} onClick={() => action.run(() => answer({ reject: true }).then(reload))}>
          Reject
        </Button>
      </div>
      <form
        className="line"
        onSubmit={(event) => {
          event.preventDefault();
          void action.run(askForChange);
        }}
      >
        <input
          aria-label="Say what to change"
          placeholder="What to change"
          dir="auto"
          required
          value={feedback}
          onChange={(event) => setFeedback(event.target.value)}
        />
        <button type="submit" disabled={action.busy}>
          Change it
        </button>
      </form>
      <Problem>{action.error || error}</Problem>
    </section>
  );
}

function Rejected({ view: { id }, reload }: Props): ReactNode {
  const action = useAction();
  return (
    <section className="note decision" aria-label="Your decision">
      <div className="actions">
        <p className="grow">You turned this down. The work so far is kept.</p>
        <Button
          disabled={action.busy}
          onClick={() => action.run(() => api(`/runs/${id}/reopen`, "POST", {}).then(reload))}
        >
          Bring it back
        </Button>
      </div>
      <Problem>{action.error}</Problem>
    </section>
  );
}

/** The decision on a draft that waits, or the way back from a rejection. For any other run it shows nothing. */
export function DraftApproval({ view, reload }: Props): ReactNode {
  if (view.state === "paused") return <WaitingDraft view={view} reload={reload} />;
  return view.state === "rejected" && view.job === "write" ? <Rejected view={view} reload={reload} /> : null;
}
