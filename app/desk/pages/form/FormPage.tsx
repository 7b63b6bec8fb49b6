import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";

export function FormPage(_props: { view: RunView; reload(): void }): ReactNode {
  return null;
}
