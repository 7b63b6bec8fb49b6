import type { Node } from "@tiptap/pm/model";
import { type ReactNode, useState } from "react";
import type { RunView, Version } from "../../api.ts";
import { lineOf } from "../../history/line.ts";
import { docFromTyped } from "../editor/convert.ts";
import { Button, Problem } from "../parts.tsx";
import { useAction } from "../server.ts";
import { goBackTo } from "./Changes.tsx";
import { DraftApproval } from "./DraftApproval.tsx";
import type { Saver, Saving } from "./saver.ts";
import { dropUnsent, type Unsent } from "./unsent.ts";

interface Props {
  first: RunView;
  saving: Saving;
  saver: Saver;
  versions: Version[];
  isEditable: boolean;
  strays: Unsent[];
  adopt(doc: Node): void;
  reload(): void;
}

/** The newest finished version that this one doesn't descend from, if it was made after this page's first. */
function rivalOf(versions: readonly Version[], first: string, head: string): Version | undefined {
  const line = new Set(lineOf(versions, head));
  return versions
    .slice(versions.findIndex(({ id }) => id === first))
    .findLast(({ id, state }) => !line.has(id) && state !== "running" && state !== "stopped");
}

/** What a person must know before they type on. */
export function Notices({
  first,
  saving: { head, phase, error },
  saver,
  versions,
  isEditable,
  strays,
  adopt,
  reload,
}: Props): ReactNode {
  const [unsent, setUnsent] = useState(isEditable ? strays : []);
  const action = useAction();
  const rival = phase === "saved" ? rivalOf(versions, first.id, head.id) : undefined;

  function settle(typing: Unsent, keeps: boolean): void {
    if (keeps) adopt(docFromTyped(typing.typed));
    dropUnsent(typing.key);
    setUnsent((all) => all.filter((each) => each !== typing));
  }

  return (
    <div className="notices" lang="en">
      {phase === "failed" && (
        <Problem>
          Your edits are kept in this browser, but were not checked. {error}{" "}
          <Button onClick={() => saver.flush().catch(() => {})}>Try again</Button>
        </Problem>
      )}
      {unsent.map((typing) => (
        <p key={typing.key} className="note">
          This browser has edits to this text that never reached the desk.{" "}
          <Button onClick={() => action.run(() => saver.flush().then(() => settle(typing, true)))}>Restore them</Button>{" "}
          <Button className="quiet" onClick={() => settle(typing, false)}>
            Discard
          </Button>
        </p>
      ))}
      {rival && (
        <p className="note">
          {head === first
            ? "There is a newer version of this text."
            : "This text was also changed elsewhere. Both versions are kept."}{" "}
          <a href={`#/runs/${rival.id}`}>{head === first ? "Open the newest" : "Open the other"}</a>{" "}
          {isEditable && head === first && (
            <Button disabled={action.busy} onClick={() => action.run(() => goBackTo(head))}>
              Go back to this one
            </Button>
          )}
        </p>
      )}
      <DraftApproval view={head} reload={reload} />
      <Problem>{action.error}</Problem>
    </div>
  );
}
