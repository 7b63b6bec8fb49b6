import type { ReactNode } from "react";
import { counted, figure } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import { Button, Problem } from "../parts.tsx";
import { useLoaded } from "../server.ts";

/** What the reading that waits will cost, where it takes many calls. */
export function ExpectedCost({ run }: { run: string }): ReactNode {
  const { data: tokens, error } = useLoaded<number>(`/runs/${run}/expected-tokens`);
  if (!tokens) return <Problem>{error}</Problem>;
  return (
    <p className="note">
      Reading the sources will take about <b>{figure(tokens)} tokens</b>. A token is about three quarters of a word, and
      providers charge by the token.
    </p>
  );
}

interface Props {
  view: RunView;
  isBusy: boolean;
  answer(body: object): void;
}

export const CostApproval = ({ view, isBusy, answer }: Props): ReactNode => (
  <section className="decision" aria-label="Estimate">
    <h2>This is a large job</h2>
    <p>It has to read {counted(view.sources.length, "source")} in full, and has not begun to.</p>
    <ExpectedCost run={view.id} />
    <div className="actions">
      <Button className="primary" disabled={isBusy} onClick={() => answer({ approve: true })}>
        Go on
      </Button>
      <Button disabled={isBusy} onClick={() => answer({ reject: true })}>
        Don't go on
      </Button>
    </div>
  </section>
);
