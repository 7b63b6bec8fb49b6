import type { ChartRequest } from "../../src/chart-request.ts";
/** What the desk's server sends to its pages. Both import it, so it holds types alone. */
import type { Emphasis, Placed } from "../../src/document/draft.ts";
import type { RunEvent } from "../../src/events.ts";
import type { CheckedBy, CheckedSentence, Skipped, Status, Usage, WriteResult } from "../../src/result.ts";
import type { Part, Table } from "../../src/sources/document.ts";

export interface Setup {
  model: string;
  /** With `embedded` or `none`, it works keyless. */
  kind: "hosted" | "server" | "embedded" | "none";
  /** What named the model. Either one overrules any key. */
  namedBy: "option" | "variable" | null;
  /** Who gets the sources, where anyone does. */
  host: string;
  /** Runs are kept in PostgreSQL, and traced in LangSmith. */
  database: boolean;
  tracing: boolean;
  outlines: string[];
  mostBytes: number;
}

export interface CollectedSource {
  id: string;
  name: string;
  title: string;
  date: string | null;
  pages: number | null;
  words: number;
  warnings: string[];
}

/** A Word file to write into, or a text to follow in style. Neither is ever a source. */
export type Pattern = "template" | "like";

export interface Collection {
  id: string;
  name: string;
  sources: CollectedSource[];
  /** The name of each such file that it has. */
  patterns: Partial<Record<Pattern, string>>;
}

/** A stored document. The browser knows it by its key, never by a path. */
export interface SourceRef {
  source: string;
  name: string;
  key: string;
}

export interface Hit extends SourceRef {
  location: string;
  text: string;
}

/** Some parts of a document, around a place in it. */
export interface Excerpt {
  title: string | null;
  parts: (Pick<Part, "kind" | "text" | "place" | "cells"> & { start: number; table?: Table | undefined })[];
  /** The number of the first of them, and of all parts. */
  from: number;
  total: number;
  /** Where the words that were looked for stand. */
  found: { start: number; end: number } | null;
  /** For a PDF whose pages can be shown. */
  page: number | null;
}

export interface DeskSentence extends Omit<CheckedSentence, "cells" | "id"> {
  id: string;
  by: CheckedBy | null;
  failed: boolean;
  emphasis?: Emphasis[] | undefined;
  /** What every output sets around its words: a caveat, quotation marks, the dagger of analysis. */
  before: string;
  after: string;
  citation: number | null;
}

export interface DeskBlock extends Placed {
  /** In a row, its cells. */
  sentences: DeskSentence[];
  row?: string | undefined;
  /** For each cell, whether its column holds figures. */
  figures?: boolean[] | undefined;
  label?: string | undefined;
  chart?: ChartRequest | undefined;
  /** A chart's SVG, with one for each unit among its columns. */
  pictures?: string[];
  /** Code adds it to each version anew, so it can't be edited. */
  fixed?: boolean;
}

export type RunState = Status | "running" | "stopped";

export interface RunView {
  id: string;
  /** The first run of those that it revises, which names the document. */
  root: string;
  parent: string | null;
  job: string;
  task: string;
  /** The instruction that made this version, if one did. */
  instruction: string;
  state: RunState;
  /** Why it stopped, where this server saw that. */
  error: string | null;
  usage: Usage;
  seconds: number;
  /** Only until it has a result. */
  events: RunEvent[];
  plan: string[];
  blocks: DeskBlock[];
  references: string[];
  /** What explains the text's marks. */
  legend: string[];
  language: string;
  sources: SourceRef[];
  result: Findings | null;
}

type Findings = Pick<
  WriteResult,
  "summary" | "awaiting" | "outline_text" | "gaps" | "conflicts" | "removed" | "warnings" | "read"
> & { skipped: Skipped[] };

export interface Version {
  id: string;
  parent: string | null;
  createdAt: string;
  state: RunState;
  /** What was asked for, or that a person edited. */
  change: string;
}

/** A document in the history: its newest version. */
export interface Entry extends Omit<Version, "change" | "parent"> {
  root: string;
  job: string;
  title: string;
  versions: number;
}

/** A file that a result can be handed on as. */
export interface Download {
  label: string;
  /** Where the server gives it, below /api. */
  path: string;
  name: string;
}
