import { type ReactNode, useState } from "react";
import type { DeskSentence } from "../../api.ts";
import { Badge, Button, StateBadge } from "../parts.tsx";
import { api } from "../server.ts";
import { findingsIn } from "./Findings.tsx";
import { HandOn } from "./HandOn.tsx";
import type { Tab } from "./Panel.tsx";
import type { Saver, Saving } from "./saver.ts";

const PHASES = { saved: "Saved", typing: "Editing…", checking: "Checking your edits…", failed: "Not checked" };

interface Props {
  saving: Saving;
  saver: Saver;
  sentences: DeskSentence[];
  chosen: string | undefined;
  isEditable: boolean;
  goTo(id: string): void;
  show(tab: Tab): void;
}

export function Toolbar({
  saving: { head, phase },
  saver,
  sentences,
  chosen,
  isEditable,
  goTo,
  show,
}: Props): ReactNode {
  const [copied, setCopied] = useState("");
  const failed = sentences.filter((each) => each.failed);
  const next =
    sentences.slice(sentences.findIndex(({ id }) => id === chosen) + 1).find((each) => each.failed) ?? failed[0];

  async function copy(): Promise<void> {
    // Safari wants the clipboard's promise within the click.
    const clean = saver.flush().then(({ id }) => api<{ text: string; html: string }>(`/runs/${id}/clean`));
    const as = (type: string, form: "text" | "html"): Record<string, Promise<Blob>> => ({
      [type]: clean.then((each) => new Blob([each[form]], { type })),
    });
    await Promise.all([
      clean,
      navigator.clipboard.write([new ClipboardItem({ ...as("text/plain", "text"), ...as("text/html", "html") })]),
    ]);
    setCopied((await saver.flush()).id);
  }
  /** What couldn't be checked is marked so on the page, and prints that way. */
  async function printPage(): Promise<void> {
    await saver.flush().catch(() => {});
    setTimeout(print);
  }

  return (
    <div className="bar">
      {phase === "saved" ? <StateBadge state={head.state} /> : <Badge tone="unchecked" sign="?" name="Edited" />}
      <p className="small grow" role="status">
        {phase === "saved" && copied === head.id ? "Copied, without citations" : isEditable && PHASES[phase]}
      </p>
      {next && (
        <Button className="caution" onClick={() => goTo(next.id)}>
          Next failed ({failed.length})
        </Button>
      )}
      <Button className="on-phone" onClick={() => show("Findings")}>
        Findings ({findingsIn(head)})
      </Button>
      {head.blocks.length > 0 && (
        <HandOn
          downloads={`/runs/${head.id}/downloads`}
          latest={async () => `/runs/${(await saver.flush()).id}/downloads`}
          more={{ "Copy clean text": copy, Print: printPage }}
        />
      )}
    </div>
  );
}
