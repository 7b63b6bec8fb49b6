import { legible } from "../layout.ts";

/** HTML that is safe to put in a page. A string never is: it is escaped wherever it goes. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content === false || content === null || content === undefined) return "";
  if (typeof content !== "object")
    return legible(`${content}`).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return "markup" in content ? content.markup : content.map(markupOf).join("");
}

/** A template whose values are escaped, in text and in quoted attributes. Its own indentation is dropped. */
export const html = (parts: TemplateStringsArray, ...values: Content[]): Html => ({
  markup: parts.map((part, at) => part.replace(/\n\s+/g, "\n") + markupOf(values[at])).join(""),
});
