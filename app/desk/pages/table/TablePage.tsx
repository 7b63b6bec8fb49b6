import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";

export function TablePage(_props: { view: RunView; reload(): void }): ReactNode {
  return null;
}
