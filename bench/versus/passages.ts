import { basename } from "node:path";
import { read } from "../../app/index.ts";
import { findFiles } from "../../src/sources/files.ts";
import { shareIn, stemsOf } from "../../src/text/words.ts";

/** Whole paragraphs of one file, under the number by which the one prompt cites them and the scorer sees them. */
export interface Passage {
  label: string;
  file: string;
  start: number;
  end: number;
  text: string;
}

const LEAST_CHARACTERS = 1200;

/** Four characters a token, for every way alike. */
export const sizeOf = (passages: readonly Passage[]): number =>
  Math.ceil(passages.reduce((sum, { text }) => sum + text.length, 0) / 4);

export async function passagesOf(sources: string[]): Promise<Passage[]> {
  const passages: Passage[] = [];
  for (const path of (await findFiles(sources, { roots: undefined })).files) {
    const { text } = await read({ source: path });
    for (let start = 0; start < text.length; ) {
      const found = text.indexOf("\n\n", start + LEAST_CHARACTERS);
      const end = found === -1 ? text.length : found;
      passages.push({
        label: `${passages.length + 1}`,
        file: basename(path),
        start,
        end,
        text: text.slice(start, end),
      });
      start = end + 2;
    }
  }
  return passages;
}

/** All the passages where they fit. Otherwise those that share the fewest words with the task are left out, the last first. */
export function fitted(passages: readonly Passage[], task: string, tokens: number): Passage[] {
  const kept = new Set<Passage>();
  const ranked = passages
    .map((passage) => ({ passage, share: shareIn(stemsOf(task), stemsOf(passage.text)) }))
    .sort((a, b) => b.share - a.share);
  for (const { passage } of ranked) if (sizeOf([...kept, passage]) <= tokens) kept.add(passage);
  return passages.filter((passage) => kept.has(passage));
}
