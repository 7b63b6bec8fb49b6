import { type ReactNode, useRef, useState } from "react";
import type { DeskSentence, RunView } from "../../api.ts";
import { Button, Problem } from "../parts.tsx";
import { useAction } from "../server.ts";
import { CellPlace } from "./CellPlace.tsx";
import { failingInWords } from "./counts.ts";
import { useFixes } from "./found-fixes.ts";
import { Suggestion } from "./Suggestion.tsx";

interface Props {
  view: RunView;
  sentences: DeskSentence[];
  replace(id: string, text: string): void;
}

/** Finds a fix for each failed sentence at once, and lists them to be accepted one by one or together. */
export function FixAll({ view, sentences, replace }: Props): ReactNode {
  const failed = sentences.filter((each) => each.failed);
  const fixes = useFixes(view, failed.length > 0);
  const action = useAction();
  const place = useRef<HTMLElement>(null);
  const [isOpen, setOpen] = useState(false);
  // Once shown it stays, so that the text doesn't jump up and down while a person types.
  const [hasFailed, setHasFailed] = useState(false);
  if (failed.length > 0 && !hasFailed) setHasFailed(true);
  if (!hasFailed) return null;

  const listed = failed.filter((each) => fixes.wordingFor(each) !== undefined);
  const unsought = failed.filter((each) => !listed.includes(each));
  const mendable = listed.filter((each) => fixes.wordingFor(each) !== null);
  const showsList = isOpen && listed.length > 0;

  /** The button that was pressed is about to go, so the next fix's takes over. */
  function focusAfter(sentence: DeskSentence | undefined): void {
    const next = sentence && place.current?.querySelectorAll("li")[listed.indexOf(sentence) + 1];
    (next?.querySelector("button") ?? place.current)?.focus();
  }
  function accept(chosen: readonly DeskSentence[]): void {
    // From the end, so that each is still found as it was checked.
    for (const sentence of chosen.toReversed()) replace(sentence.id, fixes.wordingFor(sentence) ?? "");
    focusAfter(chosen.at(-1));
  }
  function find(): void {
    setOpen(true);
    place.current?.focus();
    void action.run(() => fixes.find(unsought));
  }
  function dismiss(sentence: DeskSentence): void {
    focusAfter(sentence);
    fixes.dismiss(sentence);
  }

  return (
    <section ref={place} tabIndex={-1} className="note fix-all" aria-label="Fixes" lang="en">
      <div className="actions">
        <p className={fixes.isSearching ? "grow waiting" : "grow"} aria-live="polite">
          {fixes.isSearching ? "Looking for wordings that pass…" : failingInWords(failed.length)}
        </p>
        {listed.length > 0 && (
          <Button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? "Hide the fixes" : `Show the fixes (${listed.length})`}
          </Button>
        )}
        {unsought.length > 0 && !fixes.isSearching && (
          <Button onClick={find}>{listed.length > 0 ? "Find the other fixes" : "Find fixes"}</Button>
        )}
        {showsList && mendable.length > 1 && (
          <Button className="primary" onClick={() => accept(mendable)}>
            Accept all {mendable.length}
          </Button>
        )}
      </div>
      <Problem>{action.error}</Problem>
      {showsList && (
        <ul className="rows">
          {listed.map((sentence) => (
            <li key={sentence.id}>
              <Suggestion
                isListed
                sentence={sentence}
                wording={fixes.wordingFor(sentence) ?? null}
                accept={() => accept([sentence])}
                dismiss={() => dismiss(sentence)}
              >
                <CellPlace view={view} id={sentence.id} />
              </Suggestion>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
