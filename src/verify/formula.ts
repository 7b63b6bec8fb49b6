import jsep from "jsep";
import type { Note } from "../research/notes.ts";
import { wordsOf } from "../text/words.ts";
import type { Value } from "./arithmetic.ts";
import { FUNCTIONS, fail, OPERATORS, SPELLED_OUT } from "./arithmetic.ts";
import type { Operand } from "./operands.ts";
import { notesAt, operandAt } from "./operands.ts";
import { choicesFor, converted, unitNamed, unitsDiffer } from "./units.ts";

const LONGEST_FORMULA = 1500;
/** (new − old) ÷ old needs one operand twice. With more, any number could be built from one. */
const MOST_USES = 2;

/** The formula language, as the models that write formulas are told it. */
export const FORMULA_LANGUAGE = `An operand is an id with a figure or date as it stands there: p3s2('14,732'), p4s1('-618') for (618), p5s1('6 October 1973'). Join operands with + - * / and brackets, or with sum(…), average(…), percent(part, whole), change(old, new) in percent, percentOf(rate, amount), convert(x, 'week') or convert(x, 'short ton', 'kg'), rate(x, 'month', 'year') for x a month as so much a year, days(from, to), months(from, to), years(from, to), after(date, duration), dayAfter(date), dayBefore(date), or count(p1s1, p2s3('Ann'), …) of sentences or of words in them. No bare numbers: code does the rounding and applies a table's unit.`;

/** A part of a formula. `read` says what each operand's figure is multiplied by. */
interface Term {
  shown: string;
  /** How tightly it binds: 1 for a sum, 2 for a product, 3 for the rest. */
  rank: number;
  valueWith(read: (operand: Operand) => number): Value;
}

export interface Formula extends Term {
  operands: Pick<Operand, "text" | "note">[];
}

const is = <Type extends jsep.CoreExpression["type"]>(
  node: jsep.Expression | undefined,
  type: Type,
): node is Extract<jsep.CoreExpression, { type: Type }> => node?.type === type;

const isId = (name: string): boolean => /^p\d+(?:s\d+)?$/.test(name);

