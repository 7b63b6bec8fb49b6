import type { ReactNode } from "react";
import type { Download } from "../../api.ts";
import { Button, Problem } from "../parts.tsx";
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

/** The menu of files that a result can be saved as. */
export function HandOn({ downloads, latest, more = {} }: Props): ReactNode {
  const { data: files = [] } = useLoaded<Download[]>(downloads);
  const action = useAction();

  async function download(file: Download): Promise<void> {
    const newest = latest ? await api<Download[]>(await latest()) : files;
    await save(newest.find(({ label }) => label === file.label) ?? file);
  }
  const item = (words: string, work: () => Promise<unknown>): ReactNode => (
    <Button key={words} popoverTarget="hand-on" popoverTargetAction="hide" onClick={() => action.run(work)}>
      {words}
    </Button>
  );

  return (
    <>
      <Button popoverTarget="hand-on">Hand on…</Button>
      <div id="hand-on" popover="auto" className="menu">
        {files.map((file) => item(file.label, () => download(file)))}
        {Object.entries(more).map(([words, work]) => item(words, work))}
      </div>
      <Problem>{action.error}</Problem>
    </>
  );
}
