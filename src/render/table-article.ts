import { shortNames } from "../sources/names.ts";
import { type Cell, type Row, shownText } from "../table-result.ts";
import { type Article, byCode, type PublishedSentence, publishedRow } from "./article.ts";

/** A header or a row's name. It makes no claim, so nothing has checked it. */
const nameCell = (text: string): PublishedSentence => ({ ...byCode(text), by: null, literal: true });

function answerCell(cell: Cell): PublishedSentence {
  const { id, verdict, reason, evidence, calculation, edited, state, value, unit, partial } = cell;
  return {
    ...nameCell(shownText(cell)),
    id,
    verdict,
    reason,
    evidence,
    ...(calculation && { calculation }),
    ...(edited && { edited }),
    answer: { state, value, unit, partial },
  };
}

const columnNames = (row: Row): string[] => row.cells.map(({ column }) => column);

/** A row's name, with the other files that it stands for. */
function rowLabel({ name, sources = [], copies = [] }: Row, fileName: (source: string) => string): string {
  const remarks: string[] = [];
  if (copies.length > 0) remarks.push(`same as ${copies.map(fileName).join(", ")}`);
  if (sources.length > 1) remarks.push(`amended by ${sources.slice(1).map(fileName).join(", ")}`);
  return remarks.length > 0 ? `${name} (${remarks.join("; ")})` : name;
}

/** The rows as a table. Where a row's columns differ from those of the row before, as in a form, a new table starts. */
export function tableArticle(rows: readonly Row[], firstHeader: string): Article {
  const fileName = shortNames(rows.flatMap(({ sources = [], copies = [] }) => [...sources, ...copies]));
  const article: Article = [];
  let header: string | undefined;
  for (const row of rows) {
    const columns = JSON.stringify(columnNames(row));
    if (columns !== header) {
      const cells = [firstHeader, ...columnNames(row)].map(nameCell);
      article.push({ kind: "row", opens: true, sentences: [publishedRow(undefined, cells)] });
      header = columns;
    }
    const name = rowLabel(row, fileName);
    article.push({ kind: "row", sentences: [publishedRow(undefined, [nameCell(name), ...row.cells.map(answerCell)])] });
  }
  return article;
}
