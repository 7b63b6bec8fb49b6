import type { Nodes, PhrasingContent, Root } from "mdast";
import { BETWEEN_PARTS, type Part, withoutLabel } from "../../sources/document.ts";
import { htmlBlocks } from "../../sources/readers/html.ts";
import { checkNesting } from "../../sources/readers/limits.ts";
import { PICTURE } from "../../sources/readers/plain.ts";
import { readText } from "../../sources/readers/text.ts";
import { added, joined, type Located, locate } from "./located.ts";
import { parseMarkdown } from "./markdown.ts";

/** A link, a footnote's definition or a comment, and where in the file it stands. */
export interface Mark {
  kind: "link" | "footnote" | "comment";
  value: string;
  offset: number;
}

/** A paragraph, heading, item or row of a document that is being checked. Code is one only where it calls a method. */
export interface Unit extends Located {
  kind: Part["kind"];
  level?: number | undefined;
  /** Where a file has no lines: "page 3". */
  place?: string;
  /** Its number in a numbered list. */
  number?: number | undefined;
  /** Its number where that is no list's: "3.1", "(b)". */
  label?: string | undefined;
  /** How many list items it stands inside. */
  depth?: number;
  /** It follows the first paragraph of its list item. */
  continues?: true;
  /** A row's cells, and on a table's first row the names of the columns. */
  cells?: string[] | undefined;
  columns?: string[] | undefined;
  marks: Mark[];
  /** How many of its characters are the text of links. */
  linked: number;
}

const COMMENT = /<!--([\s\S]*?)-->/g;

/** Offsets count in the parts' texts, joined as a check's `final_output` has them. */
export function unitsOfParts(parts: readonly Part[]): Unit[] {
  let next = 0;
  return parts.flatMap(({ kind, text: whole, label, level, place, cells, table }): Unit[] => {
    const text = withoutLabel({ text: whole, label });
    const start = next + whole.length - text.length;
    next += whole.length + BETWEEN_PARTS.length;
    const offsets = Array.from({ length: text.length }, (_, at) => start + at);
    const columns = table && (table.header.at(-1) ?? []);
    return kind === "code" ? [] : [{ text, offsets, kind, level, place, label, cells, columns, marks: [], linked: 0 }];
  });
}

export function unitsOfText(file: string): Unit[] {
  const lineStarts = [
    0,
    ...Array.from(file.matchAll(/\r\n|[\n\r\u0085\u2028\u2029]/g), (end) => end.index + end[0].length),
  ];
  return readText(file).parts.flatMap(({ kind, text, label, level, place }) => {
    const start = lineStarts[Number(place.replace("line ", "")) - 1] ?? 0;
    const [marker = "", number] = (kind === "item" && /^\s*(?:(\d+)[.)])?/.exec(file.slice(start, start + 40))) || [];
    return kind === "code"
      ? []
      : {
          ...locate(withoutLabel({ text, label }), file, start + marker.length),
          kind,
          level,
          number: number ? Number(number) : undefined,
          label: number ? undefined : label,
          marks: [],
          linked: 0,
        };
  });
}

