import { commonest, type Line } from "./lines.ts";

/** The type of the running text. */
export type Body = { size: number; font: string };

const PAGES_AROUND = 3;
/** A share of the text. Where a type has less, it isn't the body's. */
const ABSENT = 0.1;
/** Characters. Fewer say nothing about a stretch of pages. */
const ENOUGH_TEXT = 2000;

const lengthOf = (lines: readonly Line[]): number => lines.reduce((sum, { text }) => sum + text.length, 0);

function commonestType(lines: readonly Line[]): Body {
  return { size: commonest(lines, ({ size }) => size) ?? 0, font: commonest(lines, ({ fonts }) => fonts[0]) ?? "" };
}

/** Gives the body's type on a page. An annex that was bound in has its own. */
export function bodyTypes(lines: readonly Line[]): (page: number) => Body {
  const usual = commonestType(lines);
  const byPage: Line[][] = [];
  for (const line of lines) byPage[line.page] = [...(byPage[line.page] ?? []), line];
  const types = byPage.map((own, page) => {
    const isMostlyUsual = (near: readonly Line[]): boolean =>
      lengthOf(near.filter(({ size }) => size === usual.size)) >= ABSENT * lengthOf(near);
    const before = byPage.slice(Math.max(0, page - PAGES_AROUND), page + 1).flat();
    const after = byPage.slice(page, page + PAGES_AROUND + 1).flat();
    const annex = [after, before].find((near) => lengthOf(near) > ENOUGH_TEXT && !isMostlyUsual(near));
    return annex && !isMostlyUsual(own) ? commonestType(annex) : usual;
  });
  return (page) => types[page] ?? usual;
}
