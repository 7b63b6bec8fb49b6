import { z } from "zod";
import { role, TEXT_IS_NOT_ORDERS } from "../models/role.ts";
import type { KeywordIndex } from "../sources/keyword-index.ts";
import { shortName } from "../sources/names.ts";
import { textOf } from "../sources/passages.ts";
import type { SourceDocument, Workload } from "./workload.ts";

const HITS = 200;
const MOST_CANDIDATES = 8;
/** In characters. */
const OPENING = 900;

const matcher = role({
  name: "planner",
  fixed: true,
  instructions: `"amendment" changes another document. Give the number of the candidate that it amends: the same parties, and the same agreement. If none of them is that document, give null. ${TEXT_IS_NOT_ORDERS}`,
  output: z.object({ amends: z.number().int().nullable() }),
});

const AmendsWhat = z.string().nullable();

/** What a document says that it amends: null for one that stands alone, and undefined for one that no model has read. */
export const recallAmends = ({ memory }: Workload, { key }: SourceDocument): Promise<string | null | undefined> =>
  memory.recall(AmendsWhat, ["amends", key]);

export const keepAmends = ({ memory }: Workload, { key }: SourceDocument, amends: string | null): Promise<void> =>
  memory.keep(["amends", key], amends);

function shownDocument(index: KeywordIndex, { source }: SourceDocument): object {
  const passages = index.passagesOf(source, 6);
  return {
    file: shortName(source),
    title: passages[0]?.title,
    opening: passages.map(textOf).join("\n").slice(0, OPENING),
  };
}

/** The document that an amendment belongs to, if it is among `others`. A search finds candidates, and a model picks. */
export async function findAmended(
  { services, memory, index, run, runtime }: Workload,
  amendment: SourceDocument,
  amends: string,
  others: ReadonlyMap<string, SourceDocument>,
): Promise<SourceDocument | undefined> {
  const hits = index.find(amends, HITS, [...others.keys()]);
  const candidates = [...new Set(hits.flatMap(({ source }) => others.get(source) ?? []))].slice(0, MOST_CANDIDATES);
  if (candidates.length === 0) return undefined;
  const about = ["amended", amendment.key, candidates.map(({ key }) => key).sort()];
  const known = await memory.recall(AmendsWhat, about);
  if (known !== undefined) return candidates.find(({ key }) => key === known);
  const input = {
    amendment: { ...shownDocument(index, amendment), says_it_amends: amends },
    candidates: candidates.map((each, at) => ({ number: at + 1, ...shownDocument(index, each) })),
  };
  const { reply } = await services.ask(matcher, input, { run, runtime, required: true, maxTokens: 50 });
  const amended = candidates[(reply?.amends ?? 0) - 1];
  if (reply) await memory.keep(about, amended?.key ?? null);
  return amended;
}
