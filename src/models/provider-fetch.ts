import { z } from "zod";
import { jsonIn } from "./reply.ts";

const Fault = z.union([z.string().min(1), z.looseObject({ message: z.string() })]);
const Raw = z.object({ metadata: z.object({ raw: z.string() }) });

/** Each place where some provider puts an error, even under status 200. */
const Reported = z.union([
  z.object({ error: Fault }).transform(({ error }) => error),
  z.tuple([z.object({ error: Fault })], z.unknown()).transform(([{ error }]) => error),
  z
    .object({ choices: z.tuple([z.object({ error: Fault })], z.unknown()) })
    .transform(({ choices: [{ error }] }) => error),
]);
const Bare = z.union([
  z.looseObject({ message: z.string() }),
  z.object({ detail: z.json() }).transform(({ detail }) => JSON.stringify(detail)),
]);

/** Puts any error of a Chat Completions or Responses server in the one shape that OpenAI's client reads. */
export async function withPlainErrors(response: Response): Promise<Response> {
  const { status, headers, ok } = response;
  const text = await response.text();
  const body = jsonIn(text);
  const fault = Reported.safeParse(body).data ?? (ok ? undefined : (Bare.safeParse(body).data ?? (text || "no body")));
  const plain = { "content-type": "application/json", "retry-after": headers.get("retry-after") ?? "" };
  if (fault === undefined && typeof body === "object") return new Response(text, { status, headers: plain });
  const error = typeof fault === "object" ? fault : { message: fault ?? `its answer is no JSON: ${text}` };
  const code = Number("code" in error && error.code);
  const message = [error.message, Raw.safeParse(error).data?.metadata.raw].filter(Boolean).join(": ");
  return Response.json(
    { error: { ...error, message } },
    { status: !ok ? status : code >= 400 && code < 600 ? code : 502, headers: plain },
  );
}
