import type { Statement } from "../../document/given/statements.ts";
import { countWords, wordSet } from "../../text/words.ts";
import { figuresIn } from "../../verify/figures.ts";
import { newNames } from "../../verify/rules.ts";

const VERBS = wordSet(`
  add adjust allow apply ask attach avoid back bake be begin boil bring brush build call change check choose clean clear
  click close combine compare configure confirm connect consider consult contact continue cook copy cover create cut
  decide delete disable download drag drain edit enable enjoy ensure enter feel fill find finish fold follow get give go
  heat hold imagine insert inspect install keep learn leave let lift look loosen make mix move open pick place plan plug
  pour prepare press pull push put read refer remove repeat replace restart return review rinse run save see select send
  serve set stay start stir stop store switch take tap tell test think tighten try turn type unplug update use verify
  visit wait wash watch wipe write`);
const OPENING =
  /^(?:(?:step \d+|tip|note):\s*)?(?:(?:first|second|third|next|then|now|finally|lastly|also|instead|otherwise|afterwards),? |(?:to|if|when|before|after|once|for)\b[^,]{1,80}, )*(?:please |always |never |simply |just |\w+ly )?/i;
/** After such a word the "verb" was a noun: "Use of the tool has grown". */
const AFTER_A_NOUN = /^(?:of|is|are|was|were|has|have|had|will|can|may|must|should|\w+ed)$/;
/** An instruction that gives its reason holds a fact. */
const HOLDS_A_FACT =
  /\b(?:because|since|which|as (?:it|this|they))\b|[;:] \w|\bthat \w+(?: \w+)? (?:is|are|was|were|has|have)\b/i;
const FINITE_VERB = /\b(?:is|are|was|were|has|have|had|will|fell|rose|grew|won|lost|\w{3,}ed)\b/i;

function isImperative(text: string): boolean {
  const [first = "", second = "", third = ""] = text
    .replace(OPENING, "")
    .toLowerCase()
    .split(/[\s,.]+/);
  if (/^don['’]t$/.test(first) || (first === "do" && second === "not")) return true;
  const subjectEnds = /s$/.test(second) && second !== "this" && AFTER_A_NOUN.test(third) && third !== "of";
  return VERBS.has(first) && !AFTER_A_NOUN.test(second) && !subjectEnds;
}

/** Why code takes a sentence to claim nothing, if it does. A chat judge, where there is one, decides instead. */
export function claimsNothing({ text, kind }: Pick<Statement, "text" | "kind">): string | undefined {
  const prose = text
    .replace(/`[^`]*`/g, "code")
    .replace(/^(?:(?:step|part|chapter|section) )?\d+(?:\.\d+)*[.:)]? /i, (number) =>
      kind === "heading" || /step/i.test(number) ? "" : number,
    );
  const figures = figuresIn(prose).filter(({ spelled, value }) => !spelled || value > 2);
  if (kind === "heading") {
    const states = countWords(prose) > 3 && !prose.endsWith("?") && !/^(?:how|why|what|when|where|who)\b/i.test(prose);
    return states && (FINITE_VERB.test(prose) || figures.some((figure) => figure.kind !== "year"))
      ? undefined
      : "It is a heading.";
  }
  if (figures.length > 0 || newNames(prose, "").length > 0 || kind === "row") return undefined;
  if (/[?？]["”]?$/.test(prose)) return "It is a question.";
  if (isImperative(prose) && !HOLDS_A_FACT.test(prose)) return "It is an instruction.";
  return prose.endsWith(":") && countWords(prose) <= 8 ? "It only introduces what follows." : undefined;
}
