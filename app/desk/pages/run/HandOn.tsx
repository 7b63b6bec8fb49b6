import { type ReactNode, useRef, useState } from "react";
import type { Download } from "../../api.ts";
import { Button, Problem, Waiting } from "../parts.tsx";
import { api, request, useAction, useLoaded } from "../server.ts";

interface Props {
  /** Where the server lists the files of the version that is shown. */
  downloads: string;
  /** Waits for what has been typed, and gives the same address for the version that holds it. */
  latest?(): Promise<string>;
  /** Other ways of handing on, by their labels. */
  more?: Record<string, () => Promise<unknown>>;
}

export async function save({ path, name }: Pick<Download, "path" | "name">): Promise<void> {
  const href = URL.createObjectURL(await (await request(path)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The menu of files that a result can be saved as. It stays open until a file is made, and shows what went wrong. */
export function HandOn({ downloads, latest, more = {} }: Props): ReactNode {
  // The list is asked for only while the menu is open, and not after each edit.
  const [isOpen, setOpen] = useState(false);
  const { data: files, error } = useLoaded<Download[]>(isOpen ? downloads : undefined);
  const [status, setStatus] = useState("");
  /** The label of the file that was asked for, where the newest typing couldn't be checked. */
  const [refused, setRefused] = useState<string>();
  const [top, setTop] = useState(0);
  const menu = useRef<HTMLDivElement>(null);
  const action = useAction();

  async function saveFrom(address: string, label: string): Promise<void> {
    setStatus("Making the file…");
    const file = (await api<Download[]>(address)).find((each) => each.label === label);
    if (!file) throw new Error(`Since your last edit, this can't be saved as ${label}.`);
    await save(file);
  }

  async function saveNewest(label: string): Promise<void> {
    setStatus("Checking your edits first…");
    const address = await latest?.().catch(() => {
      setRefused(label);
      throw new Error("Your newest edits couldn't be checked, so no file can have them yet.");
    });
    await saveFrom(address ?? downloads, label);
  }

  async function start(work: () => Promise<unknown>): Promise<void> {
    if (action.busy) return;
    setRefused(undefined);
    setStatus("One moment…");
    await action.run(async () => {
      try {
        await work();
        menu.current?.togglePopover(false);
      } catch (problem) {
        menu.current?.togglePopover(true);
        throw problem;
      }
    });
  }

  const item = (words: string, work: () => Promise<unknown>): ReactNode => (
    <Button key={words} aria-disabled={action.busy} onClick={() => start(work)}>
      {words}
    </Button>
  );

  return (
    <>
      <Button
        popoverTarget="hand-on"
        onClick={({ currentTarget }) => setTop(currentTarget.getBoundingClientRect().bottom + 6)}
      >
        Hand on…
      </Button>
      <div
        id="hand-on"
        ref={menu}
        popover="auto"
        className="menu hand-on"
        style={{ top, maxHeight: `calc(100dvh - ${top}px - 0.5rem)` }}
        onToggle={({ newState }) => setOpen(newState === "open")}
      >
        {files?.map(({ label }) => item(label, () => saveNewest(label)))}
        {(files || error) && Object.entries(more).map(([words, work]) => item(words, work))}
        <div className="outcome">
          {!files && !error && <Waiting>One moment…</Waiting>}
          {action.busy && <Waiting>{status}</Waiting>}
          <Problem>{action.error || error}</Problem>
          {refused && item("Download the last checked version", () => saveFrom(downloads, refused))}
        </div>
      </div>
    </>
  );
}
