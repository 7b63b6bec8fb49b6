import type { GivenText } from "../../../src/document/given/given-text.ts";
import { LIST_MARKER } from "../../../src/sources/readers/plain.ts";
import { oneLine } from "../../../src/text/lines.ts";
import { splitSentences } from "../../../src/text/sentences.ts";

const LONGEST_NAME = 60;

/** A text's first line or sentence, as far as it makes a file's name. */
function nameFor(text: string): string {
  const line = text.split(/[\r\n]+/).find((each) => /[\p{L}\p{N}]/u.test(each)) ?? "";
  const [sentence] = splitSentences(oneLine(line.replace(LIST_MARKER, "").replace(/[\\/:*?"<>|#]/g, " ")));
  const words = (sentence?.text ?? "").replace(/[.,;\s]+$/, "");
  const characters = [...words];
  if (characters.length <= LONGEST_NAME) return words || "The pasted text";
  return `${characters
    .slice(0, LONGEST_NAME)
    .join("")
    .replace(/\s+\S*$/, "")}…`;
}

/** What is pasted is plain text: an asterisk in it is an asterisk. */
export const pastedText = (text: string): GivenText => ({ file: nameFor(text), path: null, format: "text", text });
