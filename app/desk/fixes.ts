import { InputError } from "../../src/errors.ts";
import { newRunId } from "../../src/runs/run.ts";
import { check } from "../jobs/check.ts";
import { deleteRuns } from "../jobs/runs.ts";
import type { DeskBlock } from "./api.ts";
import type { Desk } from "./desk.ts";
import { missing } from "./requests.ts";
import { stateOfRun, viewOf } from "./view.ts";

/** A cell says nothing without its row and its column, so those go before it. */
function leadOf(blocks: readonly DeskBlock[], at: number, column: number): string {
  if (blocks[at]?.kind !== "row" || column === 0) return "";
  const header = blocks.slice(0, at + 1).findLast(({ opens }) => opens);
  return `${blocks[at].sentences[0]?.text} (${header?.sentences[column]?.text}): `;
}

/** A wording for a failed sentence that has passed the check, if `check --fix` finds one. Its run is not kept. */
export async function fixFor(desk: Desk, id: string, sentence: string): Promise<string | null> {
  const { services, work } = desk;
  const [{ blocks }, { run, sources }] = [await viewOf(desk, id), await stateOfRun(services, id)];
  const at = blocks.findIndex(({ sentences }) => sentences.some((each) => each.id === sentence));
  const cells = blocks[at]?.sentences.filter((each) => each.id === sentence) ?? [];
  if (!run || !cells[0]) throw missing("sentence");
  if (!sources?.length) throw new InputError("This text has no sources to mend it from.");
  if (cells.length > 1) return null;

  const lead = leadOf(blocks, at, blocks[at]?.sentences.indexOf(cells[0]) ?? 0);
  const text = `${lead}${cells[0].text}`;
  const trial = newRunId();
  let fixed = text;
  try {
    await work.run(trial, async (observers) => {
      // The run's own model, so that its sources go to no other. A keyless run's judge is the embedded one.
      const checkers =
        run.judge === "local" && run.steps === "small"
          ? { model: "none", judge: "local" as const }
          : { model: run.model };
      const markdown = text.replace(/[\\*_[\]<>|~&#]/g, "\\$&");
      const options = { text: markdown, sources, fix: true, ...checkers, offline: run.offline, run: trial };
      const { fixes } = await check(services, { ...options, ...observers });
      fixed = fixes.reduce((each, { before, after }) => each.replace(before, () => after), text);
    });
  } finally {
    const stored = await services.store.run(trial);
    if (stored) await deleteRuns(services, [stored]);
  }
  return fixed !== text && fixed.startsWith(lead) ? fixed.slice(lead.length) : null;
}
