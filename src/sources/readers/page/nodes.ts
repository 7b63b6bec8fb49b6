import type { DomHandler } from "htmlparser2";

export type Node = DomHandler["dom"][number];
export type Element = Extract<Node, { attribs: unknown }>;
