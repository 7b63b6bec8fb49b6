import { schemaMetaRegistry } from "@langchain/langgraph/zod";
import { type ZodObject, z } from "zod";

/**
 * A graph's input, with its required fields marked in Studio's form. LangGraph builds that form from a copy in which
 * every field is optional. It keeps one such copy for each schema, so the mark goes on the copy.
 */
export function inputForm<Input extends ZodObject>(input: Input): Input {
  const effects = { withReducerSchema: true, withJsonSchemaExtrasAsDescription: true, asPartial: true };
  const copy = schemaMetaRegistry.getExtendedChannelSchemas(input, effects);
  const required = Object.keys(input.shape).filter((key) => !z.safeParse(input.shape[key], undefined).success);
  if (copy instanceof z.core.$ZodType) z.globalRegistry.add(copy, { required });
  return input;
}

/** A graph's context. LangGraph would take a setting with a default for a required one, in Studio's form and in its types. */
export const contextForm = (context: ZodObject): ZodObject => context.partial();
