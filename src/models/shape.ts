import { z } from "zod";

export type JsonSchema = Record<string, unknown>;

/** A reply's schema as providers take it. Strict decoding refuses one with defaults. */
export function jsonSchemaFor(output: z.ZodType): JsonSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(output, {
    override: ({ jsonSchema }) => void delete jsonSchema.default,
  });
  return schema;
}

const Part = z.looseObject({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  description: z.string().optional(),
  enum: z.array(z.unknown()).optional(),
  anyOf: z.array(z.unknown()).optional(),
  items: z.unknown().optional(),
  properties: z.record(z.string(), z.unknown()).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  maxItems: z.number().optional(),
});

function typeIn(part: z.infer<typeof Part>): string {
  const { type = "any", minimum, maximum = Infinity, maxItems } = part;
  if (part.enum) return part.enum.map((value) => JSON.stringify(value)).join("|");
  if (part.anyOf) return part.anyOf.map(shapeOf).join("|");
  if (part.items) return `[${shapeOf(part.items)}${maxItems ? `, at most ${maxItems}` : ""}]`;
  const fields = Object.entries(part.properties ?? {}).map(([name, field]) => `"${name}": ${shapeOf(field)}`);
  if (part.properties) return `{${fields.join(", ")}}`;
  return [type].flat().join("|") + (maximum < Number.MAX_SAFE_INTEGER ? ` from ${minimum} to ${maximum}` : "");
}

function shapeOf(schema: unknown): string {
  const part = Part.parse(schema);
  return typeIn(part) + (part.description ? ` /* ${part.description} */` : "");
}

/** Asks for a schema in a prompt, in half the tokens that its JSON would take. */
export const askForShape = (role: string, schema: JsonSchema): string =>
  `Reply as the ${role}, with one JSON object of this shape:\n${shapeOf(schema)}`;
