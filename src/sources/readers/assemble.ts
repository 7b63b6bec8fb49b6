import type { Document, Part } from "../document.ts";
import { findDate } from "./date.ts";
import { plainText } from "./plain.ts";

/** The last step of every reader. The parts may still hold line breaks, by which a date line is recognised. */
export function assemble(raw: Part[], stated: Partial<Omit<Document, "parts">> = {}): Document {
  const filled = raw.filter((part) => plainText(part.text) !== "");
  const parts = filled.map((part) => (part.kind === "code" ? part : { ...part, text: plainText(part.text) }));
  return {
    title: stated.title ?? titleOf(parts),
    date: stated.date ?? findDate(filled),
    parts,
    warnings: stated.warnings ?? [],
  };
}

/** A lesser heading is the title only where it opens the document: further down it names a section. */
function titleOf(parts: Part[]): string | null {
  const top = parts.find((part) => part.kind === "heading" && part.level === 1);
  return (top ?? (parts[0]?.kind === "heading" ? parts[0] : undefined))?.text ?? null;
}
