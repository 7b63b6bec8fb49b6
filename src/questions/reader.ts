import { z } from "zod";
import type { Runtime } from "../events.ts";
import type { Answer, Ask } from "../models/ask.ts";
import { role } from "../models/role.ts";
import type { SourceView } from "../research/view.ts";
import type { Run } from "../runs/run.ts";
import type { Column } from "../table-result.ts";
import { oneLine } from "../text/lines.ts";
import { prefixFor } from "../verify/prefix.ts";

const TOKENS_OF_AN_ANSWER = 250;

/** What one cell asks. */
export interface Question {
  column: Column;
  /** What a person has typed there. It is checked, and never replaced. Empty says that the sources give no answer. */
  typed?: string | undefined;
}

const Draft = z.object({
  id: z.string(),
  cites: z.array(z.string()).catch([]),
  answer: z.string().nullable(),
  formula: z.string().catch("").describe("Only if it is worked out"),
  missing: z
    .string()
    .catch("")
    .describe("Only if it asks several things and some are not stated: a short sentence that says which"),
});
/** An answer that has yet to be checked. Null says that the sources don't give one. */
export type Draft = Omit<z.infer<typeof Draft>, "id">;

const FOR_ANY_CELL = `Answer each of "questions" from the sources alone, in its language, with the term in force. Give the ids of the few sentences that decide it in "cites".
Write a date as 1 March 2027, an amount as £250,000, a duration as 90 days, and a list with "; " between items, or where that alone would mislead, the whole truth in a few words. A yes/no is just Yes or No, even under conditions, and a choice just one of its "choices".
If the sources don't say, the answer is null. Silence is never No, None or N/A: No needs words that say so or rule it out.`;

const INSTRUCTIONS = {
  table: `${FOR_ANY_CELL}
Each answer is a table's cell: as few words as will do, and no full stop.
If the document only amends another one, name that one in "amends" by its title and parties.`,
  form: `${FOR_ANY_CELL}
The answers go into a form, which the sources' owner will send as their own. Write a text as one to three whole sentences with the specifics, or just the value for a field such as a name. Never name a file or speak of "the sources", say what is not stated only in "missing", and repeat no figure that only the question has. Pick from a list only what the sources state, not what might be concluded from them. Cells of one question must agree, and a comment that would only repeat the answer is null. What is only planned is not yet so. Where a question has a "typed" answer, repeat that, and cite what bears on it.`,
};

const cellReader = (kind: keyof typeof INSTRUCTIONS) =>
  role({
    name: "researcher",
    fixed: true,
    instructions: INSTRUCTIONS[kind],
    output: z.object({ amends: z.string().nullable().catch(null).describe("Mostly null"), answers: z.array(Draft) }),
  });

export interface Reading {
  kind: keyof typeof INSTRUCTIONS;
  background: string;
  run: Run;
  runtime: Runtime;
}

/** An earlier answer, and why it failed. */
export type Problem = { earlier_answer: string | null; failed_because: string };

export const choicesOf = ({ type, choices }: Column): string[] | undefined =>
  type === "yes/no" ? (choices ?? ["Yes", "No"]) : choices;

/** The answer as its list spells it. Undefined if it isn't on the list. */
export function keptToList(answer: string, column: Column): string | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/\.$/, "");
  const choices = choicesOf(column);
  return choices ? choices.find((choice) => bare(choice) === bare(answer)) : answer;
}

function draftFor({ column, typed }: Question, { cites, answer, formula, missing }: Draft): Draft {
  if (typed) return { cites, answer: typed, formula, missing: "" };
  const text = oneLine((answer ?? "").replace(/\s*\[(?:p\d+s\d+(?:,\s*)?)+\]/g, ""));
  if (!text || typed === "") return { cites: [], answer: null, formula: "", missing: "" };
  return {
    cites,
    answer: keptToList(text, column) ?? text,
    formula,
    missing: column.type === "yes/no" ? "" : oneLine(missing),
  };
}

/** Has a model answer some questions from a view of the sources. Its drafts are in the questions' order. */
export async function readAnswers(
  ask: Ask,
  { kind, background, run, runtime }: Reading,
  view: SourceView,
  questions: readonly Question[],
  situation: { you_see?: string; problems?: readonly Problem[] } = {},
): Promise<Answer<{ amends: string | null; drafts: Draft[] }>> {
  const asked = questions.map(({ column: { name, type, question, choices }, typed }, at) => ({
    id: `q${at + 1}`,
    column: name === question ? undefined : name,
    question,
    type,
    choices,
    typed,
    ...situation.problems?.[at],
  }));
  const draftsIn = (answers: z.infer<typeof Draft>[]): (Draft | undefined)[] =>
    questions.map((question, at) => {
      const given = answers.find(({ id }) => id === `q${at + 1}`);
      return given && draftFor(question, given);
    });
  function faultIn({ answers }: { answers: z.infer<typeof Draft>[] }): string | undefined {
    for (const [at, draft] of draftsIn(answers).entries()) {
      const question = questions[at];
      if (!draft || !question) return `it has no answer for q${at + 1}`;
      if (draft.answer && !question.typed && !keptToList(draft.answer, question.column))
        return `the answer to q${at + 1} must be null or one of ${JSON.stringify(choicesOf(question.column))}`;
    }
    return undefined;
  }
  const input = { background: background || undefined, you_see: situation.you_see, questions: asked };
  const { reply, warnings } = await ask(cellReader(kind), input, {
    run,
    runtime,
    prefix: prefixFor(view),
    required: true,
    faultIn,
    maxTokens: 200 + TOKENS_OF_AN_ANSWER * questions.length,
  });
  const drafts = reply && draftsIn(reply.answers).filter((draft) => draft !== undefined);
  return { reply: drafts && { amends: oneLine(reply.amends ?? "") || null, drafts }, warnings };
}
