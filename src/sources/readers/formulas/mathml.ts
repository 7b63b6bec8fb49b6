import { APART } from "../plain.ts";
import type { Tag } from "../xml.ts";
import { fraction, matrix, root, scripted, withPlainLetters } from "./notation.ts";

/** A formula of a web page, a book or an OpenDocument file. */
export function mathmlText(tag: Tag): string {
  const { name, attributes, children } = tag;
  if (/^(?:annotation(?:-xml)?|mphantom)$/.test(name)) return "";
  if (name === "mtable") return matrix(children.map((row) => row.children.map(mathmlText)));
  const parts = children.map(mathmlText);
  const [first = "", second = "", third = ""] = parts;

  switch (name) {
    case "mfrac":
      if (Number.parseFloat(attributes.linethickness ?? "") === 0) return matrix([[first], [second]]);
      return fraction(first, second);
    case "msqrt":
      return root(parts.join(""));
    case "mroot":
      return root(first, second);
    case "msup":
      return scripted(first, "", second);
    case "mover":
      return attributes.accent === "true" ? first + second : scripted(first, "", second);
    case "msub":
    case "munder":
      return scripted(first, second, "");
    case "msubsup":
    case "munderover":
      return scripted(first, second, third) + APART;
    case "mmultiscripts":
      return withScriptsOnBothSides(tag, parts);
    case "mfenced":
      return (attributes.open ?? "(") + parts.join(attributes.separators?.charAt(0) ?? ",") + (attributes.close ?? ")");
    case "mspace":
      return APART;
    case "maction":
    case "semantics":
      return first;
    case "mtext":
      return APART + tag.text + APART;
    case "mi":
      // The name of a function or a quantity, as against the letters of a product.
      return /\p{L}{2}/u.test(tag.text) ? APART + tag.text.trim() + APART : withPlainLetters(tag.text.trim());
    default:
      return withPlainLetters(tag.text.trim()) + parts.join("");
  }
}

function withScriptsOnBothSides({ children }: Tag, parts: readonly string[]): string {
  const divider = children.findIndex(({ name }) => name === "mprescripts");
  const scripts = (texts: readonly string[]): string =>
    texts.map((text, at) => (at % 2 === 0 ? scripted("", text, "") : scripted("", "", text))).join("");
  if (divider < 0) return (parts[0] ?? "") + scripts(parts.slice(1));
  return APART + scripts(parts.slice(divider + 1)) + parts[0] + scripts(parts.slice(1, divider));
}
