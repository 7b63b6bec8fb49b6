import { typedValue } from "../../src/text/typed-values.ts";

export const COLUMNS = [
  ["Supplier", "text"],
  ["Renewal date", "date"],
  ["Notice period", "duration"],
  ["Liability cap", "amount"],
  ["Price rise", "number"],
  ["Renews by itself", "yes/no"],
  ["Sites", "list"],
  ["Termination", "text"],
].map(([name, type]) => ({ name, type, question: `${name}?` }));

const VERDICTS = { not_stated: "not_stated", unreadable: "unchecked", failed: "unsupported", pending: "unchecked" };

export function answered(column, text, rest = {}) {
  const { value, unit } = typedValue(text, COLUMNS.find(({ name }) => name === column)?.type);
  const evidence = [{ source: "/deals/alder.docx", location: "clause 4", quote: `The contract gives ${text} here.` }];
  return {
    column,
    text,
    state: "answered",
    value,
    unit,
    verdict: "supported",
    reason: "So it reads.",
    evidence,
    ...rest,
  };
}

export function unanswered(column, state, rest = {}) {
  const reason = `The reason why it is ${state}.`;
  return { column, text: "", state, value: null, verdict: VERDICTS[state], reason, evidence: [], ...rest };
}

/** A contract with an answer in each column, each from a clause of its own. */
export function contract(number) {
  const source = `/deals/${number}/contract-${number}.docx`;
  const texts = [
    `Alder Freight ${number} Ltd`,
    `${1 + (number % 28)} March 2027`,
    number % 2 ? "90 days" : "1 month",
    number % 2 ? "£250,000" : "EUR 2.5 million",
    "12.5%",
    "Yes",
    "Leeds; Hull",
    "Either party may end it on a material breach that is not put right within 30 days of notice",
  ];
  const cells = COLUMNS.map(({ name }, at) => {
    const evidence = [{ source, location: `${name}, clause ${at + 1}`, quote: `Clause ${at + 1} gives ${texts[at]}.` }];
    return answered(name, texts[at], { id: `r${number}c${at}`, evidence });
  });
  return { name: `contract-${number}.docx`, sources: [source], cells };
}

export const resultWith = (rows, rest = {}) => ({
  run_id: "deals",
  status: "approved",
  summary: "Each cell was checked.",
  route: "researched",
  final_output: "A table.",
  revisions: 0,
  sentences: [],
  removed: [],
  gaps: [],
  conflicts: [],
  warnings: [],
  usage: { calls: 0, input_tokens: 0, output_tokens: 0 },
  columns: COLUMNS,
  rows,
  ...rest,
});
