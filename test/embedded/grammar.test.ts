import { getLlama, LlamaLogLevel } from "node-llama-cpp";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { toGrammar } from "../../src/models/embedded/grammar.ts";

const llama = await getLlama({ build: "never", logLevel: LlamaLogLevel.disabled });

/** The texts that llama.cpp's own parser lets through. */
async function accepted(schema: z.ZodType, texts: string[]): Promise<string[]> {
  const grammar = await llama.createGrammar({ grammar: toGrammar(z.toJSONSchema(schema)) });
  const test: unknown = Reflect.get(grammar, "_testText");
  if (typeof test !== "function") throw new Error("node-llama-cpp no longer has _testText");
  return texts.filter((text) => test.call(grammar, text));
}

const cases: [string, z.ZodType, string[], string[]][] = [
  [
    "every property, in order, without indentation",
    z.object({ a: z.boolean(), 'b"': z.enum(["x", "é\\"]) }),
    ['{"a":true,"b\\"":"x"}', '{"a": false, "b\\"": "é\\\\"}'],
    ['{"a":true}', '{"b\\"":"x","a":true}', '{\n  "a":true,"b\\"":"x"}', '{"a":true,"b\\"":"y"}'],
  ],
  [
    "strings with escapes and any script",
    z.string(),
    ['""', '"say \\"no\\"\\n"', '"café 東京 🙂"', '"\\u00e9"'],
    ['"a"b"', '"a\nb"', '"\\x"'],
  ],
  ["string lengths", z.string().min(1).max(3), ['"a"', '"é\\"c"'], ['""', '"abcd"']],
  ["a long limit on a string", z.string().max(1999), [`"${"a".repeat(1999)}"`], [`"${"a".repeat(2000)}"`]],
  ["a limit too long to count", z.string().max(50_000), ['"a"'], ["1"]],
  ["long strings in a long array", z.array(z.string().max(600)).max(40), ['["a","b"]'], ["[1]"]],
  [
    "array lengths",
    z.array(z.null()).min(2).max(3),
    ["[null,null]", "[null, null,null]"],
    ["[null]", "[null,null,null,null]"],
  ],
  ["an array of at most one", z.array(z.null()).max(1), ["[]", "[null]"], ["[null,null]"]],
  ["both sides of a nullable", z.object({ a: z.string() }).nullable(), ["null", '{"a":"b"}'], ["{}"]],
  ["a nullable string", z.string().nullable(), ["null", '"a"'], ["1"]],
  ["any safe integer", z.int(), ["0", "-7", "9007199254740991"], ["01", "-0", "1.5", "9007199254740992"]],
  ["exclusive bounds", z.int().gt(0).lt(3), ["1", "2"], ["0", "3"]],
  ["fractions", z.number(), ["0", "-1.25"], ["1.", ".5"]],
];

describe("toGrammar", () => {
  it.each(cases)("handles %s", async (_, schema, good, bad) => {
    expect(await accepted(schema, [...good, ...bad])).toEqual(good);
  });

  it.each([
    [1, 5],
    [0, 100],
    [17, 1234],
    [-120, -9],
    [-15, 20],
  ])("allows exactly the integers from %i to %i", async (min, max) => {
    const numbers = Array.from({ length: 1500 }, (_, index) => index - 150);
    const inRange = numbers.filter((number) => number >= min && number <= max);
    expect(await accepted(z.int().min(min).max(max), numbers.map(String))).toEqual(inRange.map(String));
  });

  it("refuses a schema that it can't hold a model to", () => {
    expect(() => toGrammar({ $ref: "#" })).toThrow("no type");
  });
});
