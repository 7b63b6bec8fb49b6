import { type ReactNode, useState } from "react";
import type { DeskSentence } from "../../api.ts";
import { Badge, Button, Problem, StateBadge } from "../parts.tsx";
import { api, request, useAction } from "../server.ts";
import { findingsIn } from "./Findings.tsx";
import type { Tab } from "./Panel.tsx";
import type { Saver, Saving } from "./saver.ts";

const PHASES = { saved: "Saved", typing: "Editing…", checking: "Checking your edits…", failed: "Not checked" };
const FILES = [
  ["Word", "docx", ""],
  ["Word, without citations", "docx", "&citations=none"],
  ["Markdown", "md", ""],
  ["Evidence page", "html", ""],
] as const;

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
  const action = useAction();
  const [copied, setCopied] = useState("");
  const failed = sentences.filter((each) => each.failed);
  const next =
    sentences.slice(sentences.findIndex(({ id }) => id === chosen) + 1).find((each) => each.failed) ?? failed[0];

  async function download(format: string, query: string): Promise<void> {
    const { id, blocks, task } = await saver.flush();
    const href = URL.createObjectURL(await (await request(`/runs/${id}/file?format=${format}${query}`)).blob());
    const title = (blocks[0]?.kind === "title" && blocks[0].sentences[0]?.text) || task;
    Object.assign(document.createElement("a"), { href, download: `${title.slice(0, 80)}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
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
  const item = (words: string, work: () => Promise<unknown>): ReactNode => (
    <Button key={words} popoverTarget="hand-on" popoverTargetAction="hide" onClick={() => action.run(work)}>
      {words}
    </Button>
  );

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
      {head.blocks.length > 0 && <Button popoverTarget="hand-on">Hand on…</Button>}
      <div id="hand-on" popover="auto" className="menu">
        {FILES.map(([words, format, query]) => item(words, () => download(format, query)))}
        {item("Copy clean text", copy)}
        {item("Print", () => saver.flush().then(() => setTimeout(print)))}
      </div>
      <Problem>{action.error}</Problem>
    </div>
  );
}
