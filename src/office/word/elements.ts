import { XmlElement } from "../xml.ts";

/** Sets one of Word's attributes, which have the prefix of their element. */
export function setWordAttribute(element: XmlElement, name: string, value: string | number | undefined): void {
  element.set(element.qualifiedName.slice(0, -element.name.length) + name, value);
}

/** A new element with the prefix of `near`, on its attributes too. */
export function wordElement(
  near: XmlElement,
  name: string,
  attributes: Record<string, string | number> = {},
  children: XmlElement[] = [],
): XmlElement {
  const element = near.create(name, {}, children);
  for (const [key, value] of Object.entries(attributes)) setWordAttribute(element, key, value);
  return element;
}

/** The root of a new part. */
export const wordRoot = (name: string, namespace: string): XmlElement =>
  XmlElement.create(`w:${name}`, { "xmlns:w": namespace });
