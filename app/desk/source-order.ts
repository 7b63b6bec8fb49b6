const NAMES = new Intl.Collator("en", { numeric: true });

/** The order of a collection's sources, on the server and on the page. */
export const bySourceName = (a: { name: string }, b: { name: string }): number => NAMES.compare(a.name, b.name);
