import { type CellPointer, ChartRequest } from "../chart-request.ts";

// The line of Markdown with which a model asks for a chart, and in which it sees one.

const CHART_FORM = `<chart type="bar" labels="Region" values="May; June" without="Total">Title</chart>`;

export const HOW_TO_CHART = `Only where the task asks for a chart, or a report plainly gains from one, put a line such as ${CHART_FORM} after a table, and code draws it from that table's cells. Its type is bar, line (over time) or share (parts of a whole); "labels" and "values" name columns, "without" names rows to leave out, and the title has no amounts. The "values" columns must have one unit, and only a figure in each cell.`;

const CHART_LINE = /^\s*<chart\b((?:"[^"]*"|[^">])*)>(.*)$/i;
const CHART_TAG = /<\/?chart\b(?:"[^"]*"|[^">])*>/gi;
const ATTRIBUTE = /(\w+)\s*=\s*(?:["“]([^"”]*)["”]|'([^']*)')/g;

export const isChartLine = (line: string): boolean => CHART_LINE.test(line);

/** The title is still Markdown. */
export function readChartLine(line: string): { chart: ChartRequest; title: string } {
  const [, attributes = "", title = ""] = CHART_LINE.exec(line) ?? [];
  const given = new Map(
    Array.from(attributes.matchAll(ATTRIBUTE), ([, name = "", double, single = ""]) => [name, double ?? single]),
  );
  const named = (attribute: string): CellPointer[] =>
    (given.get(attribute) ?? "").split(";").flatMap((name) => (name.trim() ? { name: name.trim() } : []));
  const type = ChartRequest.shape.type.catch("bar").parse(given.get("type")?.toLowerCase().replace("pie", "share"));
  const [labels] = named("labels");
  return {
    chart: { type, ...(labels && { labels }), values: named("values"), without: named("without") },
    title: title.replace(CHART_TAG, ""),
  };
}

export function showChartLine({ type, labels, values, without }: ChartRequest, title: string): string {
  function attribute(name: string, pointers: readonly CellPointer[]): string {
    const names = pointers.map((pointer) => pointer.name.replace(/[;"”]/g, " ")).join("; ");
    return names && ` ${name}="${names}"`;
  }
  const columns = attribute("labels", labels ? [labels] : []) + attribute("values", values);
  return `<chart type="${type}"${columns}${attribute("without", without)}>${title}</chart>`;
}
