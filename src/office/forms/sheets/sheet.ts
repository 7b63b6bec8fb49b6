import { isOn } from "../../../sources/readers/xml.ts";
import type { XmlElement } from "../../xml.ts";
import { address, contains, type Position, parsePosition, parseRange, type Range, rangeAt } from "./ranges.ts";

export type Cell = Position & { element: XmlElement };

const DEFAULT_WIDTH = 8.43;
const DEFAULT_HEIGHT = 15;

/** The grid of one worksheet, to read and to add to. */
export class Sheet {
  readonly merges: Range[];
  readonly isProtected: boolean;
  readonly #data: XmlElement;
  readonly #rows = new Map<number, XmlElement>();
  readonly #cells = new Map<number, Map<number, Cell>>();
  readonly #mergesByRow = new Map<number, Range[]>();
  /** A row or a cell need not give its address, so each one's number is kept here. */
  readonly #numbers = new Map<XmlElement, number>();

  constructor(
    readonly name: string,
    readonly path: string,
    readonly root: XmlElement,
    readonly isVisible: boolean,
  ) {
    const data = root.child("sheetData");
    if (!data) throw new Error(`sheet ${name} has no cells`);
    this.#data = data;
    this.merges = root.child("mergeCells")?.children.map(({ attributes }) => parseRange(attributes.ref)) ?? [];
    this.isProtected = isOn(root.child("sheetProtection")?.attributes.sheet);
    let row = 0;
    for (const rowElement of data.findAll("row")) {
      row = Number(rowElement.attributes.r) || row + 1;
      this.#registerRow(row, rowElement);
      let column = 0;
      for (const element of rowElement.findAll("c")) {
        column = parsePosition(element.attributes.r ?? "").column || column + 1;
        this.#registerCell({ row, column, element });
      }
    }
  }

  cells(): Cell[] {
    return [...this.#rows.keys()].flatMap((row) => this.cellsInRow(row));
  }

  cellsInRow(row: number): Cell[] {
    return [...(this.#cells.get(row)?.values() ?? [])];
  }

  cell({ row, column }: Position): XmlElement | undefined {
    return this.#cells.get(row)?.get(column)?.element;
  }

  /** The merged range that covers a cell, or the cell alone. */
  extent(position: Position): Range {
    const { row } = position;
    const merges = this.#mergesByRow.get(row) ?? this.merges.filter(({ top, bottom }) => top <= row && row <= bottom);
    this.#mergesByRow.set(row, merges);
    return merges.find((merge) => contains(merge, position)) ?? rangeAt(position);
  }

  /** A cell that doesn't exist yet has the style of its row, or else of its column. */
  style(position: Position): number {
    const cell = this.cell(position);
    if (cell) return Number(cell.attributes.s ?? 0);
    const row = this.#rows.get(position.row)?.attributes;
    return Number((isOn(row?.customFormat) ? row?.s : this.#column(position.column)?.attributes.style) ?? 0);
  }

  isHidden({ row, column }: Position): boolean {
    return isOn(this.#rows.get(row)?.attributes.hidden) || isOn(this.#column(column)?.attributes.hidden);
  }

  hasOwnWidth(column: number): boolean {
    return isOn(this.#column(column)?.attributes.customWidth);
  }

  /** In characters. */
  width(column: number): number {
    return Number(this.#column(column)?.attributes.width ?? this.#defaults.defaultColWidth ?? DEFAULT_WIDTH);
  }

  /** In points. */
  height(row: number): number {
    return Number(this.#rows.get(row)?.attributes.ht ?? this.#defaults.defaultRowHeight ?? DEFAULT_HEIGHT);
  }

  /** Whether Excel works out the row's height when it opens the file. */
  fitsItself(row: number): boolean {
    return this.#rows.get(row)?.attributes.ht === undefined && !isOn(this.#defaults.customHeight);
  }

  /** One `col` can stand for many columns, so the others are split off it first. */
  setWidth(column: number, width: number): void {
    const list = this.root.ensure("cols", ["sheetPr", "dimension", "sheetViews", "sheetFormatPr"]);
    const element =
      this.#column(column) ??
      list.insertSorted(
        list.create("col", { min: column, max: column }),
        ({ attributes }) => Number(attributes.min) > column,
      );
    const { attributes } = element;
    if (Number(attributes.min) < column) element.before(list.create("col", { ...attributes, max: column - 1 }));
    if (Number(attributes.max) > column) element.after(list.create("col", { ...attributes, min: column + 1 }));
    element.set("min", column);
    element.set("max", column);
    element.set("width", width);
    element.set("customWidth", 1);
    element.set("hidden", undefined);
  }

  ensureRow(row: number): XmlElement {
    const found = this.#rows.get(row);
    if (found) return found;
    const element = this.#data.create("row", { r: row });
    this.#registerRow(row, element);
    return this.#data.insertSorted(element, (other) => (this.#numbers.get(other) ?? 0) > row);
  }

  ensureCell(position: Position): XmlElement {
    const found = this.cell(position);
    if (found) return found;
    const { row, column } = position;
    const rowElement = this.ensureRow(row);
    const element = rowElement.create("c", { r: address(position) });
    element.set("s", this.style(position) || undefined);
    this.#registerCell({ row, column, element });
    rowElement.set("spans", undefined);
    this.#extendDimension(position);
    return rowElement.insertSorted(element, (other) => (this.#numbers.get(other) ?? Infinity) > column);
  }

  #extendDimension({ row, column }: Position): void {
    const dimension = this.root.child("dimension");
    if (!dimension) return;
    const { top, left, bottom, right } = parseRange(dimension.attributes.ref);
    const first = address({ row: Math.min(top, row), column: Math.min(left, column) });
    const last = address({ row: Math.max(bottom, row), column: Math.max(right, column) });
    dimension.set("ref", `${first}:${last}`);
  }

  get #defaults(): Record<string, string> {
    return this.root.child("sheetFormatPr")?.attributes ?? {};
  }

  #column(column: number): XmlElement | undefined {
    return this.root
      .child("cols")
      ?.children.find(({ attributes }) => Number(attributes.min) <= column && column <= Number(attributes.max));
  }

  #registerRow(row: number, element: XmlElement): void {
    this.#rows.set(row, element);
    this.#cells.set(row, new Map());
    this.#numbers.set(element, row);
  }

  #registerCell(cell: Cell): void {
    this.#cells.get(cell.row)?.set(cell.column, cell);
    this.#numbers.set(cell.element, cell.column);
  }
}
