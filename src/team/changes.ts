import { diffArrays } from "diff";
import type { Block } from "../document/draft.ts";
import type { Article } from "../render/article.ts";
import { publishedLeaves } from "../render/article.ts";
import type { TextChange } from "../result.ts";
import { type Claim, claimsIn } from "../verify/claims.ts";
import type { SourceUpdate } from "./refresh/update.ts";

type Pair = [old: Claim | undefined, now: Claim | undefined];

/** A cell goes by its row and column, and a sentence by its heading. */
const placeInText = ({ cell, heading }: Claim): string =>
  cell ? [cell.row[0], cell.column].filter(Boolean).join(", ") : heading;

/** What stands where an old sentence stood is its new wording: by its id, or else by its place among its neighbours. */
function paired(removed: readonly Claim[], added: readonly Claim[]): Pair[] {
  const withItsId = (claim: Claim): Claim | undefined =>
    removed.find(({ sentence }) => sentence.id === claim.sentence.id);
  const left = removed.filter((old) => !added.some((claim) => withItsId(claim) === old));
  const pairs: Pair[] = [];
  for (const claim of added) {
    const at = left.findIndex((old) => old.kind === claim.kind);
    pairs.push([withItsId(claim) ?? (at < 0 ? undefined : left.splice(at, 1)[0]), claim]);
  }
  return [...pairs, ...left.map((old): [Claim, undefined] => [old, undefined])];
}

const isSameRow = (a: Claim, b: Claim): boolean => a.isHeader === b.isHeader && a.cell?.row[0] === b.cell?.row[0];
const isSameColumn = (a: Claim, b: Claim): boolean => a.cell?.column === b.cell?.column;
const isSameText = (a: Claim, b: Claim): boolean => a.sentence.text === b.sentence.text;
const isLabel = ({ cell, isHeader }: Claim): boolean => !isHeader && cell?.row.length === 0;

function isUnchangedCell(a: Claim, b: Claim): boolean {
  if (!isSameText(a, b)) return false;
  if (a.isHeader) return b.isHeader === true;
  return isSameRow(a, b) && (isSameColumn(a, b) || isLabel(a));
}

/** The surest first. Rows may be sorted anew and columns renamed, so a cell's id tells little. */
const SAME_CELL: ((a: Claim, b: Claim) => boolean)[] = [
  isUnchangedCell,
  (a, b) => !a.isHeader && !isLabel(a) && isSameRow(a, b) && isSameColumn(a, b),
  (a, b) => !isLabel(a) && isSameRow(a, b) && a.cell?.row.length === b.cell?.row.length,
  (a, b) => a.sentence.id === b.sentence.id && isSameColumn(a, b),
];

/** The cells that differ, each with the one that stood for the same thing. */
function changedCells(before: readonly Claim[], after: readonly Claim[]): Pair[] {
  const left = new Set(before);
  const earlier = new Map<Claim, Claim>();
  for (const isSame of SAME_CELL) {
    for (const now of after.filter((claim) => !earlier.has(claim))) {
      const old = [...left].find((claim) => isSame(now, claim));
      if (!old) continue;
      left.delete(old);
      earlier.set(now, old);
    }
  }
  const pairs = [
    ...after.map((now): Pair => [earlier.get(now), now]),
    ...[...left].map((old): Pair => [old, undefined]),
  ];
  return pairs.filter(([old, now]) => old?.sentence.text !== now?.sentence.text);
}

function changedSentences(before: Claim[], after: Claim[]): Pair[] {
  const parts = diffArrays(before, after, { comparator: isSameText });
  const [removed, added] = (["removed", "added"] as const).map((side) =>
    parts.flatMap((part) => (part[side] ? part.value : [])),
  );
  // A sentence that only stands elsewhere has not changed.
  const notIn = (others: readonly Claim[] = [], claims: readonly Claim[] = []): Claim[] =>
    claims.filter((claim) => !others.some((other) => isSameText(claim, other)));
  return parts.flatMap((part, at) => {
    const replaced = parts[at - 1]?.removed ? notIn(added, parts[at - 1]?.value) : [];
    if (part.added) return paired(replaced, notIn(removed, part.value));
    return part.removed && !parts[at + 1]?.added ? paired(notIn(added, part.value), []) : [];
  });
}

/** Each sentence or cell that differs from the parent's text, with the sources that moved it. */
export function changesBetween(
  before: readonly Block[],
  after: readonly Block[],
  article: Article,
  update: SourceUpdate | undefined,
): TextChange[] {
  const evidence = new Map(publishedLeaves(article).map((leaf) => [leaf.id, leaf.evidence]));
  const earlier = claimsIn(before, []);
  const later = claimsIn(after, []);
  const cells = (claims: Claim[]): Claim[] => claims.filter(({ cell }) => cell);
  const prose = (claims: Claim[]): Claim[] => claims.filter(({ cell }) => !cell);
  function position([old, now]: Pair): number {
    if (now) return later.indexOf(now);
    return old ? earlier.indexOf(old) : 0;
  }
  const pairs = [...changedSentences(prose(earlier), prose(later)), ...changedCells(cells(earlier), cells(later))].sort(
    (a, b) => position(a) - position(b),
  );
  return pairs.flatMap(([old, now]): TextChange | [] => {
    const claim = now ?? old;
    if (!claim) return [];
    const cited = (evidence.get(now?.sentence.id) ?? [])
      .map(({ source }) => source)
      .filter((source) => update?.sources.includes(source));
    return {
      id: claim.sentence.id,
      place: placeInText(claim),
      before: old?.sentence.text ?? null,
      after: now?.sentence.text ?? null,
      sources: [...new Set([...cited, ...(update?.moved[old?.sentence.id ?? ""] ?? [])])],
    };
  });
}
