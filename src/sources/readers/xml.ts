import { Parser } from "htmlparser2";
import { checkNesting } from "./limits.ts";

/**
 * `name` has no namespace prefix, since each program picks its own. `text` is what stands directly inside, and `at`
 * is the element's offset in its parent's.
 */
export type Tag = { name: string; attributes: Record<string, string>; children: Tag[]; text: string; at: number };

/**
 * An element that has a visitor is handed to it and left out of the tree, so a long sheet is never held whole.
 * Inside an element that `whole` names, nothing is visited.
 */
export function parseXml(
  xml: string,
  visitors: ReadonlyMap<string, (tag: Tag) => void> = new Map(),
  whole: readonly string[] = [],
): Tag {
  const root: Tag = { name: "", attributes: {}, children: [], text: "", at: 0 };
  const open = [root];
  let wholeOnes = 0;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        checkNesting(open.length);
        const at = open.at(-1)?.text.length ?? 0;
        const tag = { name: name.slice(name.indexOf(":") + 1), attributes, children: [], text: "", at };
        if (whole.includes(tag.name)) wholeOnes += 1;
        open.push(tag);
      },
      ontext(text) {
        (open.at(-1) ?? root).text += text;
      },
      onclosetag() {
        const tag = open.pop() ?? root;
        if (whole.includes(tag.name)) wholeOnes -= 1;
        const visit = wholeOnes === 0 && visitors.get(tag.name);
        if (visit) visit(tag);
        else open.at(-1)?.children.push(tag);
      },
    },
    { xmlMode: true },
  );
  parser.write(xml);
  if (open.length > 1) throw new Error("the XML is cut short");
  parser.end();
  return root;
}

/** The outermost elements of that name, in document order. */
export function findAll(tag: Tag | undefined, name: string): Tag[] {
  return tag?.children.flatMap((child) => (child.name === name ? [child] : findAll(child, name))) ?? [];
}

export const find = (tag: Tag | undefined, name: string): Tag | undefined => findAll(tag, name)[0];

export const childOf = (tag: Tag | undefined, name: string): Tag | undefined =>
  tag?.children.find((child) => child.name === name);

/** The value of an attribute such as `r:id`, whatever its prefix. */
export function prefixed(tag: Tag | undefined, name: string): string {
  for (const key in tag?.attributes) if (key.endsWith(`:${name}`)) return tag.attributes[key] ?? "";
  return "";
}

export const isOn = (value: string | undefined): boolean => value === "1" || value === "true";
