import { existsSync } from "node:fs";
import type { Services } from "../src/services.ts";

/**
 * Runs a job on services of its own, and closes them. `served` is for a job that someone else asks for: it reads
 * only below COPYDESK_ROOTS. All is imported here and now, since the LangGraph stack takes a second to load.
 */
export async function withServices<T>(job: (services: Services) => Promise<T>, { served = false } = {}): Promise<T> {
  // Variables that are already set win over the file's.
  if (existsSync(".env")) process.loadEnvFile();
  const { createServices } = await import("../src/services.ts");
  const { flushTraces } = await import("../src/tracing.ts");
  const services = createServices(process.env, {}, served);
  try {
    return await job(services);
  } finally {
    await services.close();
    await flushTraces();
  }
}
