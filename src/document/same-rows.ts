// The desk's page and its server must agree on which typed row is which checked one, so both use this.

const sharedCells = (row: readonly string[], other: readonly string[]): number =>
  row.filter((text) => text !== "" && other.includes(text)).length;

/** For each row, the place of the earlier row that it still is, or -1. The rows that are most alike are paired first. */
export function matchRows(rows: readonly string[][], earlier: readonly string[][]): number[] {
  const free = new Set(earlier.keys());
  const joined = earlier.map((row) => JSON.stringify(row));
  const places = rows.map((row) => {
    const wanted = JSON.stringify(row);
    const place = joined.findIndex((each, at) => each === wanted && free.has(at));
    free.delete(place);
    return place;
  });

  const pairs = rows.flatMap((row, at) => {
    if (places[at] !== -1) return [];
    return [...free].map((place) => ({ at, place, shared: sharedCells(row, earlier[place] ?? []) }));
  });
  for (const { at, place, shared } of pairs.sort((a, b) => b.shared - a.shared)) {
    if (shared === 0 || places[at] !== -1 || !free.has(place)) continue;
    places[at] = place;
    free.delete(place);
  }
  return places;
}

/** For each cell, the column of the earlier cell with the same words, or -1. A column may have come or gone. */
export function matchCells(row: readonly string[], earlier: readonly string[]): number[] {
  const columns = row.map((text, column) => (text === earlier[column] ? column : -1));
  for (const [column, text] of row.entries()) {
    if (columns[column] === -1)
      columns[column] = earlier.findIndex((each, at) => each === text && !columns.includes(at));
  }
  return columns;
}