export function unitsOfMarkdown(file: string): Unit[] {
  const root: Root = parseMarkdown(file);
  const span = ({ position }: Nodes): [number, number] => [position?.start.offset ?? 0, position?.end.offset ?? 0];
  const blanked = file.replace(COMMENT, (comment) => " ".repeat(comment.length));
  const definitions = new Map<string, string>();
  const collect = (node: Nodes): void => {
    if (node.type === "definition") definitions.set(node.identifier, node.url);
    else if (node.type === "footnoteDefinition") definitions.set(`^${node.identifier}`, file.slice(...span(node)));
    else if ("children" in node) node.children.forEach(collect);
  };
  root.children.forEach((node) => void (node.type !== "paragraph" && collect(node)));

  const commentsIn = (html: string, start: number): Mark[] =>
    Array.from(html.matchAll(COMMENT), (comment) => ({
      kind: "comment",
      value: comment[1] ?? "",
      offset: start + comment.index,
    }));

  function unitOf(kind: Unit["kind"], cells: readonly PhrasingContent[][], labels: readonly string[] = []): Unit {
    const marks: Mark[] = [];
    let linked = 0;
    function read(node: PhrasingContent, depth: number): Located {
      checkNesting(depth);
      const [start, end] = span(node);
      if (node.type === "text") return locate(node.value, file, start, end);
      if (node.type === "inlineCode") return locate(`\`${node.value}\``, file, start, end);
      if (node.type === "break") return added(" ");
      if (node.type === "html") marks.push(...commentsIn(node.value, start));
      if (node.type === "footnoteReference")
        marks.push({ kind: "footnote", value: definitions.get(`^${node.identifier}`) ?? "", offset: start });
      if (!("children" in node) || node.type === "delete")
        return added(node.type === "html" && /^<br/i.test(node.value) ? " " : "");
      const inner = joined(node.children.map((child) => read(child, depth + 1)));
      if (node.type !== "link" && node.type !== "linkReference") return inner;
      const isNumber = /^\[?\d+\]?$/.test(inner.text);
      const value = node.type === "link" ? node.url : (definitions.get(node.identifier) ?? "");
      marks.push({ kind: isNumber ? "footnote" : "link", value, offset: start + (isNumber ? 0 : 1) });
      linked += inner.text.length;
      return isNumber ? added("") : inner;
    }
    const pieces = cells.flatMap((cell, at) => {
      const text = joined(cell.map((node) => read(node, 0)));
      return text.text.trim() ? [added(`${at > 0 ? "; " : ""}${labels[at] ? `${labels[at]}: ` : ""}`), text] : [];
    });
    return { ...joined(pieces), kind, marks, linked };
  }

  function unitsOf(node: Nodes, kind: Unit["kind"], depth: number): Unit[] {
    checkNesting(depth);
    const [start, end] = span(node);
    if (node.type === "heading") return [{ ...unitOf("heading", [node.children]), level: node.depth }];
    if (node.type === "paragraph") return [unitOf(kind, [node.children])];
    if (node.type === "code" && /\w\.\w+\(/.test(node.value)) {
      const first = /^\s*(?:```|~~~)/.test(file.slice(start, end)) ? file.indexOf("\n", start) : start;
      return [{ ...locate(node.value, file, first, end), kind: "code", marks: [], linked: 0 }];
    }
    if (node.type === "table") {
      const [header, ...rows] = node.children.map((row) => row.children.map((cell) => cell.children));
      const labels = header?.map((cell) => unitOf("row", [cell]).text);
      return rows.map((cells, at) => ({
        ...unitOf("row", cells, labels),
        cells: cells.map((cell) => unitOf("row", [cell]).text),
        columns: at === 0 ? labels : undefined,
      }));
    }
    if (node.type === "html") {
      // A comment at the start of a line makes HTML of the rest of that line, sentences included.
      const texts = htmlBlocks(node.value).flatMap(({ kind, text, offset }): Unit | never[] =>
        kind === "code"
          ? []
          : {
              ...locate(text.replaceAll(PICTURE, "").trim(), blanked, start + offset, end),
              kind,
              marks: [],
              linked: 0,
            },
      );
      return [{ ...added(""), kind, marks: commentsIn(node.value, start), linked: 0 }, ...texts];
    }
    if (node.type === "list") {
      return node.children.flatMap((item, at) =>
        unitsOf(item, "item", depth + 1).map((unit, part): Unit => {
          if (part === 0) return { ...unit, depth: 0, number: node.ordered ? (node.start ?? 1) + at : unit.number };
          return { ...unit, depth: (unit.depth ?? 0) + 1, ...(unit.depth === undefined && { continues: true }) };
        }),
      );
    }
    return "children" in node && node.type !== "footnoteDefinition"
      ? node.children.flatMap((child) => unitsOf(child, kind, depth + 1))
      : [];
  }
  return unitsOf(root, "paragraph", 0);
}
