import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { workbookForm } from "../test/support/forms.ts";
import type { ReadPrompt } from "./prompts.ts";

// Generated contracts, and what an honest model answers of them.

const TERMS = ["fee", "deposit", "cap", "penalty", "rebate", "bonus", "levy", "premium"];
const CLAUSES_OF_FILLER = 40;

export const COLUMNS = `name,type,question\n${TERMS.map((term) => `${term},amount,What is the ${term}?`).join("\n")}\n`;

/** About 1,300 words. Each lacks one of the terms. */
function contract(number: number): string {
  const terms = TERMS.flatMap((term, at) =>
    at === number % TERMS.length ? [] : `The ${term} is £${1000 + number * 7 + at}.`,
  );
  const filler = Array.from(
    { length: CLAUSES_OF_FILLER },
    (_, at) =>
      `Each party shall perform its duties under schedule ${at} with reasonable care and skill, and shall tell the other in writing of anything that may delay them. Notices go to site ${number}.`,
  );
  return `# Supply Agreement\n\nThis Agreement is with Supplier ${number} Ltd.\n\n${[...filler, ...terms].join("\n\n")}\n`;
}

export function writeContracts(folder: string, from: number, count: number): void {
  mkdirSync(folder, { recursive: true });
  for (let number = from; number < from + count; number++)
    writeFileSync(join(folder, `contract-${number}.md`), contract(number));
}

/** A workbook that asks for the contracts' terms, one in each row. */
export function formOfTerms(questions: number): Uint8Array {
  const rows = Array.from({ length: questions }, (_, at) => [
    `${at + 1}. What is the ${TERMS[at % TERMS.length]} of Supplier ${Math.floor(at / TERMS.length)} Ltd?`,
  ]);
  return workbookForm([{ rows: [["Question", "Answer"], ...rows] }]);
}

/** Maps the lines of that workbook. */
export function questionsIn(lines: readonly string[]): object {
  const questions = lines
    .filter((line) => line.includes("?"))
    .map((line) => line.split(" | ").map((spot) => spot.split(" ")[0]))
    .map(([question, answer]) => ({ words: [question], cells: [{ spot: answer, type: "amount" }] }));
  return { questions };
}

function lookUp(question: string, { shown }: ReadPrompt): { id: string; amount: string } | undefined {
  const term = TERMS.find((each) => question.includes(each));
  const [id, text] = shown.find(([, each]) => each.startsWith(`The ${term} is `)) ?? [];
  return id && text ? { id, amount: text.slice(text.indexOf("£"), -1) } : undefined;
}

export function answersTo(prompt: ReadPrompt): object {
  const answers = prompt.input.questions?.map(({ id, question }) => {
    const found = lookUp(question, prompt);
    return { id, answer: found?.amount ?? null, cites: found ? [found.id] : [] };
  });
  return { amends: null, answers };
}

export function verdictOnCell(column: string, sentence: string, prompt: ReadPrompt): string {
  const found = lookUp(column, prompt);
  if (!found) return sentence === "Not stated" ? "not_stated" : "unsupported";
  return sentence === found.amount ? "supported" : "contradicted";
}
