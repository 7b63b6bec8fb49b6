/** The number in a place such as "page 12". Both the server and the pages use it. */
export function pageIn(place: string): number | undefined {
  const number = /^page (\d+)/.exec(place)?.[1];
  return number ? Number(number) : undefined;
}
