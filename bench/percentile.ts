/** The value that this share of the values lies below, rounded. */
export const percentile = (share: number, values: readonly number[]): number =>
  Math.round(values.toSorted((a, b) => a - b)[Math.min(Math.floor(share * values.length), values.length - 1)] ?? 0);
