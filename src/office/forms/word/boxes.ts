import { NOT_TICKED, TICKED } from "../../../text/boxes.ts";
import type { Spot } from "../form.ts";

/** What a spot shows, whatever holds it. */
export type Content = Pick<Spot, "text" | "isPrompt" | "choices">;

export function boxContent(isTicked: boolean): Content {
  const choices = [TICKED, NOT_TICKED];
  return isTicked ? { text: TICKED, choices } : { text: NOT_TICKED, isPrompt: true, choices };
}

export const meansTicked = (answer: string): boolean => answer === TICKED || /^(?:yes|true|x|[☒☑])$/i.test(answer);
