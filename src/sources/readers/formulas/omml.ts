import { APART } from "../plain.ts";
import { childOf, prefixed, type Tag } from "../xml.ts";
import { fraction, matrix, root, scripted, withPlainLetters } from "./notation.ts";

export const isEquation = ({ name }: Tag): boolean => name === "oMath" || name === "oMathPara";

/** An equation of Word or PowerPoint. `runText` gives a run's text, since each format has its own kind of run. */
export function equationText(tag: Tag, runText: (run: Tag) => string): string {
  const read = (child: Tag | undefined): string => (child ? equationText(child, runText) : "");
  const part = (name: string): string => read(childOf(tag, name));
  const parts = (parent: Tag, name: string): string[] => parent.children.filter((each) => each.name === name).map(read);

  switch (tag.name) {
    case "r":
      return withPlainLetters(runText(tag));
    case "del":
    case "moveFrom":
      return "";
    case "oMathPara":
      return parts(tag, "oMath").join("\n");
    case "f":
      if (setting(tag, "type") === "noBar") return matrix([[part("num")], [part("den")]]);
      return fraction(part("num"), part("den"));
    case "rad":
      return root(part("e"), part("deg"));
    case "sSup":
    case "sSub":
    case "sSubSup":
      return scripted(part("e"), part("sub"), part("sup"));
    case "sPre":
      return APART + scripted("", part("sub"), part("sup")) + part("e");
    case "limLow":
      return scripted(part("e"), part("lim"), "");
    case "limUpp":
      return scripted(part("e"), "", part("lim"));
    case "nary":
      return `${scripted(setting(tag, "chr") || "∫", part("sub"), part("sup"))} ${part("e")}`;
    case "func":
      return APART + part("fName") + APART + part("e");
    case "d": {
      const inside = parts(tag, "e").join(setting(tag, "sepChr") ?? "|");
      return (setting(tag, "begChr") ?? "(") + inside + (setting(tag, "endChr") ?? ")");
    }
    case "m":
      return matrix(tag.children.filter(({ name }) => name === "mr").map((row) => parts(row, "e")));
    case "eqArr":
      return matrix(parts(tag, "e").map((line) => [line.replaceAll("&", "")]));
    case "acc":
      return part("e") + (setting(tag, "chr") ?? "\u0302");
    case "bar":
      return part("e") + (setting(tag, "pos") === "top" ? "\u0305" : "\u0332");
    case "phant":
      return /^(?:0|off|false)$/.test(setting(tag, "show") ?? "") ? "" : part("e");
    default:
      return tag.name.endsWith("Pr") ? "" : tag.children.map(read).join("");
  }
}

/** RTF gives a setting as text, and XML as an attribute. */
function setting(tag: Tag, name: string): string | undefined {
  const found = childOf(childOf(tag, `${tag.name}Pr`), name);
  return found && (prefixed(found, "val") || found.text.trim());
}
