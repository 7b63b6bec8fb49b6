import { z } from "zod";
import { TextChange } from "../../../src/result.ts";
import { Column } from "../../../src/table-result.ts";
import { listed } from "../../../src/text/lines.ts";
import type { Version } from "../api.ts";
import type { Desk } from "../desk.ts";

/** What tells how a version came about. */
const Made = z.object({
  request: z
    .object({ input: z.object({ correction: z.object({ text: z.string().nullable() }).optional() }) })
    .nullable(),
  outcome: z.object({ result: z.object({ columns: z.array(Column), changes: z.array(TextChange).default([]) }) }),
});

interface Facts {
  columns: string[];
  /** What it did, unless it added columns. */
  change: string;
}

function changeInWords({ request, outcome }: z.infer<typeof Made>): string {
  const { changes } = outcome.result;
  const correction = request?.input.correction;
  const place = changes[0]?.place ?? "a cell";
  if (correction) return correction.text === null ? `Took back the correction of ${place}` : `Corrected ${place}`;
  const onlyAdds = changes.length > 0 && changes.every(({ before }) => before === null);
  return onlyAdds ? "Added documents" : "Brought up to date";
}

/** Gives the function that lists the versions of a table or a form, each with what it changed. */
export function versionLister({ services, history }: Desk): (id: string) => Promise<Version[]> {
  /** A finished run never changes, and its outcome is long to load. */
  const known = new Map<string, Facts>();

  async function factsOf({ id, createdAt }: Version): Promise<Facts | undefined> {
    const made = known.has(id + createdAt) ? undefined : Made.safeParse(await services.store.run(id)).data;
    const columns = made?.outcome.result.columns.map(({ name }) => name) ?? [];
    if (made) known.set(id + createdAt, { columns, change: changeInWords(made) });
    return known.get(id + createdAt);
  }

  async function described(version: Version, parent: Version | undefined): Promise<Version> {
    const [own, before] = parent ? [await factsOf(version), await factsOf(parent)] : [];
    if (!own || !before) return version;
    const added = own.columns.filter((name) => !before.columns.includes(name));
    return { ...version, change: added.length > 0 ? `Added ${listed(added)}` : own.change };
  }

  return async (id) => {
    const all = await history.versions(id);
    const versions: Version[] = [];
    for (const version of all) {
      const parent = all.find((each) => each.id === version.parent);
      versions.push(await described(version, parent));
    }
    return versions;
  };
}
