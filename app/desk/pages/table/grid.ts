import { useCallback, useEffect, useRef, useState } from "react";
import type { RunView } from "../../api.ts";
import type { Grid } from "../../tables/api.ts";
import { api, messageOf } from "../server.ts";

const WAIT_MS = { whileWorking: 500, afterAnError: 2000 };

/** A row that has not changed stays the same object, so that it is not drawn again. */
function merged(last: Grid | undefined, next: Grid): Grid {
  if (!last) return next;
  const columns = JSON.stringify(last.columns) === JSON.stringify(next.columns) ? last.columns : next.columns;
  if (!next.isPartial) return { ...next, columns };
  const changed = new Map(next.rows.map((row) => [row.key, row]));
  const rows = changed.size === 0 ? last.rows : last.rows.map((row) => changed.get(row.key) ?? row);
  return { ...next, columns, rows };
}

/** A new version has no rows for a moment, and the table must not blink meanwhile. */
const isStillOpening = (last: Grid | undefined, next: Grid): last is Grid =>
  last !== undefined && last.run !== next.run && next.state === "running" && next.rows.length === 0;

export interface LoadedGrid {
  grid: Grid | undefined;
  error: string;
  reload(): void;
}

/** All the rows of a table or a form, kept up to date while it works. The last ones stay until a new version's come. */
export function useGrid({ id, state }: Pick<RunView, "id" | "state">): LoadedGrid {
  const [loaded, setLoaded] = useState<Omit<LoadedGrid, "reload">>({ grid: undefined, error: "" });
  const [turn, setTurn] = useState(0);
  const held = useRef<Grid>(undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new state or turn is the order to ask again.
  useEffect(() => {
    let isWanted = true;
    let timer = 0;
    async function load(): Promise<void> {
      try {
        const next = await api<Grid>(`/tables/${id}/grid?since=${held.current?.mark ?? ""}`);
        if (!isWanted) return;
        if (!isStillOpening(held.current, next)) held.current = merged(held.current, next);
        setLoaded({ grid: held.current, error: "" });
        if (next.state === "running") timer = window.setTimeout(load, WAIT_MS.whileWorking);
      } catch (error) {
        if (!isWanted) return;
        setLoaded({ grid: held.current, error: messageOf(error) });
        timer = window.setTimeout(load, WAIT_MS.afterAnError);
      }
    }
    void load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [id, state, turn]);
  return { ...loaded, reload: useCallback(() => setTurn((last) => last + 1), []) };
}
