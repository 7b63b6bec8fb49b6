import { ElementType } from "htmlparser2";
import { type Element, isElement, type Node } from "../html.ts";

// Answers that are typed into a quoted mail often differ from it by nothing but their colour.

const OPEN = "\ue000";
const CLOSE = "\ue001";
const COLOURED = new RegExp(`${OPEN}([a-z]+) ([^${OPEN}${CLOSE}]*)${CLOSE}`, "g");
const STYLE_COLOUR = /(?:^|;)\s*color\s*:\s*([^;!]+)/i;
const NO_COLOUR = /^(?:black|white|silver|\w*gr[ae]y|\w*text|inherit|initial|unset|auto|currentcolor)$/;
/** The reader of HTML looks at the text of a raised mark or a table's cell, and a link's colour says nothing. */
const UNMARKED = /^(?:a|su[bp]|table|style)$/;
/** Red, green and blue that are closer than this, out of 255, make a grey. */
const LEAST_CHROMA = 50;
/** Each name, with the angle on the colour wheel at which it ends. */
const HUES = [
  ["red", 15],
  ["orange", 45],
  ["yellow", 70],
  ["green", 170],
  ["blue", 255],
  ["purple", 335],
  ["red", 360],
] as const;

/** Wraps each coloured piece of text in marks, which `coloursInWords` or `withoutColours` must take out again. */
export function markColours(nodes: Node[], inherited?: string): void {
  for (const node of nodes) {
    if (isElement(node) && !UNMARKED.test(node.name)) markColours(node.children, colourWithin(node, inherited));
    if (inherited && node.type === ElementType.Text)
      node.data = node.data.replace(/\S(?:.*\S)?/g, (words) => `${OPEN}${inherited} ${words}${CLOSE}`);
  }
}

function colourWithin({ attribs }: Element, inherited: string | undefined): string | undefined {
  const stated = STYLE_COLOUR.exec(attribs.style ?? "")?.[1] ?? attribs.color;
  return stated ? colourName(stated.trim().toLowerCase()) : inherited;
}

function colourName(css: string): string | undefined {
  if (/^[a-z]+$/.test(css)) return NO_COLOUR.test(css) ? undefined : css;
  const [red = 0, green = 0, blue = 0] = channelsIn(css);
  if (Math.max(red, green, blue) - Math.min(red, green, blue) < LEAST_CHROMA) return undefined;
  const angle = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
  return HUES.find(([, end]) => (angle + 360) % 360 < end)?.[0];
}

function channelsIn(css: string): number[] {
  if (css.startsWith("rgb")) return (css.match(/[\d.]+/g) ?? []).map(Number);
  const digits = css.length === 4 ? css.replace(/\w/g, "$&$&") : css;
  return (digits.match(/[\da-f]{2}/g) ?? []).map((pair) => Number.parseInt(pair, 16));
}

export const withoutColours = (text: string): string => text.replace(COLOURED, "$2");

/** The colour of a text's first word. */
export function openingColour(text: string): string | undefined {
  return new RegExp(String.raw`^\s*${OPEN}([a-z]+)`).exec(text)?.[1];
}

/** Gives "[in red: …]" for what is in any colour but the `usual` one. */
export function coloursInWords(text: string, usual: string | undefined): string {
  const joined = text.replace(
    new RegExp(String.raw`${CLOSE}(?<=${OPEN}([a-z]+) [^${OPEN}]*)(\s*)${OPEN}\1 `, "g"),
    "$2",
  );
  return joined.replace(COLOURED, (_, colour, words) => (colour === usual ? words : `[in ${colour}: ${words}]`));
}
