import { Extension } from "@tiptap/core";
import { Plugin } from "@tiptap/pm/state";

const BULLET = /^\s*(?:[•◦▪●○‣]\s*|[-*–·]\s+)(?=\S)/;
const STEP = /^\s*(\d{1,3})[.)]\s+(?=\S)/;

type Kind = "ul" | "ol" | "table" | "p";

const cellCount = (line = ""): number => line.trimStart().split("\t").length;

function kindOf(line: string, at: number, lines: readonly string[]): Kind {
  if (BULLET.test(line)) return "ul";
  if (STEP.test(line)) return "ol";
  const hasLikeNeighbour = [lines[at - 1], lines[at + 1]].some((other) => cellCount(other) > 1);
  return cellCount(line) > 1 && hasLikeNeighbour ? "table" : "p";
}

const element = (tag: string, ...children: (Node | string)[]): HTMLElement => {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
};

function lineAs(kind: Kind, line: string): HTMLElement {
  if (kind === "table") return element("tr", ...line.split("\t").map((cell) => element("td", cell)));
  return element("li", line.replace(kind === "ul" ? BULLET : STEP, ""));
}

/** Several lines as HTML, if some have bullets, numbers or tabbed cells. Nothing else in them is taken for markup. */
function structured(text: string): string | undefined {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim());
  const kinds = lines.map(kindOf);
  if (lines.length < 2 || kinds.every((kind) => kind === "p")) return undefined;
  const body = element("div");
  for (const [at, line] of lines.entries()) {
    const kind = kinds[at] ?? "p";
    const number = Number(STEP.exec(line)?.[1]);
    const countsOn = kind !== "ol" || number === Number(STEP.exec(lines[at - 1] ?? "")?.[1]) + 1;
    if (kind === "p") body.append(element("p", line));
    else if (kind === kinds[at - 1] && countsOn) body.lastElementChild?.append(lineAs(kind, line));
    else body.append(Object.assign(element(kind, lineAs(kind, line)), kind === "ol" && { start: number }));
  }
  return body.innerHTML;
}

/** A list or a table that is pasted from a mail or a plain text stays one. */
export const PlainTextPaste = Extension.create({
  name: "plainTextPaste",
  addProseMirrorPlugins: () => [
    new Plugin({
      props: {
        handlePaste(view, { clipboardData }) {
          if (!clipboardData || clipboardData.getData("text/html")) return false;
          const html = structured(clipboardData.getData("text/plain"));
          return html !== undefined && !view.state.selection.$from.parent.type.spec.code && view.pasteHTML(html);
        },
      },
    }),
  ],
});
