import type { ReactNode } from "react";
import type { RunView } from "../../api.ts";

export function Moved(_props: { view: RunView }): ReactNode {
  return null;
}
