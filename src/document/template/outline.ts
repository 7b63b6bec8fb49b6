import type { Outline } from "../outline.ts";
import { hasFields, type TemplatePart } from "./parts.ts";

const LONGEST_GUIDANCE = 300;

/** What there is to research: the headings, each with the fields and tables under it. */
export function outlineOfTemplate(parts: readonly TemplatePart[]): Outline {
  const outline: Outline = { title: "", guidance: "", sections: [] };
  for (const part of parts) {
    const text = part.kind === "table" ? `A table: ${part.rows[0]?.join(", ")}` : part.text;
    const open = outline.sections.at(-1) ?? outline;
    if (part.kind === "table" || hasFields(text))
      open.guidance = `${open.guidance}\n${text}`.trim().slice(0, LONGEST_GUIDANCE);
    else if (part.kind === "heading" && part.level === 1) outline.title = text;
    else if (part.kind === "heading") outline.sections.push({ heading: text, level: part.level, guidance: "" });
  }
  return outline;
}
