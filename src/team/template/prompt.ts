import type { TeamState } from "../../../graphs/state.ts";
import { templateAsMarkdown } from "../../document/template/parts.ts";
import { fillsTemplate, partsToFill } from "./fit.ts";

const THE_TEMPLATE_IS = `the user's own form, and the text is that form filled in, whatever else is said of shape and opening. Its title, headings, table headers and wording outside brackets stay letter for letter and in order, and such wording needs no citation. Add no title, and turn no line into a table.
A bracket inside a line is a field: its value takes its place, cited. To tick a ☐, write ☒, cited. A bracket that is a paragraph says what to write there, and how. A table gets a row for each entry, or a sentence in its place if there is none.
Where the sources show that there was nothing (no decision, no deadline), say so in a few plain words. Where they don't tell, keep the bracket as it is, and in a cell put the column's name in brackets. Never guess. An open bracket is no fault, and code lists it: don't report it as a gap.`;

const THE_EXAMPLE_IS =
  "an earlier text, to follow in tone, length, turns of phrase and layout. It is about something else and is no source: no name, date, figure or decision may come from it.";

/** The user's template and their example of style, for those who write or review. The judge sees neither. */
export function showTemplateAndExample(state: TeamState): object {
  return {
    ...(fillsTemplate(state) && { template: templateAsMarkdown(partsToFill(state)), the_template_is: THE_TEMPLATE_IS }),
    ...(state.pattern?.example && { example: state.pattern.example, the_example_is: THE_EXAMPLE_IS }),
  };
}

/** In tokens: room for a writer to copy the template's wording. */
export const roomForTemplate = (state: TeamState): number =>
  Math.ceil(templateAsMarkdown(partsToFill(state)).length / 3);
