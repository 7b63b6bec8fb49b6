import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** A request over its own documents, with what a right answer holds. One that has neither `reference` nor `points` is uncovered. */
export interface Request {
  id: string;
  set: string;
  task: string;
  /** The file gives them relative to itself. */
  sources: string[];
  reference?: string;
  derivation?: string;
  points?: { point: string }[];
  pages?: number[];
}

/** The rows of a JSON Lines file that gives each row's sources relative to itself. */
export const rowsWithSources = <Row extends { sources: string[] }>(file: string): Row[] =>
  readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line): Row[] => (line.trim() ? [JSON.parse(line)] : []))
    .map((row) => ({ ...row, sources: row.sources.map((source) => join(dirname(file), source)) }));

export const requestsIn = (file: string): Request[] => rowsWithSources<Request>(file);
