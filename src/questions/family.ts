import { z } from "zod";
import { hashOf } from "../hash.ts";
import type { RunStore } from "../runs/store.ts";
import type { Services } from "../services.ts";
import { savedState } from "../stored/saved-state.ts";
import { Correction } from "./corrections.ts";

// A scheduled refresh names the first run each time, and a second tab an old one. So a correction holds for the whole
// family of versions, and not only for those that come from it.

type Stores = Pick<Services, "database" | "store">;

const SavedInheritance = z.object({ family: z.string().optional(), corrections: z.array(Correction).default([]) });

interface Inheritance {
  family: string;
  corrections: Correction[];
}

/** A run's name can be used again once it is deleted. */
const newFamily = async (store: RunStore, id: string): Promise<string> => hashOf(id, (await store.run(id))?.createdAt);

const lastCorrectionKey = (family: string): string => `corrected.${family}`;

export async function recordLastCorrection(store: RunStore, family: string, id: string): Promise<void> {
  await store.removeTexts(lastCorrectionKey(family));
  await store.saveText(lastCorrectionKey(family), id);
}

async function ownInheritance(services: Stores, id: string): Promise<Inheritance> {
  const { family, corrections } = SavedInheritance.parse((await savedState(services, id)) ?? {});
  return { family: family ?? (await newFamily(services.store, id)), corrections };
}

const cellName = ({ rowName, cell }: Correction): string => JSON.stringify([rowName, cell.column, cell.place]);

/** Those of a run, with any that were made in another version of it. For one cell, the later wins. */
async function withFamilysCorrections(services: Stores, { family, corrections }: Inheritance): Promise<Correction[]> {
  const last = await services.store.text(lastCorrectionKey(family));
  const theirs = last ? await ownInheritance(services, last) : undefined;
  if (!theirs || theirs.family !== family) return corrections;
  return [...new Map([...corrections, ...theirs.corrections].map((each) => [cellName(each), each])).values()];
}

/** What a new run takes from its parent, if it has one. */
export async function inheritedCorrections(
  services: Stores,
  id: string,
  parent: string | undefined,
): Promise<Inheritance> {
  if (!parent) return { family: await newFamily(services.store, id), corrections: [] };
  const own = await ownInheritance(services, parent);
  return { family: own.family, corrections: await withFamilysCorrections(services, own) };
}

/** Whether a person has corrected another version of a table or a form in a way that this one lacks. */
export async function lacksCorrections(services: Stores, id: string): Promise<boolean> {
  const own = await ownInheritance(services, id);
  const held = new Map(own.corrections.map((each) => [cellName(each), each.text]));
  return (await withFamilysCorrections(services, own)).some((each) => held.get(cellName(each)) !== each.text);
}
