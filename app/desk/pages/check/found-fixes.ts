import { useEffect, useSyncExternalStore } from "react";
import type { DeskSentence, RunView } from "../../api.ts";
import type { Fixes } from "../../checks/api.ts";
import { api } from "../server.ts";

const ASK_AGAIN_MS = 1000;

/** What the page knows of fixes. The list above the text and the card beside it show the same. */
interface Known {
  /** By version. */
  fixes: Readonly<Record<string, Fixes>>;
  /** The fixes that a person has turned down, which a reload doesn't bring back. */
  dismissed: readonly string[];
}

let known: Known = { fixes: {}, dismissed: JSON.parse(sessionStorage.getItem("dismissed fixes") ?? "[]") };
const listeners = new Set<() => void>();
const loading = new Set<string>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function update(change: Partial<Known>): void {
  known = { ...known, ...change };
  sessionStorage.setItem("dismissed fixes", JSON.stringify(known.dismissed));
  for (const listener of listeners) listener();
}

function learn(run: string, { wordings, isSearching }: Fixes): void {
  const all = { ...known.fixes[run]?.wordings, ...wordings };
  update({ fixes: { ...known.fixes, [run]: { wordings: all, isSearching } } });
}

/** Asks for the fixes that were found earlier, and again for as long as a search goes on. */
async function load(run: string): Promise<void> {
  if (loading.has(run)) return;
  loading.add(run);
  // If the server is away, asking for a fix will say so.
  const fixes = await api<Fixes>(`/runs/${run}/fixes`).catch(() => ({ wordings: {}, isSearching: false }));
  loading.delete(run);
  learn(run, fixes);
  if (fixes.isSearching) setTimeout(() => load(run), ASK_AGAIN_MS);
}

export interface FoundFixes {
  isSearching: boolean;
  /** Null if no wording passes. Undefined if none was looked for, or if it was dismissed. */
  wordingFor(sentence: DeskSentence): string | null | undefined;
  find(sentences: readonly DeskSentence[]): Promise<void>;
  dismiss(sentence: DeskSentence): void;
}

export function useFixes({ id: run, root }: RunView, hasFailures: boolean): FoundFixes {
  const { fixes, dismissed } = useSyncExternalStore(subscribe, () => known);
  useEffect(() => void (hasFailures && load(run)), [run, hasFailures]);
  const keyOf = ({ text }: DeskSentence): string => `${root} ${text}`;
  return {
    isSearching: fixes[run]?.isSearching ?? false,
    wordingFor: (sentence) => (dismissed.includes(keyOf(sentence)) ? undefined : fixes[run]?.wordings[sentence.id]),
    async find(sentences) {
      const wanted = sentences.map(keyOf);
      update({ dismissed: known.dismissed.filter((key) => !wanted.includes(key)) });
      learn(run, { wordings: {}, isSearching: true });
      try {
        learn(run, await api<Fixes>(`/runs/${run}/fixes`, "POST", { sentences: sentences.map(({ id }) => id) }));
      } finally {
        await load(run);
      }
    },
    dismiss: (sentence) => update({ dismissed: [...known.dismissed, keyOf(sentence)] }),
  };
}
