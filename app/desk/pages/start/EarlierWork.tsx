import type { ReactNode } from "react";
import type { Entry } from "../../api.ts";
import { Problem, Waiting, When } from "../parts.tsx";
import { useLoaded } from "../server.ts";
import { NoSourcesYet } from "./NoSourcesYet.tsx";

const MOST_SHOWN = 8;
const KINDS = new Map(Object.entries({ write: "Text", table: "Table", fill: "Form" }));

const canBeUpdated = ({ job, state }: Entry): boolean => KINDS.has(job) && ["approved", "needs_review"].includes(state);

/** The newest finished work. Its own page offers the update, since that knows what has changed. */
export function EarlierWork({ isAdding }: { isAdding: boolean }): ReactNode {
  const { data, error } = useLoaded<Entry[]>("/runs");
  if (!data) return error ? <Problem>{error}</Problem> : <Waiting>Looking…</Waiting>;
  const entries = data.filter(canBeUpdated);
  if (entries.length === 0)
    return <p className="empty">Nothing yet. Your finished texts, tables and forms will be here.</p>;
  return (
    <>
      <p>
        First add the new files to the collection that the work was made from. A file replaces the one with the same
        name. Then open the work, and choose “Bring up to date”.
      </p>
      {isAdding && <NoSourcesYet />}
      <ul className="rows" inert={isAdding}>
        {entries.slice(0, MOST_SHOWN).map(({ id, job, title, createdAt }) => (
          <li key={id}>
            <div>
              <a className="name clipped" dir="auto" href={`#/runs/${id}`}>
                {title}
              </a>
              <p className="small">
                {KINDS.get(job)} · <When at={createdAt} />
              </p>
            </div>
          </li>
        ))}
      </ul>
      {entries.length > MOST_SHOWN && <a href="#/history">Find older work</a>}
    </>
  );
}
