import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";

function dropDialect({ $schema: _dialect, ...schema }: Record<string, unknown>): Record<string, unknown> {
  return schema;
}

/**
 * Lists a schema without `$schema`, which MCP takes to mean JSON Schema 2020-12. No name suits every client: some
 * refuse a schema that names draft-07, and older ones can't compile one that names 2020-12.
 */
export function withoutDialect<Input, Output>(
  schema: StandardSchemaWithJSON<Input, Output>,
): StandardSchemaWithJSON<Input, Output> {
  const standard = schema["~standard"];
  return {
    "~standard": {
      ...standard,
      jsonSchema: {
        input: (options) => dropDialect(standard.jsonSchema.input(options)),
        output: (options) => dropDialect(standard.jsonSchema.output(options)),
      },
    },
  };
}
