import type { Node } from "prosemirror-model";
import { schema } from "../editor/schema.ts";

/** Typing that the server has not confirmed. It stays in the browser, apart for each page that was typed in. */
export interface Unsent {
  key: string;
  /** The version that it was typed over. */
  base: string;
  doc: Node;
}

const prefixOf = (root: string): string => `unsent ${root} `;
const keysOf = (root: string): string[] => Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(root)));

export const newUnsentKey = (root: string): string => `${prefixOf(root)}${crypto.randomUUID()}`;

/** The tab remembers its key, so that a reload takes up its own typing and no other tab's. */
export function keepUnsent({ key, base, doc }: Unsent): void {
  localStorage.setItem(key, JSON.stringify({ format: 1, base, doc: doc.toJSON() }));
  sessionStorage.setItem("unsent", key);
}

export const isThisTabs = ({ key }: Unsent): boolean => sessionStorage.getItem("unsent") === key;

export const unsentOf = (root: string): Unsent[] =>
  keysOf(root).map((key) => {
    const { base, doc } = JSON.parse(localStorage.getItem(key) ?? "");
    return { key, base, doc: schema.nodeFromJSON(doc) };
  });

export const dropUnsent = (key: string): void => localStorage.removeItem(key);

export const forgetUnsent = (root: string): void => keysOf(root).forEach(dropUnsent);
