import type { ReactNode } from "react";
import type { DeskSentence } from "../../api.ts";
import { Button, Rewording } from "../parts.tsx";

interface Props {
  sentence: DeskSentence;
  /** Null where no wording passes. */
  wording: string | null;
  /** In a list, each shows its sentence, and its buttons say which one they are for. */
  isListed?: boolean;
  /** Where it stands, if its words don't tell. */
  children?: ReactNode;
  /** Without it the fix can only be read. */
  accept: ((text: string) => void) | undefined;
  dismiss(): void;
}

/** A fix as the words that it changes, to accept or dismiss. */
export function Suggestion({
  sentence: { text },
  wording,
  isListed = false,
  children,
  accept,
  dismiss,
}: Props): ReactNode {
  const label = (action: string): string | undefined => (isListed ? `${action}: ${text}` : undefined);
  const action = wording === null ? "Remove it" : "Accept";
  return (
    <>
      <div className="wording">
        {children}
        {(wording !== null || isListed) && (
          <p dir="auto">
            <Rewording before={text} after={wording ?? text} />
          </p>
        )}
        {wording === null && (
          <p className="small">No wording was found that the sources bear. Reword it yourself, or remove it.</p>
        )}
      </div>
      <div className="actions">
        {accept && (
          <Button
            className={isListed ? "" : "primary"}
            aria-label={label(action)}
            onClick={() => accept(wording ?? "")}
          >
            {action}
          </Button>
        )}
        <Button className={isListed ? "quiet" : ""} aria-label={label("Dismiss")} onClick={dismiss}>
          Dismiss
        </Button>
      </div>
    </>
  );
}
