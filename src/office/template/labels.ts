import { isLabel } from "../../document/template/parts.ts";
import type { XmlElement } from "../xml.ts";
import { removeParagraph } from "./paragraphs.ts";
import type { LocatedPart } from "./read.ts";

// A field's label may stand in the cell beside it, and a person may reword it or delete the whole line.

function setLabel(cell: XmlElement, name: string): void {
  const [first, ...others] = cell.findAll("t");
  first?.setText(name);
  for (const text of others) text.setText("");
}

/** Puts the label that a line opens with into the label's cell, which is left empty if the line has none. */
export function withLabelAsWritten(located: LocatedPart, line: string): LocatedPart {
  const { label = "", labelCell } = located;
  if (!labelCell || line.toLowerCase().startsWith(label.toLowerCase().trim())) return located;
  const [opening = "", name = ""] = /^([^:]+): ?/.exec(line) ?? [];
  const hasLabel = name !== "" && isLabel(name);
  setLabel(labelCell, hasLabel ? name : "");
  return { ...located, label: hasLabel ? opening : "" };
}

export function removeWithLabel({ element, labelCell }: LocatedPart): void {
  const [row] = element.ancestors("tr");
  const [table] = element.ancestors("tbl");
  if (labelCell && row?.findAll("tc").length === 2 && table && table.findAll("tr").length > 1) {
    row.remove();
    return;
  }
  if (labelCell) setLabel(labelCell, "");
  removeParagraph(element);
}
