/** What decides a heading's place in the outline. */
export type Heading = {
  text: string;
  /** Points by which its type is larger than the body's. */
  excess: number;
  /** The size of the body's type around it, which changes where an annex begins. */
  bodySize: number;
  /** It opens a page and stands over a table, as the title of a financial statement does. */
  titlesPage: boolean;
};

/** "Item 7A.", "PART II", "Note 3 —", or "3." alone. The word names the series. */
export const NUMBERED = /^(?:(\p{L}+) (\d{1,2}[A-Z]?|[IVX]+)(?:[.:](?!\d)| ?[-–—]|$)|(\d{1,2})\. )/u;

const SHORTEST_SERIES = 4;
/** A share of all headings. */
const RARE = 0.04;

const isCapitals = ({ text }: Heading): boolean => !/\p{Ll}/u.test(text);

/** The series of each numbered heading, where that series divides the text: other headings stand between its members. */
function seriesOf(headings: readonly Heading[]): (string | undefined)[] {
  const numbered = headings.map(({ text }) => {
    const [, word = "", number, bare] = NUMBERED.exec(text) ?? [];
    return { series: word.toLowerCase(), number: number ?? bare };
  });
  const dividing = [...new Set(numbered.map(({ series }) => series))].filter((series) => {
    const members = numbered.flatMap((each, at) => (each.number && each.series === series ? { ...each, at } : []));
    const parents = members.filter(({ at }, index) => (members[index + 1]?.at ?? 0) > at + 1);
    const numbers = new Set(members.map(({ number }) => number));
    return numbers.size >= SHORTEST_SERIES && parents.length >= members.length / 4;
  });
  return numbered.map(({ series, number }) => (number && dividing.includes(series) ? series : undefined));
}

/** The depth of each heading, from 1. Larger type ranks higher. In one size, a numbered series does, and then capitals. */
export function depthsOf(headings: readonly Heading[]): number[] {
  const series = seriesOf(headings);
  // A cover has sizes of its own, which nothing later would close. They join the next common size.
  const common = [...new Set(headings.map(({ excess }) => excess))].filter(
    (excess) => headings.filter((each) => each.excess === excess).length >= headings.length * RARE,
  );
  const sizeOf = ({ excess }: Heading): number => -common.filter((each) => each > excess).length;
  const lastOf = new Map<string, number>();
  let open: { heading: Heading; at: number }[] = [];
  return headings.map((heading, at) => {
    const own = series[at];
    const sibling = own === undefined ? undefined : lastOf.get(own);
    const isFirst = /^(?:1|I)$/.test(NUMBERED.exec(heading.text)?.slice(2).join("") ?? "");
    open = open.filter(({ heading: above, at: aboveAt }) => {
      if (above.bodySize !== heading.bodySize || (own !== undefined && series[aboveAt] === own)) return false;
      const isOuterSeries = series[aboveAt] !== undefined && !isInside(series, aboveAt, own);
      if (sibling !== undefined && !isFirst && aboveAt > sibling && !isOuterSeries) return false;
      if (sizeOf(above) !== sizeOf(heading)) return sizeOf(above) > sizeOf(heading);
      if (series[aboveAt] !== undefined) return isOuterSeries;
      return own === undefined && !heading.titlesPage && isCapitals(above) && !isCapitals(heading);
    });
    if (own !== undefined) lastOf.set(own, at);
    return open.push({ heading, at });
  });
}

/** Of two series, the one that starts later lies inside the other. */
function isInside(series: readonly (string | undefined)[], at: number, other: string | undefined): boolean {
  return other !== undefined && series.indexOf(series[at]) > series.indexOf(other);
}
