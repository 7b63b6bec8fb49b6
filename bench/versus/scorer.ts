// What a scoring model is asked. It never learns which way wrote a text.
import { z } from "zod";
import { shuffled } from "../../src/hash.ts";
import { role } from "../../src/models/role.ts";
import { splitSentences } from "../../src/text/sentences.ts";
import type { Request } from "../request-file.ts";
import type { Answer } from "./answers.ts";
import { call } from "./call.ts";

const Mark = z.object({
  answers: z.boolean().describe("False if it declines, or says that the sources don't answer the request."),
  right: z
    .boolean()
    .describe("Whether it reaches the reference's conclusion or figure, allowing for rounding and notation."),
  points_covered: z.array(z.number()).describe("The numbers of the points whose main substance it gives."),
  remark: z.string().describe("Its chief fault, or what sets it above the other, in a sentence or two."),
});

const reader = role({
  name: "scorer",
  instructions: `Someone made a request about their own documents, and got these texts back. Their citations have been taken out, and they are in random order. "points" is a reference answer, split up; it may be incomplete, so a text isn't wrong merely for saying more. If there are no points, the documents don't cover the request.
Mark each text. Then say which of them that person would rather hand on, as it is, to a colleague who had asked the question: weigh whether it is right and complete, gets to the point, reads well, and has a fitting length and form. Say "tie" where they would hardly mind which.`,
  output: z.object({ A: Mark, B: Mark, preferred: z.enum(["A", "B", "tie"]) }),
});

const checker = role({
  name: "scorer",
  instructions: `These are the sentences of one text, in order, with the passages that each cites. Label each one, going by the passages alone. A sentence that cites nothing is held to all the passages. The request and the sentences before it only tell you what its words refer to.
- supported: its passages state all of it, or it follows from them by right arithmetic or by a step that any careful reader would accept.
- unsupported: some part of it goes beyond its passages, or against them.
- no_claim: it states no fact, or only says what the sources don't cover.`,
  output: z.object({
    labels: z.array(
      z.object({
        sentence: z.number(),
        label: z.enum(["supported", "unsupported", "no_claim"]),
        why: z.string().describe("Empty unless it is unsupported."),
      }),
    ),
  }),
});

export type Mark = z.infer<typeof Mark>;
export type Labels = z.infer<typeof checker.output>["labels"];

/** Copydesk's text beside another's. */
export interface Pairing {
  ours: Mark;
  theirs: Mark;
  preferred: "ours" | "theirs" | "tie";
}

/** Where the reference is a figure or a verdict, the question is whether a text is right. */
export const hasOneAnswer = ({ derivation, pages }: Request): boolean =>
  derivation !== undefined || pages !== undefined;

export const pointsOf = ({ points, reference = "" }: Request): string[] =>
  points?.map(({ point }) => point) ??
  reference.split("\n").flatMap((line) => splitSentences(line).map(({ text }) => text));

export async function pair(
  model: string,
  request: Request,
  [ours, theirs]: [Answer, Answer],
  isSwapped: boolean,
): Promise<Pairing> {
  const isOursFirst = shuffled([true, false], request.id)[0] !== isSwapped;
  const [A, B] = isOursFirst ? [ours, theirs] : [theirs, ours];
  const points = pointsOf(request).map((point, at) => `${at + 1}. ${point}`);
  const input = `Request: ${request.task}\n\npoints:\n${points.join("\n")}\n\n<A>\n${A.text.trim()}\n</A>\n\n<B>\n${B.text.trim()}\n</B>`;
  const { reply } = await call(model, reader, input);
  const [own, other] = isOursFirst ? (["A", "B"] as const) : (["B", "A"] as const);
  const preferred = reply.preferred === "tie" ? "tie" : reply.preferred === own ? "ours" : "theirs";
  return { ours: reply[own], theirs: reply[other], preferred };
}

export async function label(model: string, { task }: Request, { claims, passages }: Answer): Promise<Labels> {
  if (claims.length === 0) return [];
  const input = [
    ...Object.entries(passages).map(([label, text]) => `[${label}] ${text}`),
    `Request: ${task}`,
    claims.map(({ text, cites }, at) => `${at + 1}. ${text} [${cites.join(", ")}]`).join("\n"),
  ];
  const { labels } = (await call(model, checker, input.join("\n\n"))).reply;
  if (labels.length !== claims.length)
    throw new Error(`${labels.length} labels for ${claims.length} sentences: ${task}`);
  return labels;
}
