import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { Citations, parseOptions } from "../../src/options.ts";
import { wholeResult } from "../../src/questions/versions.ts";
import type { Services } from "../../src/services.ts";
import { rendered } from "./outputs.ts";
import { resultOf, storedRun } from "./runs.ts";

const RenderOptions = z.strictObject({
  run: z.string("is missing: name the run to render"),
  format: z.enum(["md", "html", "docx", "pdf", "xlsx", "csv"]),
  /** By default, as the run was written. */
  citations: Citations.optional(),
});
export type RenderOptions = z.input<typeof RenderOptions>;

export async function render(services: Services, given: RenderOptions): Promise<string | Buffer> {
  const { run: id, format, citations } = parseOptions(RenderOptions, given);
  const result = resultOf(await storedRun(services, id));
  if (!result) throw new InputError(`The run "${id}" has no result yet. To go on: copydesk resume ${id}`);
  const whole = await wholeResult(services, result);
  const content = await rendered(services, whole, `.${format}`, citations && { citations });
  if (content === undefined) throw new InputError(`The run "${id}" has no text to render as ${format}. Use html.`);
  return content;
}
