import type { Block } from "../document/draft.ts";
import type { CheckedSentence } from "../result.ts";

export interface Mended {
  blocks: Block[];
  removed: CheckedSentence[];
}
