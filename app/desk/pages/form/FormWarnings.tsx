import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";

/** What a person must know before they send the form: fields that are left to them, and sources that weren't read. */
export function FormWarnings({ view }: { view: RunView }): ReactNode {
  return view.result?.warnings.map(({ message }) => (
    <p key={message} className="note" dir="auto">
      {message}
    </p>
  ));
}
