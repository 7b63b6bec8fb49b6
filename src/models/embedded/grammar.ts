import { z } from "zod";
import { integerRange } from "./integer-range.ts";

const Schema = z.object({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  const: z.unknown().optional(),
  enum: z.array(z.unknown()).optional(),
  anyOf: z.array(z.unknown()).optional(),
  oneOf: z.array(z.unknown()).optional(),
  properties: z.record(z.string(), z.unknown()).default({}),
  items: z.unknown().optional(),
  minItems: z.number().default(0),
  maxItems: z.number().default(Number.POSITIVE_INFINITY),
  minLength: z.number().default(0),
  maxLength: z.number().default(Number.POSITIVE_INFINITY),
  minimum: z.number().default(Number.MIN_SAFE_INTEGER),
  maximum: z.number().default(Number.MAX_SAFE_INTEGER),
  exclusiveMinimum: z.number().default(Number.NEGATIVE_INFINITY),
  exclusiveMaximum: z.number().default(Number.POSITIVE_INFINITY),
});
type Schema = z.infer<typeof Schema>;

/** llama.cpp refuses a repetition of 2,000 or more. */
const MAX_REPEATS = 1999;

const SHARED_RULES = [
  String.raw`char ::= [^"\\\x00-\x1F\x7F] | "\\" (["\\/nt] | "u" [0-9a-fA-F]{4})`,
  // One optional space lets a model write the tokens that it knows best, and leaves no room to indent.
  'comma ::= "," " "?',
  'colon ::= ":" " "?',
];

/** The grammar's text for exactly this value as JSON. */
const literal = (value: unknown): string => JSON.stringify(JSON.stringify(value));

const repeat = (min: number, max: number): string => `{${min},${max > MAX_REPEATS ? "" : max}}`;

/**
 * A GBNF grammar for one line of JSON that fits the schema, with every property present and in order.
 * node-llama-cpp's own turns `anyOf` into null, ignores integer bounds and spends tokens on indentation.
 * Patterns, formats, the bounds of fractions and lengths over 1,999 are left to the caller's validation.
 */
export function toGrammar(schema: Record<string, unknown>): string {
  const rules = new Map<string, string>();

  function rule(node: unknown): string {
    const body = bodyOf(Schema.parse(node));
    const name = rules.get(body) ?? `r${rules.size}`;
    rules.set(body, name);
    return name;
  }

  function bodyOf(node: Schema): string {
    const choices =
      node.const !== undefined
        ? [literal(node.const)]
        : (node.enum?.map(literal) ??
          (node.anyOf ?? node.oneOf)?.map(rule) ??
          [node.type ?? []].flat().map((type) => typed(type, node)));
    if (choices.length === 0)
      throw new Error("a part of the schema has no type, enum or anyOf to build a grammar from");
    return choices.join(" | ");
  }

  function typed(type: string, node: Schema): string {
    switch (type) {
      case "object": {
        const members = Object.entries(node.properties).map(([key, value]) => `${literal(key)} colon ${rule(value)}`);
        return `"{" ${members.join(" comma ")} "}"`;
      }
      case "array": {
        if (node.maxItems === 0) return '"[]"';
        const item = rule(node.items ?? {});
        const rest =
          node.maxItems === 1 ? "" : ` (comma ${item})${repeat(Math.max(0, node.minItems - 1), node.maxItems - 1)}`;
        return `"[" (${item}${rest})${node.minItems === 0 ? "?" : ""} "]"`;
      }
      case "string":
        return `"\\"" char${repeat(node.minLength, node.maxLength)} "\\""`;
      case "integer":
        return integerRange(
          Math.max(Math.ceil(node.minimum), Math.floor(node.exclusiveMinimum) + 1),
          Math.min(Math.floor(node.maximum), Math.ceil(node.exclusiveMaximum) - 1),
        );
      case "number":
        return '"-"? ("0" | [1-9] [0-9]{0,14}) ("." [0-9]{1,6})?';
      case "boolean":
        return '"true" | "false"';
      case "null":
        return '"null"';
      default:
        throw new Error(`the schema's type ${type} has no grammar`);
    }
  }

  const root = rule(schema);
  return [`root ::= ${root}`, ...[...rules].map(([body, name]) => `${name} ::= ${body}`), ...SHARED_RULES].join("\n");
}
