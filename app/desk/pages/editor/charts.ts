import type { Node } from "@tiptap/pm/model";
import { Decoration } from "@tiptap/pm/view";
import { evenText } from "../../../../src/document/stretches.ts";
import type { DeskBlock } from "../../api.ts";
import { plainOf } from "./convert.ts";
import { linesIn } from "./lines.ts";

function picture(svg: string): HTMLElement {
  const frame = Object.assign(document.createElement("div"), { className: "chart-picture" });
  frame.append(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  return frame;
}

/** Each chart under its title, as the last checked version draws it. A title that is being retyped is known by its turn. */
export function chartPictures(doc: Node, blocks: readonly DeskBlock[]): Decoration[] {
  const charts = blocks.filter(({ kind }) => kind === "chart");
  const titles = linesIn(doc)
    .flatMap(({ kind, cells: [words] }) => (kind === "chart" && words ? words : []))
    .map(({ node, start }) => ({ text: evenText(node.textContent), end: start + node.content.size + 1 }));
  return titles.flatMap(({ text, end }, at) => {
    const chart =
      titles.length === charts.length ? charts[at] : charts.find((each) => evenText(plainOf(each)) === text);
    return (chart?.pictures ?? []).map((svg) => Decoration.widget(end, () => picture(svg), { key: svg, side: -1 }));
  });
}
