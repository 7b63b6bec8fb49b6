import { isFigure } from "./cells.ts";

/** "(years)", "(in days)", "in dollars", "(%)". */
const MEASURE = "(?:years|months|weeks|days|hours|times|dollars|cents|pence|percent|basis points|%)";
const STATED_MEASURE = new RegExp(String.raw`\((?:in )?${MEASURE}\)|\bin ${MEASURE}(?: \(\w\))?(?:$| >)`, "iu");
/** "Dividends per share", but not "Dividends ($2.00 per share)", whose row holds the sum paid. */
const RATE = /(?<![\d¢] ?)\bper[ -]\p{L}|\bEPS\b|\bratio\b|(?:%|\bpercent(?:age)?) (?:of|change)\b/iu;
const COUNT = /(?:^|> |average |total )number of\b/i;
const SHARES =
  /\baverage (?:\S+ ){0,4}shares\b|\bshares outstanding\b|\bnumber of (?:\S+ ){0,2}shares\b|^shares of\b|\((?:in )?shares\)|\bshare equivalents\b/i;
const MONEY = /\p{Sc}|\b(?:dollars|euros?|pounds|yen|usd|eur|gbp|chf)\b/iu;
/** "6 years", "2.5x". */
const FIGURE_WITH_UNIT = /(?:%\)?|\d ?(?:\p{Ll}{3,}|x))$/u;

/** A figure that needs a unit from elsewhere. */
export const isBareAmount = (cell: string): boolean => isFigure(cell) && !FIGURE_WITH_UNIT.test(cell);

/** Whether a row's label says that its figures measure something else than the table's unit does. */
export function measuresSomethingElse([label = "", ...values]: readonly string[], unit: string): boolean {
  const amounts = values.filter(isBareAmount);
  const hasMoney = amounts.some((amount) => MONEY.test(amount));
  if (STATED_MEASURE.test(label)) return true;
  // A sum in the working of a rate, such as the numerator of earnings per share, is a whole number.
  const hasDecimals = amounts.every((amount) => /\d\.\d/.test(amount));
  if (hasDecimals && RATE.test(label)) return !(/\bper\b/i.test(unit) && /\bper\b|\bEPS\b/i.test(label));
  if (hasMoney) return false;
  // The change between two percentages is in points.
  const percentages = values.slice(0, 2).filter((value) => /%\)?$/.test(value));
  if (hasDecimals && percentages.length === 2 && amounts.length === 1) return true;
  if (SHARES.test(label)) return MONEY.test(unit) && !/\bshares\b/i.test(unit);
  return COUNT.test(label);
}
