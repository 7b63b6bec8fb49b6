import type { RunView } from "../../api.ts";
import type { Grid } from "../../tables/api.ts";
import { useLoaded } from "../server.ts";

/** All the rows of a table or a form, kept up to date while it works. The last ones stay until a new version's come. */
export function useGrid(view: Pick<RunView, "id" | "state">): { grid: Grid | undefined; error: string } {
  const { data: grid, error } = useLoaded<Grid>(`/tables/${view.id}/grid`);
  return { grid, error };
}
