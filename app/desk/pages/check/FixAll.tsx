import type { ReactNode } from "react";
import type { DeskSentence, RunView } from "../../api.ts";

export function FixAll(_props: {
  view: RunView;
  sentences: DeskSentence[];
  replace(id: string, text: string): void;
}): ReactNode {
  return null;
}
