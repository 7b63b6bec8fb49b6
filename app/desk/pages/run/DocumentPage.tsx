import type { Node } from "@tiptap/pm/model";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { DeskSentence, RunView, Version } from "../../api.ts";
import { FixAll } from "../check/FixAll.tsx";
import { typedIn } from "../editor/convert.ts";
import { Editor } from "../editor/Editor.tsx";
import type { EditorHandle } from "../editor/handle.ts";
import { begin, useLoaded } from "../server.ts";
import { openPdf } from "../source/pdf.ts";
import { hasEnded } from "../table/version-state.ts";
import { Conversation } from "../updates/Conversation.tsx";
import { EarlierTurns } from "../updates/EarlierTurns.tsx";
import { Moved } from "../updates/Moved.tsx";
import { UpToDate } from "../updates/UpToDate.tsx";
import { AskBox } from "./AskBox.tsx";
import { Closing } from "./Closing.tsx";
import { Notices } from "./Notices.tsx";
import { Panel, type Tab } from "./Panel.tsx";
import { Toolbar } from "./Toolbar.tsx";
import { useEditing } from "./useEditing.ts";

const everyFewSeconds = (): number => 4000;

/** A finished text, with its evidence beside it. */
export function DocumentPage({ first, reload }: { first: RunView; reload(): void }): ReactNode {
  const editor = useRef<EditorHandle>(null);
  const { doc, saving, saver, strays } = useEditing(first, editor);
  const [chosen, setChosen] = useState<string>();
  const [panel, setPanel] = useState<{ tab: Tab; isOpen: boolean }>({ tab: "Evidence", isOpen: false });
  const [hasSelection, setHasSelection] = useState(false);
  const [isChanged, setChanged] = useState(false);
  const { head } = saving;
  const { data: versions = [] } = useLoaded<Version[]>(`/runs/${head.id}/versions`, everyFewSeconds);
  const checked = useMemo(
    () => [
      ...new Map(
        head.blocks
          .flatMap((block) => block.sentences)
          .filter(({ text }) => text)
          .map((each) => [each.id, each]),
      ).values(),
    ],
    [head],
  );
  /** Failed sentences that have been typed over, and so fail no longer until their check says so. */
  const [retyped, setRetyped] = useState<DeskSentence[]>([]);
  const sentences = checked.map((each) => (retyped.includes(each) ? { ...each, failed: false } : each));
  const isEditable = ["write", "check"].includes(head.job) && head.state !== "paused" && doc.childCount > 0;
  const isWritten = isEditable && head.job === "write";
  const hasLaterVersion =
    head === first && saving.phase === "saved" && versions.some((each) => each.parent === first.id && hasEnded(each));

  useEffect(() => {
    // The first cited PDF is made ready while its text is read. A fault shows when a page is asked for.
    const cited = first.blocks
      .flatMap(({ sentences }) => sentences.flatMap(({ evidence }) => evidence))
      .find(({ span }) => span?.page);
    const key = first.sources.find(({ source }) => source === cited?.source && /\.pdf$/i.test(source))?.key;
    if (key) openPdf(key).catch(() => {});
  }, [first]);

  function noteChange(): void {
    const isGone = (id: string): boolean => editor.current?.holds(id) === false;
    setChanged(chosen !== undefined && isGone(chosen));
    const gone = checked.filter(({ id, failed }) => failed && isGone(id));
    if (gone.length > 0 || retyped.length > 0) setRetyped(gone);
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new version may have checked the changed sentence.
  useEffect(noteChange, [chosen, head]);

  function typed(next: Node): void {
    saver.typed(typedIn(next));
    noteChange();
  }
  function choose(id: string | undefined, opens: boolean): void {
    setChosen(id);
    if (id && opens) setPanel({ tab: "Evidence", isOpen: true });
  }
  function goTo(id: string): void {
    choose(id, true);
    requestAnimationFrame(() => editor.current?.reveal(id));
  }
  async function ask(instruction: string): Promise<void> {
    const { id } = await saver.flush();
    // The flushed version must be drawn before its sentences can be found in the selection.
    await new Promise(requestAnimationFrame);
    await begin(`/runs/${id}/revise`, "POST", { instruction, only: editor.current?.selected() }, "changes");
  }

  return (
    <>
      <Toolbar
        saving={saving}
        saver={saver}
        sentences={sentences}
        chosen={chosen}
        goTo={goTo}
        isEditable={isEditable}
        show={(tab) => setPanel({ tab, isOpen: true })}
      />
      <div className={panel.isOpen ? "desk open" : "desk"}>
        <article lang={head.language}>
          <Notices
            first={first}
            saving={saving}
            saver={saver}
            versions={versions}
            isEditable={isEditable}
            strays={strays}
            reload={reload}
            adopt={(unsent) => editor.current?.adopt(unsent)}
          />
          {head.job === "write" && <EarlierTurns run={first.id} />}
          {isWritten && !hasLaterVersion && <UpToDate run={head.id} flush={saver.flush} />}
          <Moved view={head} />
          {isEditable && !hasLaterVersion && (
            <FixAll view={head} sentences={sentences} replace={(id, text) => editor.current?.replace(id, text)} />
          )}
          {/* The field for a change sticks to the window only beside the text that it changes. */}
          <div>
            {head.blocks[0]?.kind !== "title" && (
              <p className="task" dir="auto">
                {head.task}
              </p>
            )}
            {doc.childCount === 0 ? (
              <p className="empty">{head.result?.summary}</p>
            ) : (
              <Editor
                ref={editor}
                doc={doc}
                blocks={head.blocks}
                chosen={chosen}
                isWordsOnly={head.job === "check"}
                onChange={isEditable ? typed : undefined}
                onSelect={setHasSelection}
                onChoose={(id, byPointer) => (byPointer && id ? goTo(id) : choose(id, false))}
              />
            )}
            <Closing view={head} />
            {isWritten && <AskBox root={head.root} hasSelection={hasSelection} ask={ask} />}
          </div>
          {isWritten && <Conversation run={head.id} flush={saver.flush} />}
        </article>
        <Panel
          view={head}
          sentences={sentences}
          chosen={chosen}
          isChanged={isChanged}
          isEdited={saving.phase !== "saved"}
          goTo={goTo}
          versions={versions}
          tab={panel.tab}
          show={(tab) => setPanel({ tab, isOpen: true })}
          close={() => setPanel({ ...panel, isOpen: false })}
          replace={isEditable ? (id, text) => editor.current?.replace(id, text) : undefined}
        />
      </div>
    </>
  );
}
