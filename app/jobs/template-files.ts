import type { TeamInput } from "../../src/options.ts";
import type { Services } from "../../src/services.ts";
import { storeTemplateAndExample } from "../../src/team/template/files.ts";
import { keepFiles } from "./user-files.ts";

type Files = Pick<TeamInput, "template" | "like">;

/** Stores a run's template and example, and keeps any output from replacing them. */
export async function takeTemplateAndExample(services: Services, given: Files): Promise<Files> {
  const stored = await storeTemplateAndExample(services, given);
  const paths = [given.template, given.like].filter((file) => typeof file === "string");
  await keepFiles(services.store, paths.filter(Boolean));
  return stored;
}
