import type { TypedBlock } from "../../../../src/change.ts";
import { typedInFormat1 } from "./unsent-format-1.ts";

const FORMAT = 2;

/** A version that the page has asked for. Asking for it again makes no second one. */
export interface Sent {
  name: string;
  /** The version that it was typed over. */
  base: string;
  typed: TypedBlock[];
}

/** Typing that the page's address doesn't lead to yet. It stays in the browser, apart for each page that was typed in. */
export interface Unsent {
  key: string;
  /** The version in the page's address. */
  base: string;
  typed: TypedBlock[];
  sent?: Sent | undefined;
}

const prefixOf = (root: string): string => `unsent ${root} `;
const keysOf = (root: string): string[] => Object.keys(localStorage).filter((key) => key.startsWith(prefixOf(root)));

export const newUnsentKey = (root: string): string => `${prefixOf(root)}${crypto.randomUUID()}`;

/** The tab remembers its key, so that a reload takes up its own typing and no other tab's. */
export function keepUnsent({ key, ...unsent }: Unsent): void {
  localStorage.setItem(key, JSON.stringify({ format: FORMAT, ...unsent }));
  sessionStorage.setItem(key, "own");
}

export const isThisTabs = ({ key }: Unsent): boolean => sessionStorage.getItem(key) !== null;

/** Whether the typing goes on from a version, or has made it. */
export const passesThrough = ({ base, sent }: Unsent, version: string): boolean =>
  [base, sent?.base, sent?.name].includes(version);

export const unsentOf = (root: string): Unsent[] =>
  keysOf(root).map((key) => {
    const { format, base, typed, sent, doc } = JSON.parse(localStorage.getItem(key) ?? "");
    return { key, base, sent, typed: format === 1 ? typedInFormat1(doc) : typed };
  });

export function dropUnsent(key: string): void {
  localStorage.removeItem(key);
  sessionStorage.removeItem(key);
}

export const forgetUnsent = (root: string): void => keysOf(root).forEach(dropUnsent);
