import { InputError, messageOf } from "../../errors.ts";
import { readMasked } from "../readers/index.ts";

export interface FileToRead {
  fileName: string;
  bytes: Uint8Array;
}

/** Plain data, which passes between threads as it is. `json` is the document, in the form in which it is stored. */
export type Reading = { json: string; warnings: string[] } | { refusal: string };

export const failedReading = (error: unknown): Reading => ({
  refusal: `reading it failed (${messageOf(error)}); split it, or save it in another format`,
});

export async function readAsJson({ fileName, bytes }: FileToRead): Promise<Reading> {
  try {
    const document = await readMasked(fileName, bytes);
    return { json: JSON.stringify(document), warnings: document.warnings };
  } catch (error) {
    return error instanceof InputError ? { refusal: error.message } : failedReading(error);
  }
}
