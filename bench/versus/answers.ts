import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { withoutCitations } from "../../app/langsmith/citations.ts";
import { statementsIn } from "../../src/document/given/given-text.ts";
import type { Result, Usage } from "../../src/result.ts";
import { jsonIn } from "../parts.ts";

export interface Claim {
  text: string;
  /** Labels of `passages`. A sentence that cites nothing is held to them all. */
  cites: string[];
}

/** What a way of writing made of one request, in a form that doesn't tell the ways apart. It is stored as OUT/WAY/ID.json. */
export interface Answer {
  /** Without citations. */
  text: string;
  claims: Claim[];
  /** What the text cites. */
  passages: Record<string, string>;
  usage: Usage;
  /** The size of the sources. */
  source_tokens?: number;
  /** Copydesk's whole result, for whoever looks into a loss. No scorer sees it. */
  result?: Result;
}

/** What another tool's runner stores: its text, and all that it had retrieved when it wrote. */
interface PeerAnswer {
  text: string;
  context: string;
  usage: Usage;
}

export function store(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value, null, 1));
}

/** The sentences, items and rows of a Markdown text that cites as in "[3, 12]". */
export function claimsIn(markdown: string, labels: readonly string[]): Claim[] {
  const text = [markdown, "# References", ...labels.map((label) => `[${label}] ${label}`)].join("\n\n");
  return statementsIn({ file: "", path: null, format: "markdown", text })
    .filter(({ kind }) => kind !== "heading")
    .map(({ text, citations }) => ({
      text,
      cites: citations.map(({ target }) => target).filter((target) => labels.includes(target)),
    }));
}

const LINK_IN_BRACKETS = / ?\((?:\[[^\]]*\]\([^)]*\)[;,]? ?)+\)/g;
const REFERENCES = /\n#+ (?:\d+\. )?References\b[\s\S]*/;

export function answerAt(path: string): Answer | undefined {
  const answer: Answer | PeerAnswer | undefined = jsonIn(path);
  if (!answer || !("context" in answer)) return answer;
  const text = withoutCitations(answer.text.replace(REFERENCES, "").replace(LINK_IN_BRACKETS, ""));
  return { text, claims: claimsIn(text, []), passages: { 1: answer.context }, usage: answer.usage };
}
