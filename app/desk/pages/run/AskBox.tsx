import type { ReactNode } from "react";
import { Problem } from "../parts.tsx";
import { useAction } from "../server.ts";
import { useKept } from "../storage.ts";

export function AskBox({
  root,
  hasSelection,
  ask,
}: {
  root: string;
  hasSelection: boolean;
  ask(instruction: string): Promise<void>;
}): ReactNode {
  const [instruction, setInstruction] = useKept(`change to ${root}`);
  const action = useAction();
  return (
    <form
      className="ask"
      lang="en"
      onSubmit={(event) => {
        event.preventDefault();
        void action.run(() => ask(instruction).then(() => setInstruction("")));
      }}
    >
      <Problem>{action.error}</Problem>
      <div className="line">
        <input
          required
          dir="auto"
          aria-label="Ask for a change"
          placeholder={hasSelection ? "What should change in the selection?" : "Ask for a change, as in “Shorter”"}
          value={instruction}
          onChange={(event) => setInstruction(event.target.value)}
        />
        <button type="submit" className="primary" disabled={action.busy}>
          {hasSelection ? "Change the selection" : "Change the text"}
        </button>
      </div>
    </form>
  );
}
