import { fill, table } from "../../app/jobs/questions.ts";
import { CONTRACTS } from "./contracts.ts";
import { setUp } from "./team.ts";

export const CAP = { name: "Cap", type: "amount", question: "What is the liability cap?" };
export const LAW = { name: "Law", type: "text", question: "Which law governs it?" };

/** For each kind of question, the words of a source that answer it. */
const PATTERNS = [
  [/cap/i, /(£[\d,]+\d)/],
  [/law/i, /the law of (\w+)/],
  [/supplier/i, /and (\w+ Ltd)/],
  [/certified/i, /(certified to ISO 27001)/],
  [/backups/i, /(kept for 35 days)/],
];

/** The last sentence that answers a question, so that an amendment wins. */
export function lookUp(question, sources) {
  const pattern = PATTERNS.find(([topic]) => topic.test(question))?.[1];
  const [id, text] = Object.entries(sources).findLast(([, each]) => pattern?.test(each)) ?? [];
  return id && { id, answer: pattern.exec(text)[1] };
}

export function cellReader({ questions, sources }) {
  const texts = Object.values(sources);
  const amends = /amends (the agreement with \w+)/.exec(texts[0])?.[1] ?? null;
  const answers = questions.map(({ id, question, choices, typed }) => {
    const found = lookUp(question, sources);
    return {
      id,
      answer: typed ?? (found && choices ? "Yes" : (found?.answer ?? null)),
      cites: found ? [found.id] : [],
    };
  });
  return { amends, answers };
}

export function cellVerdict({ sentence, column, kind }, sources) {
  if (kind === "header") return "no_claim";
  const found = lookUp(column, sources);
  if (sentence === "Not stated") return found ? "contradicted" : "not_stated";
  if (!found) return sentence === "No" ? "not_stated" : "unsupported";
  return sentence === found.answer || sentence === "Yes" ? "supported" : "contradicted";
}

export const cellJudge = ({ sentences, sources }) => ({
  verdicts: sentences.map((claim) => ({ id: claim.id, reason: "So it reads.", verdict: cellVerdict(claim, sources) })),
});

export function matcher({ amendment, candidates }) {
  const party = amendment.says_it_amends.split(" ").at(-1);
  return { amends: candidates.find(({ opening }) => opening.includes(party))?.number ?? null };
}

/** Maps the lines of `questionnaireForm`: a reference, a question, a choice and a text. */
export function formMapper({ lines }) {
  const [header, ...rows] = lines.map((line) => line.split(" | ").map((spot) => spot.split(" ")[0]));
  const cells = (row) => [2, 3].map((at) => ({ spot: row[at], header: header[at], type: "text" }));
  return { questions: rows.map((row) => ({ words: row.slice(0, 2), cells: cells(row) })) };
}

export const ANSWERING = {
  planner: (input) => (input.amendment ? matcher(input) : formMapper(input)),
  researcher: cellReader,
  judge: cellJudge,
};

export function setUpQuestions(script = {}, options = {}) {
  const made = setUp({ ...ANSWERING, ...script }, options);
  const common = { model: "compatible:scripted", onEvent: (event) => made.events.push(event) };
  return {
    ...made,
    table: (more = {}) => table(made.services, { columns: [CAP, LAW], sources: CONTRACTS, ...common, ...more }),
    fill: (more) => fill(made.services, { ...common, ...more }),
  };
}

/** Each row as its name and what its cells hold, or their states where they hold nothing. */
export const gridOf = ({ rows }) =>
  rows.map(({ name, cells }) => [name, ...cells.map(({ value, state }) => value ?? state)]);
