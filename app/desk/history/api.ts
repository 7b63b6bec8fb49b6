/** What the history sends to its page. The page imports it, so it holds types alone. */
import type { Entry } from "../api.ts";

/** A text in pieces, of which some are what was searched for. */
export type Marked = { text: string; isMatch: boolean }[];

/** Where the words of a search were found. */
export interface Match {
  /** The run that has them. */
  id: string;
  where: "text" | "earlier version" | "follow-up";
  excerpt: Marked;
}

/** A document with its versions, and with the follow-ups that were asked under it. */
export interface HistoryEntry extends Entry {
  markedTitle: Marked;
  /** What made its newest version, if it has several. */
  change: string | null;
  /** The first version of each follow-up, oldest first. */
  followUps: string[];
  /** It follows a text that has been deleted. */
  isFollowUp: boolean;
  /** Null without a search, or where the title alone has the words. */
  match: Match | null;
}
