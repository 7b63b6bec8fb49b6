const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LARGEST_IN_LETTERS = 3999;

/** A list's number in the style of its first one: "1", "01", "a", "A", "i" or "I". */
export function numeral(number: number, style = "1"): string {
  if (!/^[ai]$/i.test(style) || number < 1 || number > LARGEST_IN_LETTERS)
    return String(number).padStart(style === "01" ? 2 : 1, "0");
  let rest = number;
  const letters = /a/i.test(style)
    ? String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26))
    : ROMAN.map(([sign, value]) => {
        const times = Math.floor(rest / value);
        rest %= value;
        return sign.repeat(times);
      }).join("");
  return /[AI]/.test(style) ? letters.toUpperCase() : letters;
}

/** Counts the items of a list with levels. Each item starts the levels below it afresh. */
export class Counter {
  #numbers: number[] = [];

  /** The numbers of this item's level and of those above it. `startOf` gives a level's first number. */
  next(level: number, startOf: (level: number) => number): number[] {
    const above = Array.from({ length: level }, (_, each) => this.#numbers[each] ?? startOf(each));
    this.#numbers = [...above, (this.#numbers[level] ?? startOf(level) - 1) + 1];
    return this.#numbers;
  }

  restart(level: number, start: number): void {
    this.#numbers[level] = start - 1;
  }
}
