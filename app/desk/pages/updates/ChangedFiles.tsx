import type { ReactNode } from "react";
import type { FileChanges } from "../../../../src/sources/file-changes.ts";

export function ChangedFiles({ changes: { added, changed, gone } }: { changes: FileChanges }): ReactNode {
  const groups = Object.entries({ New: added, Changed: changed, Gone: gone }).filter(([, names]) => names.length > 0);
  return (
    <dl className="changed-files">
      {groups.map(([kind, names]) => (
        <div key={kind}>
          <dt>{kind}</dt>
          <dd dir="auto">{names.join(", ")}</dd>
        </div>
      ))}
    </dl>
  );
}
