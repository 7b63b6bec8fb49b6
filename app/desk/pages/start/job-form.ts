import type { Collection, Setup } from "../../api.ts";

/** What the first page gives the form of each job. */
export interface JobFormProps {
  setup: Setup;
  /** Undefined until it has sources, and while files are still being added. */
  collection: Collection | undefined;
}
