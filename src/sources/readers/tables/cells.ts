const NO_VALUE = /^(?:n[/.]?[am]\.?|nan|null|none|tb[acd]|unknown|missing|pending|[-–—−]+)$/i;

const FOOTNOTE_MARKS = /(?<=[\d)%])(?: ?\(\p{Ll}\),?)+$/u;

export function kindOf(marked = ""): "words" | "year" | "number" | "date or range" {
  const cell = marked.endsWith(")") ? marked.replace(FOOTNOTE_MARKS, "") : marked;
  if (/\p{L}/u.test(cell) || !/\d/.test(cell)) return "words";
  if (/^(?:19|20)\d\d(?: ?(?:\(\d\)|[⁰¹²³⁴-⁹*]+))?$/.test(cell)) return "year";
  return /\d[-–/:]\d|\d\.\d\d?\.\d/.test(cell) ? "date or range" : "number";
}

/** An amount, with or without its unit. A year or a date may as well be a column's name. */
export const isFigure = (cell = ""): boolean =>
  kindOf(cell) === "number" || (/^\P{L}*\d[\d.,]*\s?\p{L}\S{0,5}$/u.test(cell) && !/^(?:19|20)\d\d/.test(cell));

export const isNoValue = (cell = ""): boolean => NO_VALUE.test(cell);
