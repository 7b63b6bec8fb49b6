import type { Context, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { parseOptions } from "../../src/options.ts";
import { MAX_FILE_BYTES } from "../../src/sources/readers/limits.ts";

const MB = 1024 * 1024;

/** Refuses a long body before reading it. Only an upload is a PUT. */
export const withinLimits: MiddlewareHandler = async (c, next) => {
  const most = c.req.method === "PUT" ? MAX_FILE_BYTES : 5 * MB;
  if (c.req.header("Transfer-Encoding")) return c.text("A request must give its length.", 411);
  if (Number(c.req.header("Content-Length")) > most)
    return c.text(`That is too large: the limit is ${most / MB} MB.`, 413);
  return next();
};

export const missing = (what: string): HTTPException =>
  new HTTPException(404, { message: `There is no such ${what}. It may have been deleted.` });

export async function bodyOf<Schema extends z.ZodType>(c: Context, schema: Schema): Promise<z.output<Schema>> {
  const json: unknown = await c.req.json().catch(() => Promise.reject(new InputError("The request is not JSON.")));
  return parseOptions(schema, json);
}

/** It is what a file is cited by, and never where anything is read or written. */
const FileName = z
  .string("is missing")
  .transform((name) =>
    name
      .split(/[\\/]+/)
      .filter((part) => !/^\.*$/.test(part))
      .join("/")
      .replace(/\p{Cc}/gu, ""),
  )
  .pipe(z.string().min(1, "is empty").max(500, "is longer than 500 characters"));

export interface Upload {
  name: string;
  bytes: Uint8Array;
}

export async function uploadOf(c: Context): Promise<Upload> {
  const { name } = parseOptions(z.object({ name: FileName }), c.req.query());
  return { name, bytes: Buffer.from(await c.req.arrayBuffer()) };
}
