import { subscript, superscript } from "../../../text/raised.ts";
import type { Archive } from "../archive.ts";
import type { Block } from "../assemble.ts";
import { equationText } from "../formulas/omml.ts";
import type { CellCount } from "../limits.ts";
import { PICTURE } from "../plain.ts";
import { rowWriter } from "../tables/rows.ts";
import { formatted } from "../xlsx/values.ts";
import { childOf, find, findAll, parseXml, type Tag } from "../xml.ts";
import { withBarsJoined } from "./hidden-text.ts";
import type { Relation } from "./relations.ts";
import { isSymbolFont, privateSymbolText, symbolText } from "./symbols.ts";

/** What the charts and SmartArt diagrams among some relations say, by the relation's id. */
export async function drawingsIn(
  archive: Archive,
  relations: readonly Relation[],
  count: CellCount,
): Promise<Map<string, Block[]>> {
  const drawings = new Map<string, Block[]>();
  for (const { id, type, path } of relations) {
    if (!/^(?:chart|chartEx|diagramData)$/.test(type)) continue;
    const root = parseXml(archive.has(path) ? await archive.text(path) : "");
    const blocks: Block[] =
      type === "diagramData" ? paragraphsOf(root).map((text) => ({ kind: "item", text })) : chartBlocks(root, count);
    drawings.set(id, blocks.length > 0 ? blocks : [{ kind: "paragraph", text: PICTURE }]);
  }
  return drawings;
}

/** A chart reads as the table of its saved values, with a column for each series. */
function chartBlocks(root: Tag, count: CellCount): Block[] {
  const chart = find(root, "chart");
  const series = findAll(chart, "ser");
  const rows = new Map<string, string[]>();
  for (const [column, each] of series.entries()) {
    const categories = pointsOf(childOf(each, "cat") ?? childOf(each, "xVal"));
    for (const [index, value] of pointsOf(childOf(each, "val") ?? childOf(each, "yVal"))) {
      const category = categories.get(index) ?? "";
      const cells = rows.get(`${index} ${category}`) ?? [category, ...series.map(() => "")];
      count.add(1);
      cells[column + 1] = value;
      rows.set(`${index} ${category}`, cells);
    }
  }
  if (rows.size === 0) return [];
  const titles = [childOf(chart, "title"), ...findAll(find(chart, "plotArea"), "title")].map(nameIn).filter(Boolean);
  const write = rowWriter([["", ...series.map((each) => nameIn(childOf(each, "tx")))]], count);
  return [
    { kind: "paragraph", text: titles.length > 0 ? `Chart: ${titles.join("; ")}` : "Chart" },
    ...[...rows.values()].map((cells) => write({ cells })),
  ];
}

const nameIn = (tag: Tag | undefined): string =>
  [...paragraphsOf(tag), ...findAll(tag, "v").map(({ text }) => text)].join(" ");

/** The values as displayed, by their index. A category of an outer level holds until the next. */
function pointsOf(data: Tag | undefined): Map<number, string> {
  const code = find(data, "formatCode")?.text;
  const levels = findAll(data, "lvl");
  const [points = new Map<number, string>(), ...outer] = (levels.length > 0 ? levels : [data]).map(
    (level) =>
      new Map(
        findAll(level, "pt").map((point) => {
          const value = childOf(point, "v")?.text.trim() ?? "";
          const isNumber = code && value && Number.isFinite(Number(value));
          return [Number(point.attributes.idx), isNumber ? formatted(code, Number(value)) : value];
        }),
      ),
  );
  for (const level of outer) {
    let group = "";
    for (const [index, name] of points) {
      group = level.get(index) ?? group;
      points.set(index, `${group} ${name}`);
    }
  }
  return points;
}

export function paragraphsOf(tag: Tag | undefined): string[] {
  return findAll(tag, "p")
    .map(paragraphText)
    .filter((text) => text.trim() !== "");
}

export const paragraphText = (paragraph: Tag): string => withBarsJoined(paragraph.children.map(runText).join(""));

function runText(run: Tag): string {
  if (run.name === "br") return "\n";
  const equation = run.name === "r" ? undefined : (find(run, "oMathPara") ?? find(run, "oMath"));
  if (equation) return equationText(equation, runText);
  const properties = findAll(run, "rPr").at(-1);
  const { strike = "noStrike", baseline = "0" } = properties?.attributes ?? {};
  if (strike !== "noStrike") return "";
  const typed = findAll(run, "t")
    .map((piece) => piece.text)
    .join("");
  const fontFor = (script: string): string => childOf(properties, script)?.attributes.typeface ?? "";
  const text = isSymbolFont(fontFor("latin"))
    ? symbolText(fontFor("latin"), typed)
    : privateSymbolText(fontFor("sym"), typed);
  const rise = Number.parseFloat(baseline);
  if (rise > 0) return superscript(text);
  return rise < 0 ? subscript(text) : text;
}
