import { createInterface } from "node:readline/promises";

/** Asks on the terminal. An empty line, or the end of input, gives "". */
export async function askLine(prompt: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((done) => terminal.once("close", () => done("")));
  const answer = await Promise.race([terminal.question(prompt).catch(() => ""), closed]);
  terminal.close();
  return answer.trim();
}

export const isAttended = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Takes questions until an empty line. `answer` gives the id of each new run, which the next question follows. */
export async function converse(
  run: string,
  answer: (question: string, after: string) => Promise<string>,
): Promise<void> {
  const next = (): Promise<string> => askLine("\nAsk more, or press Enter to stop: ");
  let after = run;
  for (let question = await next(); question; question = await next()) after = await answer(question, after);
}
