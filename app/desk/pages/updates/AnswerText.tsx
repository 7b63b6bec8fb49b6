import { type ReactNode, useMemo, useState } from "react";
import { counted } from "../../../../src/render/words.ts";
import type { RunView } from "../../api.ts";
import { docOf } from "../editor/convert.ts";
import { Editor } from "../editor/Editor.tsx";
import { Button, StateBadge } from "../parts.tsx";
import { findingsIn } from "../run/Findings.tsx";
import { EvidenceDialog } from "./EvidenceDialog.tsx";

/** A finished answer to read, with its verdicts and citations. It is edited and handed on from its own page. */
export function AnswerText({ view }: { view: RunView }): ReactNode {
  const { id, blocks, references, legend, state, language } = view;
  const doc = useMemo(() => docOf(blocks), [blocks]);
  const [chosen, choose] = useState<string>();
  const written = blocks.flatMap((block) => (block.fixed ? [] : block.sentences)).filter(({ text }) => text);
  const sentences = [...new Map(written.map((each) => [each.id, each])).values()];
  const opening = sentences.find(({ evidence }) => evidence.length > 0) ?? sentences[0];
  const findings = findingsIn(view);
  return (
    <>
      {blocks.length === 0 ? (
        <p className="absent">{view.result?.summary}</p>
      ) : (
        <div lang={language}>
          <Editor doc={doc} blocks={blocks} showsAll onChoose={(id, byPointer) => byPointer && choose(id)} />
        </div>
      )}
      {legend.map((words) => (
        <p key={words} className="small">
          {words}
        </p>
      ))}
      {references.length > 0 && (
        <ol className="small references" aria-label="Sources of the answer">
          {references.map((reference, at) => (
            <li key={at} dir="auto">
              {reference}
            </li>
          ))}
        </ol>
      )}
      <div className="actions">
        <StateBadge state={state} />
        {opening && <Button onClick={() => choose(opening.id)}>Show the evidence</Button>}
        <a href={`#/runs/${id}`}>{opening ? "Open to edit or hand on" : "Open"}</a>
        {findings > 0 && <span className="small caution">It has {counted(findings, "finding")} to read there.</span>}
      </div>
      {chosen && <EvidenceDialog view={view} sentences={sentences} chosen={chosen} choose={choose} />}
    </>
  );
}
