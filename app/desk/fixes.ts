import {
  type GivenText,
  loadGivenText,
  PASTED,
  saveGivenText,
  statementsIn,
} from "../../src/document/given/given-text.ts";
import { InputError } from "../../src/errors.ts";
import { hashOf } from "../../src/hash.ts";
import { type CheckResult, leafFindings } from "../../src/result.ts";
import { newRunId } from "../../src/runs/run.ts";
import { check } from "../jobs/check.ts";
import { checkedFiles, copiesAmongSources } from "../jobs/checked-file.ts";
import { deleteRuns } from "../jobs/runs.ts";
import type { Fixes } from "./checks/api.ts";
import { excerptOf, type Failure, failuresIn } from "./checks/excerpt.ts";
import type { Desk } from "./desk.ts";
import { stateOfRun, viewOf } from "./view.ts";

/** Wordings for failed sentences that have passed the check. Each is looked for once, for all versions of a text. */
export interface FixFinder {
  known(id: string): Promise<Fixes>;
  /** Looks, in one pass, for those that aren't known yet. */
  find(id: string, sentences: readonly string[]): Promise<Fixes>;
}

/** Runs `check --fix` on a stored text, with a run's sources and judge. Its own run is not kept. */
async function trialFix({ services, work }: Desk, id: string, stored: string): Promise<CheckResult> {
  const { run, sources } = await stateOfRun(services, id);
  if (!run || !sources?.length) throw new InputError("This text has no sources to mend it from.");
  // The run's own model, so that its sources go to no other. A keyless writer's model would only slow the search.
  const model = run.judge === "local" && run.steps === "small" ? "none" : run.model;
  const trial = newRunId();
  const options = {
    files: [{ stored }],
    sources,
    fix: true,
    model,
    judge: run.judge,
    offline: run.offline,
    run: trial,
  };
  try {
    let result: CheckResult | undefined;
    await work.run(trial, async (observers) => {
      result = await check(services, { ...options, ...observers }, "Looking for fixes");
    });
    if (!result || result.warnings.some(({ code }) => code === "judge_disqualified"))
      throw new InputError("No fix is offered, because the model passed a false sentence that was set as a test.");
    return result;
  } finally {
    const kept = await services.store.run(trial);
    if (kept) await deleteRuns(services, [kept]);
  }
}

/** A checked document is no evidence for its own fixes. */
async function ownSources({ services }: Desk, id: string): Promise<string[]> {
  const { sources = [] } = await stateOfRun(services, id);
  const own: string[] = [];
  for (const { original } of await checkedFiles(services, id))
    own.push(...(await copiesAmongSources(services, { sources }, await loadGivenText(services.store, original))));
  return own;
}

/** A wording, or null, for each failure. */
async function searchWordings(desk: Desk, id: string, failures: readonly Failure[]): Promise<(string | null)[]> {
  const { store } = desk.services;
  const { text, spans } = excerptOf(failures);
  const excerpt: GivenText = { file: PASTED, path: null, format: "markdown", text, copies: await ownSources(desk, id) };
  const result = await trialFix(desk, id, await saveGivenText(store, excerpt));
  const after = leafFindings(result.sentences);
  const statements = statementsIn(excerpt).map(({ where, text }, at) => ({ where, text, fixed: after[at]?.text }));
  return spans.map(({ start, end }) => {
    const own = statements.filter(({ where }) => start <= where.start && where.start < end);
    return own.some(({ text, fixed }) => fixed !== text) ? own.map(({ fixed }) => fixed).join(" ") : null;
  });
}

export function fixFinderOf(desk: Desk): FixFinder {
  const { store } = desk.services;
  /** The last search that was asked for, by document. The next waits for it, and may then have nothing left to do. */
  const searches = new Map<string, Promise<unknown>>();

  /** A fix is stored as a judge's ruling is, and so is deleted with its document's first version. */
  async function failuresOf(id: string): Promise<{ root: string; failures: (Failure & { key: string })[] }> {
    const { root, blocks, sources } = await viewOf(desk, id);
    const documents = sources.map(({ key }) => key);
    const keyOf = ({ sentence, heading, cell }: Failure): string =>
      `ruling.fix.${hashOf(root, documents, sentence.text, heading, cell?.row[0], cell?.columns.at(-1))}`;
    return { root, failures: failuresIn(blocks).map((failure) => ({ ...failure, key: keyOf(failure) })) };
  }

  async function known(id: string): Promise<Fixes> {
    const { root, failures } = await failuresOf(id);
    const fixes: Fixes = { wordings: {}, isSearching: searches.has(root) };
    for (const { key, sentence } of failures) {
      const stored = await store.text(key);
      if (stored) fixes.wordings[sentence.id] = JSON.parse(stored).wording;
    }
    return fixes;
  }

  async function find(id: string, sentences: readonly string[]): Promise<Fixes> {
    const { root, failures } = await failuresOf(id);
    async function searchForTheRest(): Promise<void> {
      const open: typeof failures = [];
      for (const failure of failures)
        if (sentences.includes(failure.sentence.id) && !(await store.text(failure.key))) open.push(failure);
      const wordings = open.length > 0 ? await searchWordings(desk, id, open) : [];
      for (const [at, { key }] of open.entries())
        await store.saveText(key, JSON.stringify({ wording: wordings[at], run: root }));
    }
    const search = (searches.get(root) ?? Promise.resolve()).then(searchForTheRest, searchForTheRest);
    searches.set(root, search);
    try {
      await search;
    } finally {
      if (searches.get(root) === search) searches.delete(root);
    }
    const fixes = await known(id);
    for (const sentence of sentences) fixes.wordings[sentence] ??= null;
    return fixes;
  }

  return { known, find };
}
