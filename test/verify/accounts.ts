import { notesIn } from "../../src/research/notes.ts";
import { cutPassages } from "../../src/sources/passages.ts";
import { readMarkdown } from "../../src/sources/readers/markdown.ts";

export const ACCOUNTS = `# Accounts

(in millions of dollars)

| | 2022 | 2021 |
|---|---|---|
| Net revenue | 86,392 | 79,474 |
| Operating profit | 11,512 | 11,162 |
| Other | (618) | 240 |

## Margin

The margin was 37% in the first quarter of 2026. It reached 41% in the second.

## Shop

The remote sells for twelve fifty. It has sixty - four keys. Delivery takes 21 days. The shop opened on 6 October 2025. It closed on 6 February 2026. The rent is $50 a month for twenty four (24) months, signed the 14th day of March, 2016.

## Sites

North has 120 staff. South has 80 staff. West has 45 staff. The car park has 300 spaces, and the canteen has 55 seats.
`;

export const NOTES = cutPassages(readMarkdown(ACCOUNTS)).flatMap((passage, at) =>
  notesIn({ ...passage, id: at + 1, source: "accounts.md", title: "Accounts", date: null, english: true }),
);
export const idOf = (words) => NOTES.find(({ text }) => text.includes(words)).id;
/** A pointer at a figure, in the first sentence that has it. */
export const at = (figure, words = figure) => `${idOf(words)}('${figure}')`;
