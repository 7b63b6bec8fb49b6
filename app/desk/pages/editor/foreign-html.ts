import { subscript, superscript } from "../../../../src/text/raised.ts";

const BLOCKS = "p, div, li, ul, ol, pre, blockquote, h1, h2, h3, h4, h5, h6, br";

const select = (root: ParentNode, selector: string): HTMLElement[] => [...root.querySelectorAll<HTMLElement>(selector)];

function renamed(element: Element, tag: string): Element {
  const other = element.ownerDocument.createElement(tag);
  other.append(...element.childNodes);
  element.replaceWith(other);
  return other;
}

function wrapInside(element: Element, tag: string): void {
  const wrapper = element.ownerDocument.createElement(tag);
  wrapper.append(...element.childNodes);
  element.append(wrapper);
}

/** The page's security policy hides a pasted `style` from the editor, so what it says is put into tags. */
function stylesAsTags(body: HTMLElement): void {
  const { style } = document.createElement("span");
  for (const element of select(body, "[style]")) {
    style.cssText = element.getAttribute("style") ?? "";
    element.removeAttribute("style");
    if (style.display === "none") element.remove();
    if (/^(?:bold|[6-9]00)/.test(style.fontWeight)) wrapInside(element, "strong");
    if (style.fontStyle === "italic") wrapInside(element, "em");
    if (style.verticalAlign === "super") wrapInside(element, "sup");
    if (style.verticalAlign === "sub") wrapInside(element, "sub");
    if (style.textDecoration.includes("line-through")) wrapInside(element, "s");
    // Google Docs puts all that is copied into a <b> that is not bold.
    if (element.matches("b") && /^(?:normal|400)/.test(style.fontWeight)) renamed(element, "span");
  }
}

/** No download has merged cells. Such a cell keeps its first place, and the others that it covered are left empty. */
function unmergeCells({ rows, ownerDocument }: HTMLTableElement): void {
  /** For each column, how many more rows a cell above covers. */
  const covered: number[] = [];
  for (const row of rows) {
    const waiting = [...row.cells];
    const cells: HTMLElement[] = [];
    const empty = (): HTMLElement => ownerDocument.createElement("td");
    while (waiting.length > 0) {
      const cell = (covered[cells.length] ?? 0) > 0 ? undefined : waiting.shift();
      for (let across = 0; across < (cell?.colSpan ?? 1); across++) {
        if (cell) covered[cells.length] = cell.rowSpan;
        cells.push(cell && across === 0 ? cell : empty());
      }
      for (const name of ["colspan", "rowspan"]) cell?.removeAttribute(name);
    }
    row.replaceChildren(...cells);
    for (const [column, left] of covered.entries()) covered[column] = left - 1;
  }
}

/** A mail lays its whole text out in tables, and a table of data has one line in each cell. */
function simplifyTables(body: HTMLElement): void {
  for (const table of select(body, "table")) {
    if (!table.querySelector("table") && select(table, "td, th").length > 1) continue;
    const own = select(table, "thead, tbody, tfoot, tr, td, th").filter((part) => part.closest("table") === table);
    for (const part of [...own, table]) renamed(part, "div");
  }
  for (const table of body.querySelectorAll("table")) unmergeCells(table);
  for (const caption of select(body, "caption")) caption.closest("table")?.before(renamed(caption, "p"));
  for (const block of select(body, `:is(td, th) :is(${BLOCKS})`)) renamed(block, "span").append(" ");
}

/** Another program's HTML, in the few tags that the editor knows, and with nothing lost that changes its meaning. */
export function simplifyHtml(html: string): string {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  stylesAsTags(body);
  // Struck-out words would otherwise be read as standing.
  for (const struck of select(body, "s, strike, del")) struck.remove();
  // Google Docs raises both a span and another inside it.
  for (const raised of select(body, "sup:not(sup *)")) raised.replaceWith(superscript(raised.textContent));
  for (const lowered of select(body, "sub:not(sub *)")) lowered.replaceWith(subscript(lowered.textContent));
  for (const title of select(body, "p.MsoTitle")) renamed(title, "h1");
  simplifyTables(body);
  for (const lineBreak of select(body, ":is(h1, h2, h3, h4, h5, h6) br")) lineBreak.replaceWith(" ");
  for (const lineBreak of select(body, "br:not(pre *)")) renamed(lineBreak, "div");
  return body.innerHTML;
}
