const isPath = (source: string): boolean =>
  !/^[a-z][a-z\d+.-]+:\/\//i.test(source) && /^(?:[\\/~]|[a-z]:[\\/])|\.\w{1,8}(?: \([^()]*\))?$/i.test(source);

/** A file's name, with only as many of its folders as tell it from the other files. */
export function shortName(source: string, others: readonly string[] = []): string {
  if (!isPath(source)) return source;
  const end = (path: string, parts: number): string => path.split(/[\\/]/).filter(Boolean).slice(-parts).join("/");
  const rivals = others.filter((other) => end(other, Infinity) !== end(source, Infinity));
  let parts = 1;
  while (rivals.some((other) => end(other, parts) === end(source, parts))) parts++;
  return end(source, parts);
}

/** For a message that is shown beside a text, and so is handed on with it. */
export const withoutFolders = (message: string): string =>
  message.replace(/(?<=^|[\s("“])(?:~?\/|[A-Za-z]:\\)(?:[^\\/:,;"“”\n]+[\\/])+/g, "");
