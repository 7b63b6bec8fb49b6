import { type ReactNode, useRef } from "react";
import type { DeskSentence, RunView } from "../../api.ts";
import { useFixes } from "../check/found-fixes.ts";
import { Suggestion } from "../check/Suggestion.tsx";
import { Button, Problem, Waiting } from "../parts.tsx";
import { useAction } from "../server.ts";

interface Props {
  view: RunView;
  sentence: DeskSentence;
  /** Undefined where the text can't be edited. */
  replace: ((id: string, text: string) => void) | undefined;
}

/** It asks only when told to: a sentence that is half typed fails too, and a fix costs calls. */
export function Fix({ view, sentence, replace }: Props): ReactNode {
  const fixes = useFixes(view, true);
  const action = useAction();
  const place = useRef<HTMLElement>(null);
  const wording = fixes.wordingFor(sentence);
  const isWaiting = wording === undefined && fixes.isSearching;

  // Each button here goes away when it is pressed, and the keyboard's place must not go with it.
  function suggest(): void {
    place.current?.focus();
    void action.run(() => fixes.find([sentence]));
  }
  function dismiss(): void {
    place.current?.focus();
    fixes.dismiss(sentence);
  }

  return (
    <section ref={place} tabIndex={-1} className={wording === undefined ? "" : "fix"} aria-label="Suggested fix">
      {isWaiting && <Waiting>Looking for a wording that passes…</Waiting>}
      {wording === undefined && !isWaiting && <Button onClick={suggest}>Suggest a fix</Button>}
      {wording !== undefined && (
        <Suggestion
          sentence={sentence}
          wording={wording}
          accept={replace && ((text) => replace(sentence.id, text))}
          dismiss={dismiss}
        />
      )}
      <Problem>{action.error}</Problem>
    </section>
  );
}
