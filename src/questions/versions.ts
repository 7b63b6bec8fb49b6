import { gunzipSync, gzipSync } from "node:zlib";
import { z } from "zod";
import { hashOf } from "../hash.ts";
import type { Result } from "../result.ts";
import type { RunStore } from "../runs/store.ts";
import type { Services } from "../services.ts";
import { loadSnapshot, snapshotOf } from "../sources/snapshot.ts";
import { savedState } from "../stored/saved-state.ts";
import { isTableResult, type Row } from "../table-result.ts";
import { Correction, type CorrectionInput, withCorrections, withoutCorrections } from "./corrections.ts";
import { publishAnswers } from "./publication.ts";
import type { QuestionsState } from "./state.ts";

// A large table's rows take many megabytes. So a run that corrects a cell stores only the corrections, and refers to
// one copy of the model's rows. That copy is kept for as long as any run's request refers to it.

type Stores = Pick<Services, "database" | "store">;
type StoredRows = CorrectionInput["rows"];

/** Corrections come one after another, and each needs the same rows. */
let lastLoaded: { stored: string; rows: readonly Row[] } | undefined;

export async function loadRows(store: RunStore, { stored }: StoredRows): Promise<readonly Row[]> {
  if (lastLoaded?.stored === stored) return lastLoaded.rows;
  const packed = z.object({ gzip: z.string() }).parse(JSON.parse((await store.text(stored)) ?? "null"));
  const rows: Row[] = JSON.parse(gunzipSync(Buffer.from(packed.gzip, "base64")).toString());
  lastLoaded = { stored, rows };
  return rows;
}

/** Stores the model's rows of a version, unless it refers to them already. */
export async function storeModelsRows(store: RunStore, version: QuestionsState): Promise<StoredRows> {
  if (version.correction) return version.correction.rows;
  const rows = withoutCorrections(version.rows, version.corrections);
  const json = JSON.stringify(rows);
  const stored = hashOf("rows", json);
  await store.saveText(stored, JSON.stringify({ gzip: gzipSync(json).toString("base64") }));
  lastLoaded = { stored, rows };
  return { stored };
}

const HasRows = z.object({ run: z.object({}), rows: z.array(z.unknown()) });
const AnswersState = z.custom<QuestionsState>((state) => HasRows.safeParse(state).success);
const Corrections = z.array(Correction).default([]);

/** The state of a table or a form, with all its rows. Undefined until the run has been opened. */
export async function loadVersion(services: Stores, id: string): Promise<QuestionsState | undefined> {
  const state = AnswersState.safeParse(await savedState(services, id)).data;
  if (!state) return undefined;
  const corrections = Corrections.parse(state.corrections);
  if (!state.correction) return { ...state, corrections };
  const rows = withCorrections(await loadRows(services.store, state.correction.rows), corrections);
  return { ...state, corrections, rows };
}

/** A stored result as users get it. That of a correction gains its rows and its text, and any other is whole already. */
export async function wholeResult<Stored extends Result>(services: Stores, result: Stored): Promise<Stored> {
  if (!isTableResult(result) || !result.parent || result.rows.length > 0) return result;
  const version = await loadVersion(services, result.run_id);
  if (!version?.correction) return result;
  const snapshot = await loadSnapshot(services.store, snapshotOf(version));
  return { ...result, ...publishAnswers(version, snapshot, result.usage).result };
}
