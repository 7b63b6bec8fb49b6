import { counted } from "../../../../src/render/words.ts";
import type { DeskSentence, RunView } from "../../api.ts";

/** Each once, though a row that was checked whole is the sentence of all its cells. */
export function failedIn({ blocks }: RunView): DeskSentence[] {
  const failed = blocks.flatMap(({ sentences }) => sentences.filter((each) => each.failed && each.text));
  return [...new Map(failed.map((each) => [each.id, each])).values()];
}

export function failingInWords(count: number): string {
  if (count === 0) return "Nothing fails the check.";
  return `${counted(count, "statement")} ${count === 1 ? "fails" : "fail"} the check.`;
}
