import type { CellObject, WorkSheet } from "@e965/xlsx";
import { InputError, messageOf } from "../../errors.ts";
import { superscript } from "../../text/raised.ts";
import type { Document } from "../document.ts";
import { CellCount } from "./limits.ts";
import type { Row } from "./tables/sheet-rows.ts";
import { documentOfSheets, readSheets, readXlsx } from "./xlsx/index.ts";
import { type OldCell, oldCellsIn } from "./xlsx/old-styles.ts";

type Library = typeof import("@e965/xlsx");
type StyledCell = OldCell & { struck: boolean | undefined };

const NOT_INSTALLED = "the reader of .xls files is not installed; run `npm install @e965/xlsx`, or save it as .xlsx";
const DAMAGED = "damaged, or not an Excel workbook; open it in Excel and save it as .xlsx";
const PROTECTED = "password-protected; save a copy without the password";

const COMPOUND_FILE = "\xd0\xcf\x11\xe0";
/** Many programs export a web page's table, or Excel 2003's XML, under this extension. */
const MARKUP = /^[^<]{0,8}<.*<(?:table|(?:\w+:)?Worksheet)\b/is;

async function loadLibrary(): Promise<Library> {
  try {
    const library = await import("@e965/xlsx");
    library.set_cptable(await import("@e965/xlsx/dist/cpexcel"));
    return library;
  } catch (cause) {
    throw new InputError(NOT_INSTALLED, { cause });
  }
}

/** The library reports oddities on the console, and has no switch for that. `run` is synchronous, so nothing else is muted. */
function muted<T>(run: () => T): T {
  const { log, warn, error } = console;
  const ignore = (): void => {};
  Object.assign(console, { log: ignore, warn: ignore, error: ignore });
  try {
    return run();
  } finally {
    Object.assign(console, { log, warn, error });
  }
}

function withRunsApplied(text: string, { font, runs }: OldCell): string {
  const stretches = [{ start: 0, font }, ...runs].map(({ start, font }, at) => {
    const stretch = font?.struck ? "" : text.slice(start, runs[at]?.start);
    return font?.raised && runs.length > 0 ? superscript(stretch) : stretch;
  });
  return stretches.join("");
}

/** Takes struck words out of a cell that has others, and keeps what is raised apart from the figure before it. */
function applyFonts({ utils }: Library, sheet: WorkSheet, cells: readonly OldCell[]): StyledCell[] {
  const styled: StyledCell[] = [];
  for (const each of cells) {
    const cell: CellObject | undefined = sheet[utils.encode_cell({ r: each.row, c: each.column })];
    let struck = each.font?.struck;
    if (cell?.t === "s") {
      const standing = withRunsApplied(String(cell.v), each);
      struck = standing.trim() === "";
      if (!struck) cell.v = standing;
    }
    styled.push({ ...each, struck });
  }
  return styled;
}

function converted(
  library: Library,
  bytes: Buffer,
  isBinary: boolean,
): { xlsx: Uint8Array; cells: Map<string, StyledCell[]> } {
  const { CFB, read, write } = library;
  try {
    // `raw` keeps a web page's cells as they were typed.
    const workbook = read(bytes, { cellNF: true, cellStyles: true, raw: true });
    const stream = isBinary && CFB.find(CFB.read(bytes, { type: "buffer" }), "/Workbook")?.content;
    const stored = stream ? oldCellsIn(Buffer.from(stream)) : new Map<string, OldCell[]>();
    const cells = new Map<string, StyledCell[]>();
    for (const [name, sheet] of Object.entries(workbook.Sheets))
      cells.set(name, applyFonts(library, sheet, stored.get(name) ?? []));
    return { xlsx: write(workbook, { type: "buffer", bookType: "xlsx", cellStyles: true }), cells };
  } catch (cause) {
    throw new InputError(/password|encrypt/i.test(messageOf(cause)) ? PROTECTED : DAMAGED, { cause });
  }
}

function addStyles(rows: readonly Row[], cells: readonly StyledCell[]): void {
  const byNumber = new Map(rows.map((row) => [row.number, row]));
  for (const { row, column, font, indent, struck } of cells)
    Object.assign(byNumber.get(row + 1)?.facts?.[column] ?? {}, { bold: font?.bold, indent, struck });
}

/** An old Excel workbook is turned into a new one, so that one reader serves both. */
export async function readXls(given: Uint8Array): Promise<Document> {
  const bytes = Buffer.from(given);
  const start = bytes.toString("latin1", 0, 100_000);
  if (start.startsWith("PK")) return readXlsx(bytes);
  const isBinary = start.startsWith(COMPOUND_FILE);
  // The library would make a sheet of any bytes at all.
  if (!isBinary && !MARKUP.test(start)) throw new InputError(DAMAGED);
  const library = await loadLibrary();
  const { xlsx, cells } = muted(() => converted(library, bytes, isBinary));
  const count = new CellCount();
  const sheets = await readSheets(xlsx, count);
  for (const { name, rows } of sheets) addStyles(rows, cells.get(name) ?? []);
  return documentOfSheets(sheets, count);
}
