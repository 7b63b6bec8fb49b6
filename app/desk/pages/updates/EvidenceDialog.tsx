import type { ReactNode } from "react";
import type { DeskSentence, RunView } from "../../api.ts";
import { Button } from "../parts.tsx";
import { EvidenceCard } from "../run/EvidenceCard.tsx";

interface Props {
  view: RunView;
  sentences: DeskSentence[];
  chosen: string;
  choose(sentence: string | undefined): void;
}

function showModal(dialog: HTMLDialogElement | null): void {
  if (dialog && !dialog.open) dialog.showModal();
}

/** The evidence for an answer's sentences. The column beside the text belongs to the page's own text. */
export function EvidenceDialog({ view, sentences, chosen, choose }: Props): ReactNode {
  const at = sentences.findIndex(({ id }) => id === chosen);
  const sentence = sentences[at];
  if (!sentence) return null;
  const step = (name: string, sign: string, to: DeskSentence | undefined): ReactNode => (
    <Button className="quiet" aria-label={name} aria-disabled={!to} onClick={() => to && choose(to.id)}>
      {sign}
    </Button>
  );
  return (
    <dialog
      ref={showModal}
      className="answer-evidence"
      aria-label="Evidence for the answer"
      onClose={() => choose(undefined)}
    >
      <form method="dialog" className="line">
        <h2 className="grow">
          Evidence{" "}
          <span className="small">
            {at + 1} of {sentences.length}
          </span>
        </h2>
        {step("Previous sentence", "←", sentences[at - 1])}
        {step("Next sentence", "→", sentences[at + 1])}
        <button type="submit">Close</button>
      </form>
      <blockquote dir="auto">{sentence.text}</blockquote>
      <EvidenceCard key={sentence.id} view={view} sentence={sentence} isChanged={false} replace={undefined} />
    </dialog>
  );
}
