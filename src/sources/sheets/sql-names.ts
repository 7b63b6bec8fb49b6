const RESERVED = new Set(
  `add all alter analyse analyze and any array as asc between both by case cast check collate column commit constraint create cross
  current_date current_time default delete desc distinct do drop else end escape except exists false fetch filter for foreign from full
  grant group having in index inner insert intersect interval into is join key leading left like limit natural not null offset on only or order outer over
  primary references returning right row select set some table then to trailing transaction true union unique update user using value values when where window with`.split(
    /\s+/,
  ),
);

/** A name that needs no quotes in SQL, and that `taken` doesn't have yet. */
export function sqlName(words: string, fallback: string, taken: Set<string>): string {
  const bare = words
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .slice(0, 40);
  const plain = RESERVED.has(bare) ? `${bare}_` : bare;
  const base = /^[a-z]/.test(bare) && !bare.startsWith("sqlite") ? plain : `${fallback}${bare && `_${bare}`}`;
  let name = base;
  for (let copy = 2; taken.has(name); copy++) name = `${base}_${copy}`;
  taken.add(name);
  return name;
}
