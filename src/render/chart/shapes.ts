import { type Content, type Html, html } from "../page/html.ts";
import { INK, LABEL_SIZE, textWidth } from "./chart.ts";

/** A part of a chart, drawn from the top left corner. */
export interface Drawing {
  content: Content;
  height: number;
}

export interface TextStyle {
  anchor?: "start" | "middle" | "end";
  size?: number;
  fill?: string;
  bold?: boolean;
}

export const LINE_HEIGHT = 15;

export const rounded = (pixels: number): number => Math.round(pixels * 10) / 10;

/** `y` is the middle of the line. */
export function text(words: string, x: number, y: number, style: TextStyle = {}): Html {
  const { anchor = "start", size = LABEL_SIZE, fill = INK, bold } = style;
  return html`<text x="${rounded(x)}" y="${rounded(y + size * 0.35)}" font-size="${size}" text-anchor="${anchor}" fill="${fill}"${bold && html` font-weight="bold"`}>${words}</text>`;
}

export const textLines = (lines: readonly string[], x: number, middle: number, style?: TextStyle): Html[] =>
  lines.map((line, at) => text(line, x, middle + (at - (lines.length - 1) / 2) * LINE_HEIGHT, style));

export const rule = (x1: number, y1: number, x2: number, y2: number, stroke: string): Html =>
  html`<line x1="${rounded(x1)}" y1="${rounded(y1)}" x2="${rounded(x2)}" y2="${rounded(y2)}" stroke="${stroke}"/>`;

/** Between two opposite corners. */
export const box = (x1: number, y1: number, x2: number, y2: number, fill: string): Html =>
  html`<rect x="${rounded(Math.min(x1, x2))}" y="${rounded(Math.min(y1, y2))}" width="${rounded(Math.abs(x2 - x1))}" height="${rounded(Math.abs(y2 - y1))}" fill="${fill}" stroke="${INK}" stroke-width="0.5"/>`;

export const moved = (x: number, y: number, content: Content): Html =>
  html`<g transform="translate(${rounded(x)} ${rounded(y)})">${content}</g>`;

/** Breaks at spaces, and inside a word only if it is longer than a line. */
export function wrapped(words: string, width: number, size = LABEL_SIZE): string[] {
  const parts = words.split(/(?<= )/).flatMap((word) => (textWidth(word.trim(), size) > width ? [...word] : word));
  const lines: string[] = [];
  let line = "";
  for (const part of parts) {
    if (line && textWidth((line + part).trim(), size) > width) {
      lines.push(line.trim());
      line = "";
    }
    line += part;
  }
  return line ? [...lines, line.trim()] : lines;
}
