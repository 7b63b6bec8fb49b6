import type { ReactNode } from "react";
import { counted, figure } from "../../../../src/render/words.ts";

const TOKENS_OF_A_PAGE = 650;

interface Props {
  tokens: number;
  /** The work that it is for, as in "Reading 40 documents". */
  work: string;
}

/** What a run is about to cost. The buttons that answer it are the page's. */
export function Estimate({ tokens, work }: Props): ReactNode {
  if (tokens === 0) return <p className="note">{work} costs nothing more: every answer is known from earlier work.</p>;
  const pages = Math.max(1, Number((tokens / TOKENS_OF_A_PAGE).toPrecision(1)));
  return (
    <p className="note">
      {work} will take about <b>{figure(tokens)} tokens</b>, or as much as {counted(Math.round(pages), "page")} of text.
      Providers charge by the token. You can stop at any time, and nothing is paid for twice.
    </p>
  );
}
