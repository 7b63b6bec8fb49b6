/** A cell, a paragraph, a content control or a blank of a form. */
export interface Spot {
  /** Short, and the same each time that the same bytes are read: "c17", or "s1.C4" in a workbook. */
  id: string;
  /** Where a person finds it: "sheet Security, C4", or "table 2, row 3, column 2". */
  place: string;
  /** What it shows. */
  text: string;
  /** It can take an answer. A formula, a locked cell and a heading can't. */
  writable: boolean;
  /** Its text only marks the blank: "Click or tap here to enter text", "____", "[Company name]", grey italics in a cell, an empty box. */
  isPrompt?: true;
  /** All that its drop-down list, or its check box, allows. A box has TICKED and NOT_TICKED of text/boxes.ts. */
  choices?: string[];
}

/** A sheet, or the body of a Word file. Each line is a row or a paragraph, with its spots from left to right. */
export interface FormSection {
  name: string;
  lines: Spot[][];
}

/** What goes into one spot. Without `text` the spot stays as it is, and only gets its `note`. */
export interface Entry {
  spot: string;
  text?: string;
  /** Set where a sheet should hold the text as a real number, or as a real date (YYYY-MM-DD). 99.9% is 99.9 and "%". */
  value?: { number: number; unit?: string } | { date: string };
  /** What the cited copy says beside it: its evidence, or why it is open or fails. */
  note?: string;
}

/** A form that has been read, and can be filled once. */
export interface OpenForm {
  sections: FormSection[];
  /** Takes out what an earlier run's cited copy says beside its answers. Tells whether there was any. */
  removeEvidence(): boolean;
  /** Takes at most one entry for each spot, and text only for those that are writable. */
  fill(entries: readonly Entry[]): void;
}
