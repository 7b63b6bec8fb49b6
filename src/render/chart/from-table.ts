import { chartedTable } from "../../document/charted-table.ts";
import { EMPTY_CELL, isEmptyCell } from "../../document/draft.ts";
import { type CellFigure, cellFigure } from "../../text/cell-figures.ts";
import { isForeign } from "../../text/tags.ts";
import { type Article, isFailed, type PublishedSentence } from "../article.ts";
import { type Chart, MOST_SERIES, type Series, valuesIn } from "./chart.ts";
import { commonUnit, unitInHeader } from "./units.ts";

type Row = PublishedSentence[];

interface Column extends Series {
  /** That of its cells. */
  unit: string;
  headerUnit: string;
}

/** A circle with more slices can't be read. */
const MOST_SLICES = 6;
/** The labels of two slices that are thinner than this would run into each other. */
const SLIVER = 0.04;
const TOTAL = /^(?:grand |sub-?)?totals?\b|^all\b|^overall\b/i;
const TYPE_NAMES = { bar: "Bar chart", line: "Line chart", share: "Pie chart" };

/** No word that failed the check gets into a chart. */
const passedText = (cell: PublishedSentence | undefined): string =>
  !cell || isFailed(cell) ? "" : cell.text.replaceAll("`", "");

/** A last row that is set or named as a total, and adds up the others, stays out even if the writer forgot to say so. */
function endsInTotal(names: readonly (PublishedSentence | undefined)[], columns: readonly Series[]): boolean {
  const last = names.at(-1);
  const looksLikeOne = last?.emphasis?.some(({ strong }) => strong) || TOTAL.test(last?.original ?? last?.text ?? "");
  if (!looksLikeOne || names.length < 3) return false;
  return columns.some(({ points }) => {
    const total = points.at(-1)?.value ?? 0;
    const sum = points.slice(0, -1).reduce((all, { value }) => all + (value ?? 0), 0);
    const hasGap = points.some(({ value }) => value === null);
    // The parts may be rounded, and one of them may have been emptied.
    return Math.abs(total - sum) <= Math.abs(total) * 0.02 || (hasGap && total >= sum);
  });
}

/** Columns share an axis only if their cells, and their headers, give the same unit. */
function groupedByUnit(columns: readonly Column[]): Column[][] {
  const groups: Column[][] = [];
  const fullUnit = ({ unit, headerUnit }: Column): string =>
    headerUnit.includes(unit) ? headerUnit : unit + headerUnit;
  for (const column of columns) {
    const group = groups.find(
      (each) => each.length < MOST_SERIES && each.every((one) => fullUnit(one) === fullUnit(column)),
    );
    if (group) group.push(column);
    else groups.push([column]);
  }
  return groups;
}

/** A circle would misstate the whole if a part were missing or negative. Bars show those as they are. */
function canBeShares([only, ...more]: readonly Series[]): boolean {
  const values = only?.points.map(({ value }) => value ?? -1) ?? [];
  const areParts = values.every((value) => value >= 0) && values.some((value) => value > 0);
  const whole = values.reduce((sum, value) => sum + value, 0);
  const slivers = values.filter((value) => value < whole * SLIVER);
  return more.length === 0 && areParts && values.length <= MOST_SLICES && slivers.length < 2;
}

function measureText([first, ...more]: readonly Column[]): string {
  const { name = "", unit = "", headerUnit = "" } = first ?? {};
  if (more.length > 0) return headerUnit.includes(unit) ? headerUnit : `${unit} ${headerUnit}`.trim();
  return name.includes(unit) ? name : `${name} (${unit})`.trim();
}

/** Only in English does it have words of code's own. */
function describe({ type, title, measure, categories, series, language }: Omit<Chart, "description">): string {
  const figures = series.map(({ name, points }) => {
    const pairs = points.map(({ text }, at) => `${categories[at]}: ${text}`).join("; ");
    return `${series.length > 1 ? name : measure} – ${pairs}`;
  });
  const parts = [isForeign(language) ? "" : TYPE_NAMES[type], title, ...figures];
  return parts.flatMap((part) => (part ? `${part.replace(/\.$/, "")}.` : [])).join(" ");
}

/**
 * Reads the chart at a place in an article from its table's cells. Columns in different units get a chart each, and
 * only the first has the title. There is none where the table has too few figures.
 */
export function chartsAt(article: Article, at: number, title: string, language: string | undefined): Chart[] {
  const request = article[at]?.chart;
  const table = chartedTable(article, at);
  if (!request || !table) return [];

  function figureIn(cell: PublishedSentence | undefined): CellFigure | undefined {
    if (!cell || isFailed(cell)) return undefined;
    return cell.original ? cellFigure(cell.original, request?.translatedFrom) : cellFigure(cell.text, language);
  }
  function readColumn(rows: readonly Row[], place: number): Column[] {
    const figures = rows.map((row) => figureIn(row[place]));
    const unit = commonUnit(figures);
    if (unit === undefined) return [];
    const points = figures.map((figure, row) =>
      figure?.unit === unit
        ? { value: figure.value, text: passedText(rows[row]?.[place]) }
        : { value: null, text: EMPTY_CELL },
    );
    const name = passedText(table?.header[place]);
    return [{ name, points, unit, headerUnit: unitInHeader(name) }];
  }
  const columnsOver = (rows: readonly Row[]): Column[] => table.values.flatMap((place) => readColumn(rows, place));

  const asked = table.rows.filter((_, row) => !table.without.includes(row));
  const names = asked.map((row) => row[table.labels]);
  const rows = endsInTotal(names, columnsOver(asked)) ? asked.slice(0, -1) : asked;
  const categories = rows
    .map((row) => passedText(row[table.labels]))
    .map((text) => (isEmptyCell({ text }) ? EMPTY_CELL : text));
  const groups = groupedByUnit(columnsOver(rows)).filter((columns) => valuesIn(columns).length > 1);

  return groups.map((columns, nth) => {
    const chart = {
      type: request.type === "share" && !canBeShares(columns) ? "bar" : request.type,
      title: nth === 0 ? title : "",
      unit: columns[0]?.headerUnit || (columns[0]?.unit ?? ""),
      measure: measureText(columns),
      categoryName: passedText(table.header[table.labels]),
      categories,
      series: columns.map(({ name, points }) => ({ name, points })),
      language,
    };
    return { ...chart, description: describe(chart) };
  });
}
