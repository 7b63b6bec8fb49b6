import { z } from "zod";
import type { TypedBlock } from "../../src/change.ts";
import { amend } from "../../src/check/amend/amend.ts";
import { blockText, givenBlocks, refusal, type ShownBlock, typedBlocks } from "../../src/check/amend/blocks.ts";
import type { CheckRevision } from "../../src/check/amend/version.ts";
import type { CheckState } from "../../src/check/state.ts";
import { loadGivenText, loadWordFile, parseGivenText, saveGivenText } from "../../src/document/given/given-text.ts";
import { InputError } from "../../src/errors.ts";
import { hashOf } from "../../src/hash.ts";
import { CheckContext } from "../../src/options.ts";
import type { Services } from "../../src/services.ts";
import { shortName } from "../../src/sources/names.ts";
import { savedState } from "../../src/stored/saved-state.ts";
import { checkJob } from "./check.ts";
import { type CheckedFile, checkedFiles, copiesAmongSources, lineageOf } from "./checked-file.ts";
import type { Observers } from "./options.ts";
import { copyRun } from "./restore.ts";
import { startRun } from "./run.ts";
import { resultOf, storedRun } from "./runs.ts";

export interface Recheck extends Observers {
  /** The checked version that was typed over. */
  run: string;
  /** The name of the version to make. */
  name: string;
  typed: TypedBlock[];
  offline?: boolean | undefined;
}

interface StoredTyping {
  /** Of each document as it reads now. */
  keys: string[];
  typed: CheckRevision["typed"];
}

const checkStateOf = async (services: Services, id: string): Promise<CheckState> =>
  z.custom<CheckState>().parse(await savedState(services, id));

/** Where several documents were checked together, each is shown under its name. */
function blocksByDocument(blocks: readonly ShownBlock[], names: readonly string[]): ShownBlock[][] {
  if (names.length === 1) return [[...blocks]];
  const documents: ShownBlock[][] = [];
  for (const block of blocks) {
    const last = documents.at(-1);
    if (block.kind === "title" && blockText(block) === names[documents.length]) documents.push([]);
    else if (last) last.push(block);
    else throw refusal(blockText(block), "it stands above the first document's name");
  }
  const lost = names[documents.length];
  if (lost) throw refusal(lost, "that line is the document's name, and no part of it");
  return documents;
}

/** Stores each document as it was typed. One whose words are those of the version before keeps that version's text. */
async function storeTyped(
  services: Services,
  state: CheckState,
  files: readonly CheckedFile[],
  typed: readonly TypedBlock[],
): Promise<StoredTyping> {
  const { store } = services;
  const originals = await Promise.all(
    files.map(async (file) => ({ file, original: await loadGivenText(store, file.original) })),
  );
  const documents = blocksByDocument(
    typedBlocks(typed),
    originals.map(({ original }) => shortName(original.file)),
  );
  const made: StoredTyping = { keys: [], typed: [] };
  for (const [at, { file, original }] of originals.entries()) {
    const blocks = documents[at] ?? [];
    const { subject, amendments } = await amend(original, await loadWordFile(store, file.original), blocks);
    const before = givenBlocks(parseGivenText(await loadGivenText(store, file.report.stored)));
    const isAsBefore = hashOf(before.map(blockText)) === hashOf(blocks.map(blockText));
    if (subject === original) made.keys.push(file.original);
    else if (isAsBefore) made.keys.push(file.report.stored);
    else {
      const copies = await copiesAmongSources(services, state, original);
      made.keys.push(await saveGivenText(store, { ...subject, copies }));
    }
    made.typed.push({ stored: file.original, amendments });
  }
  return made;
}

/**
 * Checks a checked text again after a person's typing, as a child of that check, with its sources and its judge.
 * Verdicts are remembered, so only what changed is judged.
 */
export async function recheck(services: Services, { run, name, typed, offline, ...observers }: Recheck): Promise<void> {
  const parent = await storedRun(services, run);
  const files = await checkedFiles(services, run);
  if (!resultOf(parent) || files.length === 0)
    throw new InputError("This check hasn't finished, or is too old to be edited. Check the text again.");
  const state = await checkStateOf(services, run);
  const { sources, strict, failOn, run: lineup } = state;
  const made = await storeTyped(services, state, files, typed);
  const { first, earlier: before } = await lineageOf(services, run);
  const earlier = { ...before, [hashOf(files.map(({ report }) => report.stored))]: run };
  const { title } = (await services.store.run(first)) ?? parent;
  const revise: CheckRevision = { run, instruction: "", edits: [], first, typed: made.typed, earlier };
  const request = {
    input: { text: "", files: made.keys.map((stored) => ({ stored })), sources, strict, failOn, fix: false, revise },
    context: CheckContext.parse({
      model: lineup.model,
      judge: lineup.judge,
      effort: lineup.effort,
      maxParallelCalls: lineup.maxParallelCalls,
      offline: offline || lineup.offline,
    }),
    out: [],
  };
  // A text that was checked before needs no judge.
  const same = await services.store.run(earlier[hashOf(made.keys)] ?? "");
  if (same) await copyRun(services, same, { id: name, request });
  else await startRun(services, checkJob, { run: name, title, ...request }, observers);
}
