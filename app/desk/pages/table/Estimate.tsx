import type { ReactNode } from "react";
import { figure } from "../../../../src/render/words.ts";

interface Props {
  tokens: number;
  /** The work that it is for, as in "Reading 40 documents". */
  work: string;
}

/** What a run is about to cost. The buttons that answer it are the page's. */
export function Estimate({ tokens, work }: Props): ReactNode {
  return (
    <p className="note">
      {work} will take about {figure(tokens)} tokens.
    </p>
  );
}