const wordsIn = (node: jsep.Expression | undefined): string =>
  is(node, "Literal") ? node.raw.replace(/^['"]|['"]$/g, "") : fail("it needs a figure or a unit in quotes there");

const wordFor = (scale: number | undefined): string | undefined =>
  new Intl.NumberFormat("en", { notation: "compact", compactDisplay: "long" }).formatToParts(scale).at(-1)?.value;

const within = ({ shown, rank }: Term, least: number): string =>
  rank < least || shown.startsWith("−") ? `(${shown})` : shown;

/**
 * Parses a formula, and finds each operand in the evidence. Nothing in it is ever run as code.
 * With `showsScales`, a bare figure is shown with the scale that its unit line gives it.
 */
export function parseFormula(source: string, evidence: readonly Note[], showsScales = false): Formula {
  const operands: Formula["operands"] = [];
  const uses = new Map<string, number>();

  function use(key: string, allowed: number): void {
    uses.set(key, (uses.get(key) ?? 0) + 1);
    if ((uses.get(key) ?? 0) > allowed) fail("it uses the same operand too often");
  }

  function operand(id: string, quoted: string): Term {
    const found = operandAt(id, quoted, evidence);
    use(`${found.note.id.replace(/s\d+$/, "")} ${Math.abs(found.value)}`, MOST_USES * found.occurs);
    operands.push(found);
    const scale = showsScales && (found.scale ?? 1) > 1 ? ` ${wordFor(found.scale)}` : "";
    return {
      shown: found.text + scale,
      rank: 3,
      valueWith: (read) => ({ ...found, value: found.value * read(found) }),
    };
  }

  function count(items: readonly jsep.Expression[]): Term {
    const shown = items.map((item) => {
      const [pointer, words] = is(item, "CallExpression") ? [item.callee, wordsIn(item.arguments[0])] : [item, ""];
      const id = is(pointer, "Identifier") && isId(pointer.name) ? pointer.name : fail("count takes only ids");
      const bare = (text: string): string => ` ${wordsOf(text).join(" ").toLowerCase()} `;
      const note = notesAt(id, evidence).find((each) =>
        words ? bare(each.passage).includes(bare(words)) : each.id === id,
      );
      if (!note) return fail(`${id} doesn't have '${words.slice(0, 40)}'`);
      use(words ? bare(words) : id, 1);
      const text = words || `${note.text.slice(0, 24)}…`;
      operands.push({ text, note });
      return text;
    });
    return { shown: `count(${shown.join("; ")})`, rank: 3, valueWith: () => ({ value: items.length }) };
  }

  function convert([what, ...units]: readonly jsep.Expression[]): Term {
    const term = termOf(what);
    const [to = "", from] = units.map(wordsIn).reverse();
    return {
      shown: within(term, 3) + (from && unitNamed(from) ? ` (${unitNamed(from)})` : ""),
      rank: 3,
      valueWith(read) {
        const { value, unit: own } = term.valueWith(read);
        // The formula may say which unit the source's word means, but it can't overrule that word.
        if (unitsDiffer(own, from)) fail(`its operand is in ${own}, and not in ${from}`);
        const unit = from ?? own ?? "";
        const choices = [unit, to].flatMap(choicesFor);
        if (choices.length > 0) fail(`it must say which unit is meant: ${choices.join(" or ")}`);
        return {
          value: converted(value, unit, to) ?? fail(`it can't convert ${unit || "a figure with no unit"} to ${to}`),
          unit: unitNamed(to),
        };
      },
    };
  }

  function rate([what, ...units]: readonly jsep.Expression[]): Term {
    const term = termOf(what);
    const [from = "", to = ""] = units.map(wordsIn);
    const times = converted(1, to, from) ?? fail(`it can't turn a rate for each ${from} into one for each ${to}`);
    return {
      shown: `${within(term, 2)} per ${unitNamed(from)} × ${Number(times.toPrecision(4))}`,
      rank: 2,
      valueWith: (read) => ({ ...term.valueWith(read), value: term.valueWith(read).value * times }),
    };
  }

  function termOf(node: jsep.Expression | undefined): Term {
    if (is(node, "UnaryExpression") && node.operator === "-") {
      const term = termOf(node.argument);
      return {
        shown: `−${within(term, 3)}`,
        rank: 3,
        valueWith: (read) => ({ ...term.valueWith(read), value: -term.valueWith(read).value }),
      };
    }
    if (is(node, "BinaryExpression")) {
      const { sign, rank, work } = OPERATORS.get(node.operator) ?? fail(`it has no operator ${node.operator}`);
      const a = termOf(node.left);
      const b = termOf(node.right);
      if (sign === "÷" && JSON.stringify(node.left) === JSON.stringify(node.right))
        fail("it divides an operand by itself");
      return {
        shown: `${within(a, rank)} ${sign} ${within(b, rank + 1)}`,
        rank,
        valueWith: (read) => work(a.valueWith(read), b.valueWith(read)),
      };
    }
    if (!is(node, "CallExpression") || !is(node.callee, "Identifier"))
      return fail(
        "each operand must point into the evidence, as p3s2('14,732') does, and no bare number may stand in it",
      );
    const { name } = node.callee;
    if (isId(name)) return operand(name, wordsIn(node.arguments[0]));
    if (name === "count") return count(node.arguments);
    if (name === "convert") return convert(node.arguments);
    if (name === "rate") return rate(node.arguments);
    const work = FUNCTIONS.get(name) ?? fail(`there is no function ${name.slice(0, 40)}`);
    const terms = node.arguments.map(termOf);
    const spelled = SPELLED_OUT.get(name)?.(terms.map((term) => within(term, 3)));
    return {
      shown: spelled ?? `${name}(${terms.map(({ shown }) => shown).join("; ")})`,
      rank: !spelled ? 3 : name === "sum" ? 1 : 2,
      valueWith: (read) => work(terms.map((term) => term.valueWith(read))),
    };
  }

  if (source.length > LONGEST_FORMULA) fail(`it is longer than ${LONGEST_FORMULA} characters`);
  let tree: jsep.Expression;
  try {
    // What stands after an equals sign is the model's own answer, and counts for nothing.
    tree = jsep(source.replace(/=.*$/s, ""));
  } catch {
    return fail("it can't be parsed");
  }
  return { ...termOf(tree), operands };
}
