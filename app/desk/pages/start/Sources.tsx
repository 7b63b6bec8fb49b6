import { type ReactNode, useState } from "react";
import { Button, Problem, Waiting } from "../parts.tsx";
import { type Action, api } from "../server.ts";
import { CollectionChoice } from "./CollectionChoice.tsx";
import type { ChosenCollection } from "./chosen-collection.ts";
import { droppedIn, FilePicker, type Picked } from "./files.tsx";
import { SourceList } from "./SourceList.tsx";
import { UploadNews } from "./UploadNews.tsx";
import { upload } from "./uploads.ts";

interface Props {
  chosen: ChosenCollection;
  /** While it is busy, no job can start. */
  action: Action;
  mostBytes: number;
}

export function Sources({ chosen, action, mostBytes }: Props): ReactNode {
  const { all = [], current, ensure, adopt, reload } = chosen;
  const [isOver, setOver] = useState(false);
  const hasNoFiles = all.every(({ sources }) => sources.length === 0) && chosen.upload.waiting.length === 0;

  const add = (picked: Picked[] | Promise<Picked[]>): Promise<void> =>
    action.run(async () => {
      const files = await picked;
      if (files.length === 0) throw new Error("There are no files to add in that folder.");
      upload(await ensure(), files, mostBytes);
    });

  return (
    <section
      className={`sheet collection${isOver ? " over" : ""}`}
      aria-label="Sources"
      onDragOver={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={({ dataTransfer }) => {
        setOver(false);
        if (dataTransfer.types.includes("Files")) void add(droppedIn(dataTransfer));
      }}
    >
      <h2 className="eyebrow">Sources</h2>
      <CollectionChoice chosen={chosen} action={action} />
      <Problem>{action.error}</Problem>
      <div className="drop">
        <p>Drop files or a folder here</p>
        {!current?.sources.length && (
          <p className="small">PDF, Word, Excel, slides, mail, transcripts, Markdown and more</p>
        )}
        <div className="actions">
          <FilePicker takes="files" disabled={action.busy} onFiles={add}>
            Add files
          </FilePicker>
          <FilePicker takes="folder" disabled={action.busy} onFiles={add}>
            Add a folder
          </FilePicker>
        </div>
      </div>
      {action.busy && <Waiting>One moment…</Waiting>}
      <UploadNews upload={chosen.upload} />
      {current && <SourceList key={current.id} collection={current} reload={reload} />}
      {hasNoFiles && (
        <Button
          disabled={action.busy}
          onClick={() => action.run(async () => adopt(await api("/examples", "POST", {})))}
        >
          Try it with the example sources
        </Button>
      )}
    </section>
  );
}
