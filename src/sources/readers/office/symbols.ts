import { boxOf } from "../../../text/boxes.ts";

/** The boxes of the Wingdings fonts, by their codes. Forms use them where they have no real check box. */
const BOXES = new Map([
  ["wingdings", { empty: [0x6f, 0x71, 0x72, 0xa8], ticked: [0x78, 0xfd, 0xfe] }],
  ["wingdings 2", { empty: [0x2a, 0xa3], ticked: [0x51, 0x52, 0x53, 0x54] }],
]);

export function boxIn(font: string, code: number): string | undefined {
  const { empty = [], ticked = [] } = BOXES.get(font.toLowerCase()) ?? {};
  return [...empty, ...ticked].includes(code & 0xff) ? boxOf(ticked.includes(code & 0xff)) : undefined;
}

/** Text that is set in a font of symbols, with its boxes written out. */
export const withBoxes = (font: string, text: string): string =>
  BOXES.has(font.toLowerCase()) ? text.replace(/\S/g, (sign) => boxIn(font, sign.charCodeAt(0)) ?? "") : text;
