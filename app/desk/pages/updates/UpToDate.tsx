import { type ReactNode, useEffect, useState } from "react";
import type { FileChanges } from "../../../../src/sources/file-changes.ts";
import { countChanges } from "../../../../src/sources/file-changes.ts";
import type { Freshness } from "../../updates/api.ts";
import { Button } from "../parts.tsx";
import { useLoaded } from "../server.ts";
import { UpdateForm } from "./UpdateForm.tsx";

interface Props {
  run: string;
  /** Waits for what has been typed, and gives the version that holds it. */
  flush?(): Promise<{ id: string }>;
}

const hasChanged = (changes: FileChanges): boolean => countChanges(changes) > 0;

function newsOf(freshness: Exclude<Freshness, { from: "nowhere" }>): { words: string; isStale: boolean } {
  if (freshness.from === "paths")
    return hasChanged(freshness.changes)
      ? { words: "The files have changed since this was made.", isStale: true }
      : { words: "Its files are unchanged.", isStale: false };
  const own = freshness.collections.find(({ id }) => id === freshness.own);
  if (own && hasChanged(own)) return { words: `“${own.name}” has changed since this was made.`, isStale: true };
  if (own) return { words: `“${own.name}” is unchanged.`, isStale: false };
  if (freshness.collections.some((each) => each.mayBeOwn && hasChanged(each)))
    return { words: "A collection may have newer files for this.", isStale: true };
  return { words: "", isStale: false };
}

/** Says whether the sources of a text, a table or a form have changed, and makes it again from today's. */
export function UpToDate({ run, flush }: Props): ReactNode {
  // Typing makes one version after another, and changes no source.
  const [first] = useState(run);
  const { data: freshness, reload } = useLoaded<Freshness>(`/runs/${flush ? first : run}/freshness`);
  const [wish, setWish] = useState<boolean>();
  useEffect(() => {
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, [reload]);
  // The line keeps its place from the start, so that the text under it doesn't jump.
  if (!freshness || freshness.from === "nowhere") return <div className="up-to-date" />;

  const { words, isStale } = newsOf(freshness);
  const isOpen = wish ?? isStale;
  return (
    <section className={isOpen ? "up-to-date note" : "up-to-date"} aria-label="Bring up to date" lang="en">
      <div className="line">
        <p className={isStale ? "grow stale" : "grow small"} dir="auto">
          {words}
        </p>
        <Button className="quiet" aria-expanded={isOpen} onClick={() => setWish(!isOpen)}>
          {isOpen ? "Not now" : "Bring up to date…"}
        </Button>
      </div>
      {isOpen && (
        <UpdateForm freshness={freshness} latest={async () => (flush ? (await flush()).id : run)} reload={reload} />
      )}
    </section>
  );
}
