import { Parser } from "htmlparser2";
import { checkNesting } from "./limits.ts";

/** `name` has no namespace prefix, since each program picks its own. `text` is what stands directly inside. */
export type Tag = { name: string; attributes: Record<string, string>; children: Tag[]; text: string };

/** An element that has a visitor is handed to it and left out of the tree, so a long sheet is never held whole. */
export function parseXml(xml: string, visitors: ReadonlyMap<string, (tag: Tag) => void> = new Map()): Tag {
  const root: Tag = { name: "", attributes: {}, children: [], text: "" };
  const open = [root];
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        checkNesting(open.length);
        open.push({ name: name.slice(name.indexOf(":") + 1), attributes, children: [], text: "" });
      },
      ontext(text) {
        (open.at(-1) ?? root).text += text;
      },
      onclosetag() {
        const tag = open.pop() ?? root;
        const visit = visitors.get(tag.name);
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

export function checkXmlNesting(xml: string): void {
  let depth = 0;
  new Parser({ onopentagname: () => checkNesting(++depth), onclosetag: () => depth-- }, { xmlMode: true }).end(xml);
}

/** The outermost elements of that name, in document order. */
export function findAll(tag: Tag | undefined, name: string): Tag[] {
  return tag?.children.flatMap((child) => (child.name === name ? [child] : findAll(child, name))) ?? [];
}

export const find = (tag: Tag | undefined, name: string): Tag | undefined => findAll(tag, name)[0];

/** The value of an attribute such as `r:id`, whatever its prefix. */
export function prefixed(tag: Tag | undefined, name: string): string {
  return Object.entries(tag?.attributes ?? {}).find(([key]) => key.endsWith(`:${name}`))?.[1] ?? "";
}

export const isOn = (value: string | undefined): boolean => value === "1" || value === "true";
