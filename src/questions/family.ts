import { z } from "zod";
import { hashOf } from "../hash.ts";
import type { RunStore } from "../runs/store.ts";
import type { Services } from "../services.ts";
import { savedState } from "../stored/saved-state.ts";
import { Correction } from "./corrections.ts";

// A scheduled refresh names the first run each time, and a second tab an old one. So a correction holds for the whole
// family of versions, and not only for those that come from it.

type Stores = Pick<Services, "database" | "store">;

const Inheritance = z.object({
  family: z.string(),
  corrections: z.array(Correction).default([]),
  withdrawn: z.array(z.string()).default([]),
});
export type Inheritance = z.infer<typeof Inheritance>;

/** A run's name can be used again once it is deleted. */
const newFamily = async (store: RunStore, id: string): Promise<string> => hashOf(id, (await store.run(id))?.createdAt);

const lastCorrectionKey = (family: string): string => `corrected.${family}`;

export async function recordLastCorrection(store: RunStore, family: string, id: string): Promise<void> {
  await store.removeTexts(lastCorrectionKey(family));
  await store.saveText(lastCorrectionKey(family), id);
}

/** A run of an earlier release begins a family. */
async function ownInheritance(services: Stores, id: string): Promise<Inheritance> {
  const saved = Inheritance.partial({ family: true }).parse((await savedState(services, id)) ?? {});
  return { ...saved, family: saved.family ?? (await newFamily(services.store, id)) };
}

/** Adds what a person has done in other versions. The run that corrected last knows all of that. */
async function withRestOfFamily(services: Stores, own: Inheritance): Promise<Inheritance> {
  const last = await services.store.text(lastCorrectionKey(own.family));
  const theirs = last ? await ownInheritance(services, last) : undefined;
  if (theirs?.family !== own.family) return own;
  const withdrawn = new Set([...own.withdrawn, ...theirs.withdrawn]);
  const held = new Set(own.corrections.map(({ id }) => id));
  const all = [...own.corrections, ...theirs.corrections.filter(({ id }) => !held.has(id))];
  return { family: own.family, corrections: all.filter(({ id }) => !withdrawn.has(id)), withdrawn: [...withdrawn] };
}

/** What a new run takes from its parent, if it has one. */
export async function inheritedCorrections(
  services: Stores,
  id: string,
  parent: string | undefined,
): Promise<Inheritance> {
  if (!parent) return { family: await newFamily(services.store, id), corrections: [], withdrawn: [] };
  return withRestOfFamily(services, await ownInheritance(services, parent));
}

const idsIn = ({ corrections }: Inheritance): string => corrections.map(({ id }) => id).join();

/** Whether a person has corrected another version of a table or a form in a way that this one doesn't show. */
export async function lacksCorrections(services: Stores, id: string): Promise<boolean> {
  const own = await ownInheritance(services, id);
  return idsIn(await withRestOfFamily(services, own)) !== idsIn(own);
}
