/** A check box is written out, since no model and no reader should have to tell ☐ from ☒. */
export const TICKED = "[ticked]";
export const NOT_TICKED = "[not ticked]";

export const boxOf = (isTicked: boolean): string => ` ${isTicked ? TICKED : NOT_TICKED} `;

export const withBoxesInWords = (text: string): string =>
  text.replace(/[☐☑☒🗷🗹]\ufe0f?/gu, (box) => boxOf(box !== "☐" && box !== "☐\ufe0f"));

/** "[ ] Order paint" and "[x] Book the van", at the start of a line or an item. */
export const withTypedBox = (text: string): string =>
  text.replace(/^\s*\[([ xX])\](?=\s)/, (_, mark: string) => boxOf(mark !== " "));
