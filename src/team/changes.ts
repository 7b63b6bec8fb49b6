import { diffArrays } from "diff";
import type { Block } from "../document/draft.ts";
import type { Article } from "../render/article.ts";
import { publishedLeaves } from "../render/article.ts";
import type { TextChange } from "../result.ts";
import { type Claim, claimsIn } from "../verify/claims.ts";
import type { SourceUpdate } from "./refresh/update.ts";

/** A cell goes by its row and column, and a sentence by its heading. */
const placeOf = ({ cell, heading }: Claim): string =>
  cell ? [cell.row[0], cell.column].filter(Boolean).join(", ") : heading;

/** What stands where an old sentence stood is its new wording: by its id, or else by its place among its neighbours. */
function paired(removed: readonly Claim[], added: readonly Claim[]): [Claim | undefined, Claim | undefined][] {
  const withItsId = (claim: Claim): Claim | undefined =>
    removed.find(({ sentence }) => sentence.id === claim.sentence.id);
  const left = removed.filter((old) => !added.some((claim) => withItsId(claim) === old));
  const pairs: [Claim | undefined, Claim | undefined][] = [];
  for (const claim of added) {
    const at = left.findIndex((old) => old.kind === claim.kind && old.cell?.column === claim.cell?.column);
    pairs.push([withItsId(claim) ?? (at < 0 ? undefined : left.splice(at, 1)[0]), claim]);
  }
  return [...pairs, ...left.map((old): [Claim, undefined] => [old, undefined])];
}

/** Each sentence or cell that differs from the parent's text, with the sources that moved it. */
export function changesBetween(
  before: readonly Block[],
  after: readonly Block[],
  article: Article,
  update: SourceUpdate | undefined,
): TextChange[] {
  const evidence = new Map(publishedLeaves(article).map((leaf) => [leaf.id, leaf.evidence]));
  const comparator = (a: Claim, b: Claim): boolean =>
    a.sentence.text === b.sentence.text && (!a.cell || placeOf(a) === placeOf(b) || a.sentence.id === b.sentence.id);
  const parts = diffArrays(claimsIn(before, []), claimsIn(after, []), { comparator });
  const [removed, added] = (["removed", "added"] as const).map((side) =>
    parts.flatMap((part) => (part[side] ? part.value : [])),
  );
  // A sentence that only stands elsewhere has not changed.
  const notIn = (others: readonly Claim[] = [], claims: readonly Claim[] = []): Claim[] =>
    claims.filter((claim) => !others.some((other) => comparator(claim, other)));
  const pairs = parts.flatMap((part, at) => {
    const replaced = parts[at - 1]?.removed ? notIn(added, parts[at - 1]?.value) : [];
    if (part.added) return paired(replaced, notIn(removed, part.value));
    return part.removed && !parts[at + 1]?.added ? paired(notIn(added, part.value), []) : [];
  });
  return pairs.flatMap(([old, now]): TextChange | [] => {
    const claim = now ?? old;
    if (!claim) return [];
    const cited = (evidence.get(now?.sentence.id) ?? [])
      .map(({ source }) => source)
      .filter((source) => update?.sources.includes(source));
    return {
      id: claim.sentence.id,
      place: placeOf(claim),
      before: old?.sentence.text ?? null,
      after: now?.sentence.text ?? null,
      sources: [...new Set([...cited, ...(update?.moved[old?.sentence.id ?? ""] ?? [])])],
    };
  });
}
