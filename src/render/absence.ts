import type { Evidence } from "../result.ts";

/** What an absence rests on: a whole source, or all of them, with no words to quote. */
export const isWholeSource = ({ quote }: Evidence): boolean => quote === "";

export const WHY_NO_QUOTATION =
  "It says that something is absent, so there is nothing to quote. The judge read the whole of what it cites, and did not find it there.";

export const citedLocation = (evidence: Evidence): string =>
  isWholeSource(evidence) ? `${evidence.location} to confirm the absence` : evidence.location;
