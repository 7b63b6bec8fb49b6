// Text in the colour of its own background, which a person doesn't see.
import { LEFT_OUT } from "../plain.ts";

/** As 0xRRGGBB. "none" lets what is behind show through, and leaves type in the program's automatic colour. */
export type Colour = number | "none" | "unknown";

export const WHITE = 0xffffff;
export const BLACK = 0;
/** Of 255, in each of red, green and blue. */
const SAME_COLOUR = 12;
const DARK = 64;
const WORDS = /\S(?:.*\S)?/s;
const BARS = /\[…\](?:\s*\[…\])+/g;

export const hexColour = (hex: string): Colour =>
  /^#?[\da-f]{6}$/i.test(hex) ? Number.parseInt(hex.slice(-6), 16) : "unknown";

/** What is seen of some layers, given from the top down. */
export const topColour = (...layers: (Colour | undefined)[]): Colour =>
  layers.find((layer) => layer !== undefined && layer !== "none") ?? "none";

const contrast = (a: number, b: number): number =>
  Math.max(...[0, 8, 16].map((shift) => Math.abs(((a >> shift) & 255) - ((b >> shift) & 255))));

const isDark = (colour: Colour): boolean => typeof colour === "number" && contrast(colour, BLACK) < DARK;

export interface Colours {
  ink: Colour;
  highlight?: Colour | undefined;
  /** What lies under the highlight: shading, a fill or the page. */
  background: Colour;
}

/** Takes such text out of one document, and remembers whether there was any. Where a colour is unknown, the text stays. */
export class HiddenText {
  #wasFound = false;

  /** A black bar is there to be seen, so it leaves a sign. */
  visiblePart(text: string, { ink, highlight, background }: Colours): string {
    // Automatic type turns light on dark shading, and stays black under a black highlight.
    const automatic = isDark(background) ? "unknown" : BLACK;
    const type = ink === "none" ? automatic : ink;
    const behind = topColour(highlight, background);
    if (typeof type !== "number" || typeof behind !== "number") return text;
    if (contrast(type, behind) > SAME_COLOUR || !text.trim()) return text;
    this.#wasFound = true;
    return text.replace(WORDS, isDark(behind) ? LEFT_OUT : " ");
  }

  warnings(): string[] {
    return this.#wasFound ? ["text in the colour of its background was left out"] : [];
  }
}

/** One bar is often saved as several runs. */
export const withBarsJoined = (text: string): string => text.replace(BARS, LEFT_OUT);
