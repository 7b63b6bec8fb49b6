import { existsSync } from "node:fs";
import type { Services } from "../src/services.ts";

/**
 * `served` is for work that someone else asks for: it reads only below COPYDESK_ROOTS. All is imported here and now,
 * since the LangGraph stack takes a second to load. Closing the services also sends the traces that are still queued.
 */
export async function openServices({ served = false } = {}): Promise<Services> {
  // Variables that are already set win over the file's.
  if (existsSync(".env")) process.loadEnvFile();
  const { createServices } = await import("../src/services.ts");
  const { flushTraces } = await import("../src/runs/tracing.ts");
  const services = createServices(process.env, {}, served);
  return { ...services, close: () => services.close().finally(flushTraces) };
}

/** Runs a job on services of its own, and closes them. */
export async function withServices<T>(
  job: (services: Services) => Promise<T>,
  options?: { served: boolean },
): Promise<T> {
  const services = await openServices(options);
  try {
    return await job(services);
  } finally {
    await services.close();
  }
}
