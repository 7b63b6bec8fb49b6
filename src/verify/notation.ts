// Other ways to write a number, turned into the digits that the rules read.

const POWER_OF_TEN = /(?<![\d.,])(?:(\d+(?:\.\d+)?) ?[×x] ?)?10(⁻?[⁰¹²³⁴-⁹]{1,2}(?![⁰¹²³⁴-⁹,])|\^-?\d{1,2}(?!\d))/g;
const FRACTION = /(?<![\d.,/])(?:(\d+) )?(\d{1,2})[/⁄](\d{1,2})(?![\d/])/g;

const inDigits = (value: number): string =>
  value.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 15 });

/** "3 × 10⁶" as "3000000". */
export const withPowersWorkedOut = (text: string): string =>
  text.replace(POWER_OF_TEN, (_, factor = "1", raised: string) => {
    const exponent = raised.normalize("NFKC").replace("−", "-").replace("^", "");
    return inDigits(Number(`${factor}e${exponent}`));
  });

/** "CO₂" is "CO2", as most people type it. */
export const withoutSubscripts = (text: string): string => text.replace(/[₀-₉]/g, (digit) => digit.normalize("NFKC"));

/** What else a source's fractions state: "2 1/2" is 2.5, and "1/3" is 33.33%. */
export function fractionsAsDecimals(text: string): string[] {
  const spelled = text.replace(/[¼-¾⅐-⅞]/g, (sign) => ` ${sign.normalize("NFKC")}`).replaceAll("  ", " ");
  return Array.from(spelled.matchAll(FRACTION)).flatMap(([, whole = "0", above, below]) => {
    const share = Number(above) / Number(below);
    return share < 1 ? [inDigits(Number(whole) + share), `${inDigits(100 * share)}%`] : [];
  });
}

/** A raised figure after "10" may as well be a note's mark. */
export const withoutRaised = (text: string): string => text.replace(/(?<=10)[⁰¹²³⁴-⁹]+/g, "");
