// Each note of a passage holds that whole passage, so most of a long state is strings that the item before has too.

/** In characters. */
const WORTH_LEAVING_OUT = 40;
/** The key that lists an item's fields which are as in the item before. Those are null, so that they keep their order. */
const SAME = "$same";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function withoutRepeatsOf(before: unknown, item: unknown): unknown {
  if (!isRecord(before) || !isRecord(item)) return item;
  const same = Object.keys(item).filter((key) => {
    const value = item[key];
    return typeof value === "string" && value.length >= WORTH_LEAVING_OUT && value === before[key];
  });
  if (same.length === 0) return item;
  const shortened: Record<string, unknown> = { ...item, [SAME]: same };
  for (const key of same) shortened[key] = null;
  return shortened;
}

/** A list without the long strings that an item repeats from the one before. Any other value is given back as it is. */
export const withoutRepeats = (value: unknown): unknown =>
  Array.isArray(value) ? value.map((item, at) => withoutRepeatsOf(value[at - 1], item)) : value;

/** Undoes `withoutRepeats`. The items then share their strings in memory too. */
export function withRepeats(value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  const items: unknown[] = [];
  for (const item of value) {
    const before = items.at(-1);
    if (!isRecord(item) || !isRecord(before) || !Array.isArray(item[SAME])) {
      items.push(item);
      continue;
    }
    const { [SAME]: _, ...whole } = item;
    for (const key of item[SAME]) whole[key] = before[key];
    items.push(whole);
  }
  return items;
}
