import type { ReactNode } from "react";
import { useKept } from "../storage.ts";

const LONGEST = 4000;

interface Props {
  run: string;
  isBusy: boolean;
  lookAgain(missed: string, onSent: () => void): void;
}

/** Lets a person say what the list of questions lacks. */
export function Missed({ run, isBusy, lookAgain }: Props): ReactNode {
  const [missed, setMissed] = useKept(`missed in ${run}`);
  return (
    <form
      className="missed"
      onSubmit={(event) => {
        event.preventDefault();
        lookAgain(missed, () => setMissed(""));
      }}
    >
      <label>
        Is a question missing, or in the wrong place? Say which.
        <input
          dir="auto"
          maxLength={LONGEST}
          placeholder="For example: the contact details at the top"
          value={missed}
          onChange={(event) => setMissed(event.target.value)}
        />
      </label>
      <button type="submit" disabled={isBusy || !missed.trim()}>
        Look again
      </button>
    </form>
  );
}
