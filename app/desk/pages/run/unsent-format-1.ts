import type { JSONContent } from "@tiptap/core";
import type { TypedBlock } from "../../../../src/change.ts";
import type { Run } from "../../../../src/document/emphasis.ts";

const runsIn = ({ content = [] }: JSONContent): Run[] =>
  content.map(({ text = "", marks = [] }) => {
    const has = (name: string): boolean => marks.some(({ type }) => type === name);
    const words = has("code") ? `\`${text}\`` : text;
    return has("strong") || has("em") ? { text: words, strong: has("strong") } : { text: words };
  });

/** Typing that an earlier release left in the browser, as the nodes of its flat editor. */
export const typedInFormat1 = ({ content = [] }: JSONContent): TypedBlock[] =>
  content.flatMap((node): TypedBlock[] => {
    const { kind = "code", level, depth } = node.attrs ?? {};
    if (node.type === "fixed") return [];
    if (node.type !== "table") return [{ kind, level: level ?? undefined, depth, texts: [runsIn(node)] }];
    return (node.content ?? []).map(({ content: cells = [] }, at) => ({
      kind: "row",
      depth,
      texts: cells.map(runsIn),
      ...(at === 0 && { opens: true }),
    }));
  });
