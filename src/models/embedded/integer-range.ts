/** GBNF alternatives that match exactly the integers from `min` to `max`. */
export function integerRange(min: number, max: number): string {
  if (min > max) throw new Error(`the schema asks for an integer from ${min} to ${max}, and there is none`);
  const negative = spans(Math.max(1, -max), -min).map((span) => `"-" ${span}`);
  return [...negative, ...spans(Math.max(0, min), max)].join(" | ");
}

/** Covers a range of whole numbers with patterns such as "12" [3-7] [0-9]{2}, each as wide as it can be. */
function spans(min: number, max: number): string[] {
  const patterns: string[] = [];
  for (let from = min; from <= max; ) {
    let free = 0;
    while (from > 0 && from % 10 ** (free + 1) === 0 && max - from >= 10 ** (free + 1) - 1) free++;
    const unit = 10 ** free;
    const leading = String(from / unit);
    const digit = Number(leading.at(-1));
    const count = Math.min(10 - digit, Math.floor((max - from + 1) / unit));
    const prefix = leading.length > 1 ? `"${leading.slice(0, -1)}" ` : "";
    patterns.push(`${prefix}[${digit}-${digit + count - 1}]${free > 0 ? ` [0-9]{${free}}` : ""}`);
    from += count * unit;
  }
  return patterns;
}
