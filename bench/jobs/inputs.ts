import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formOfTerms, writeContracts } from "../contracts.ts";
import { isPlain, reworded } from "../stand-in.ts";

export const SIZES = {
  small: { task: "What did the Voyager probes discover?", words: 300, sentences: 15, contracts: 5, questions: 8 },
  large: { task: "How does the immune system work?", words: 3000, sentences: 300, contracts: 500, questions: 400 },
};
export type Size = (typeof SIZES)[keyof typeof SIZES];

const QUESTIONS_OF_A_CONTRACT = 8;

/** Paths. `articles` is for the texts, `contracts` for the table, and `evidence` for the form. */
export type Inputs = Record<"articles" | "text" | "contracts" | "evidence" | "form", string>;

export const filesIn = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));

/** Reworded sentences from all over the articles. */
function textToCheck(articles: string, count: number): string {
  const sentences = filesIn(articles)
    .filter((file) => /\.(?:md|txt)$/.test(file))
    .flatMap((file) => readFileSync(file, "utf8").split(/\n\n+|(?<=\.)\s+/))
    .filter((sentence) => isPlain(sentence) && !sentence.includes("\n"));
  const step = Math.max(1, Math.floor(sentences.length / count));
  const picked = sentences.filter((_, at) => at % step === 0).slice(0, count);
  return picked.map(reworded).join("\n\n");
}

export function writeInputs(folder: string, articles: string, size: Size): Inputs {
  const inputs = {
    articles: join(folder, "articles"),
    text: join(folder, "text.md"),
    contracts: join(folder, "contracts"),
    evidence: join(folder, "evidence"),
    form: join(folder, "form.xlsx"),
  };
  cpSync(articles, inputs.articles, { recursive: true });
  writeFileSync(inputs.text, textToCheck(articles, size.sentences));
  writeContracts(inputs.contracts, 0, size.contracts);
  writeContracts(inputs.evidence, 0, size.questions / QUESTIONS_OF_A_CONTRACT);
  writeFileSync(inputs.form, formOfTerms(size.questions));
  return inputs;
}

/** Gives a refresh something to find. */
export function addArticle({ articles }: Inputs, { task }: Size): void {
  writeFileSync(join(articles, "news.md"), `# ${task}\n\nA new study of this question was published in March 2026.\n`);
}
