const isPath = (source: string): boolean =>
  !/^[a-z][a-z\d+.-]+:\/\//i.test(source) && /^(?:[\\/~]|[a-z]:[\\/])|\.\w{1,8}(?: \([^()]*\))?$/i.test(source);

/** The last few parts of a path. */
const pathEnd = (path: string, parts: number): string => path.split(/[\\/]/).filter(Boolean).slice(-parts).join("/");

/** Gives a file's name, with only as many of its folders as tell it from the other files in `all`. */
export function shortNames(all: readonly string[]): (source: string) => string {
  const paths = new Set([...new Set(all)].map((path) => pathEnd(path, Infinity)));
  /** For each number of parts: how many paths have each end. */
  const counts = new Map<number, Map<string, number>>();
  function countEnds(parts: number): Map<string, number> {
    const ends = new Map<string, number>();
    for (const path of paths) {
      const end = pathEnd(path, parts);
      ends.set(end, (ends.get(end) ?? 0) + 1);
    }
    counts.set(parts, ends);
    return ends;
  }
  return (source) => {
    if (!isPath(source)) return source;
    const itself = paths.has(pathEnd(source, Infinity)) ? 1 : 0;
    for (let parts = 1; ; parts++) {
      const end = pathEnd(source, parts);
      const alike = (counts.get(parts) ?? countEnds(parts)).get(end) ?? 0;
      if (alike <= itself) return end;
    }
  };
}

/** For one file. To name many, use `shortNames`. */
export const shortName = (source: string, others: readonly string[] = []): string => shortNames(others)(source);

/** For a message that is shown beside a text, and so is handed on with it. */
export const withoutFolders = (message: string): string =>
  message.replace(/(?<=^|[\s("“])(?:~?\/|[A-Za-z]:\\)(?:[^\\/:,;"“”\n]+[\\/])+/g, "");
