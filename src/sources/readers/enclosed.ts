import { InputError } from "../../errors.ts";
import type { Document, Part } from "../document.ts";

export type Content = Pick<Document, "parts" | "warnings">;

/** Reads a file of any format. It throws an InputError for one that can't be read. */
export type ReadEnclosed = (name: string, bytes: Uint8Array) => Promise<Document>;

/** The level of an enclosed file's name. Its own headings come below that. */
const NAME_LEVEL = 2;

/** An attachment or a zipped file under a heading, as a part of the file around it. One that can't be read gives a warning. */
export async function enclosedContent(heading: string, place: string, read: () => Promise<Content>): Promise<Content> {
  try {
    const { parts, warnings } = await read();
    return {
      parts: [
        { kind: "heading", level: NAME_LEVEL, text: heading, place },
        ...parts.map((part) => placedIn(place, part, NAME_LEVEL)),
      ],
      warnings: warnings.map((warning) => `${place}: ${warning}`),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { parts: [], warnings: [`${place}: not read (${error.message.split(";")[0]})`] };
  }
}

export const prefixed = (prefix: string, text: string, separator = ", "): string =>
  prefix ? prefix + separator + text : text;

/** A part of one message or enclosed file, as a part of the whole. A heading moves down by `levels`. */
export function placedIn(within: string, { level, places, ...part }: Part, levels = 0): Part {
  return {
    ...part,
    place: prefixed(within, part.place),
    ...(level && { level: level + levels }),
    ...(places && { places: places.map(([offset, place]) => [offset, prefixed(within, place)]) }),
  };
}
