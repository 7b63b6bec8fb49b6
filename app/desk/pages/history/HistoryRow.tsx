import type { ReactNode } from "react";
import { counted } from "../../../../src/render/words.ts";
import type { HistoryEntry, Marked } from "../../history/api.ts";
import { Button, StateBadge, When } from "../parts.tsx";

const JOBS: Record<string, string> = {
  write: "Text",
  table: "Table",
  fill: "Form",
  check: "Check",
  translate: "Translation",
  code: "Code",
};
const PLACES = { "earlier version": "In an earlier version", "follow-up": "In a follow-up" };

const WithMarks = ({ pieces }: { pieces: Marked }): ReactNode =>
  pieces.map(({ text, isMatch }, at) => (isMatch ? <mark key={at}>{text}</mark> : text));

/** What an entry holds beside its first text, as in "3 versions" and "1 follow-up". */
export function countsIn({ versions, followUps }: HistoryEntry): string[] {
  const counts = versions > 1 ? [counted(versions, "version")] : [];
  return followUps.length > 0 ? [...counts, counted(followUps.length, "follow-up")] : counts;
}

interface Props {
  entry: HistoryEntry;
  isBusy: boolean;
  remove(): void;
}

export function HistoryRow({ entry, isBusy, remove }: Props): ReactNode {
  const { id, job, title, markedTitle, createdAt, state, change, isFollowUp, match } = entry;
  return (
    <li className="history-entry">
      <div>
        <a className="name" dir="auto" href={`#/runs/${id}`}>
          <WithMarks pieces={markedTitle} />
        </a>
        <p className="small">
          {[isFollowUp ? "Follow-up" : (JOBS[job] ?? job), ...countsIn(entry)].join(" · ")} · <When at={createdAt} />
        </p>
        {change && !match && (
          <p className="small">
            Last change: <bdi>{change}</bdi>
          </p>
        )}
        {match && (
          <p className="found">
            {match.where !== "text" && (
              <>
                <a href={`#/runs/${match.id}`}>{PLACES[match.where]}</a>:{" "}
              </>
            )}
            <bdi>
              <WithMarks pieces={match.excerpt} />
            </bdi>
          </p>
        )}
      </div>
      <StateBadge state={state} />
      <Button className="quiet" aria-label={`Delete ${title}`} disabled={isBusy} onClick={remove}>
        Delete
      </Button>
    </li>
  );
}
