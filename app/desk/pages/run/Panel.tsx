import type { ReactNode } from "react";
import type { DeskSentence, RunView, Version } from "../../api.ts";
import { Button } from "../parts.tsx";
import { EvidenceCard } from "./EvidenceCard.tsx";
import { Findings, findingsIn } from "./Findings.tsx";
import { Overview } from "./Overview.tsx";
import { Versions } from "./Versions.tsx";

const TABS = ["Evidence", "Findings", "Versions"] as const;
export type Tab = (typeof TABS)[number];

interface Props {
  view: RunView;
  sentences: DeskSentence[];
  chosen: string | undefined;
  /** The chosen sentence has been typed over since its check. */
  isChanged: boolean;
  isEdited: boolean;
  versions: Version[];
  tab: Tab;
  show(tab: Tab): void;
  goTo(id: string): void;
  close(): void;
  replace: ((id: string, text: string) => void) | undefined;
}

/** The column beside the text. On a phone it is a sheet that opens from below. */
export function Panel({
  view,
  sentences,
  chosen,
  isChanged,
  isEdited,
  versions,
  tab,
  show,
  goTo,
  close,
  replace,
}: Props): ReactNode {
  const at = sentences.findIndex(({ id }) => id === chosen);
  const counts = { Evidence: 0, Findings: findingsIn(view), Versions: versions.length > 1 ? versions.length : 0 };
  const step = (name: string, sign: string, to: DeskSentence | undefined): ReactNode => (
    <Button className="quiet" aria-label={name} aria-disabled={!to} onClick={() => to && goTo(to.id)}>
      {sign}
    </Button>
  );
  const sentence = sentences[at];
  return (
    <aside className="sheet side" aria-label="Evidence" onKeyDown={({ key }) => key === "Escape" && close()}>
      <div className="tabs">
        {TABS.map((name) => (
          <Button key={name} className="tab" aria-pressed={tab === name} onClick={() => show(name)}>
            {name}
            {counts[name] > 0 && <span className="count">{counts[name]}</span>}
          </Button>
        ))}
        <span className="grow" />
        {step("Previous sentence", "←", sentences[at - 1])}
        {step("Next sentence", "→", sentences[at + 1])}
        <Button className="quiet on-phone" aria-label="Close the evidence" onClick={close}>
          ✕
        </Button>
      </div>
      {tab === "Versions" && <Versions versions={versions} current={view.id} canCompare />}
      {tab === "Findings" && <Findings view={view} goTo={goTo} />}
      {tab === "Evidence" &&
        (sentence ? (
          <EvidenceCard
            key={`${sentence.id} ${sentence.text}`}
            view={view}
            sentence={sentence}
            isChanged={isChanged}
            replace={replace}
          />
        ) : (
          <Overview view={view} sentences={sentences} isEditable={replace !== undefined} isEdited={isEdited} />
        ))}
    </aside>
  );
}
