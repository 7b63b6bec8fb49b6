import { InputError } from "../errors.ts";
import { hashOf } from "../hash.ts";
import { readForm, withoutEvidence } from "../office/forms/index.ts";
import type { Services } from "../services.ts";
import { findFiles, readBytes } from "../sources/files.ts";
import { loadBytes, saveBytes } from "../sources/snapshot.ts";
import type { FillInput, StoredForm } from "./options.ts";

/** Keeps a form as it is now, so that the answers can be put into it at any later time. Throws if it can't be read. */
export async function storeForm(
  { store, settings }: Pick<Services, "settings" | "store">,
  form: FillInput["form"],
): Promise<StoredForm> {
  if (typeof form === "object" && "stored" in form) return form;
  const name = typeof form === "string" ? form : form.name;
  try {
    if (typeof form === "string") await findFiles([form], { roots: settings().roots });
    const bytes = await withoutEvidence(name, typeof form === "string" ? await readBytes(form) : form.bytes);
    await readForm(name, bytes);
    const stored = hashOf("form", bytes);
    await saveBytes(store, stored, bytes);
    return { name, stored };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error;
  }
}

export async function loadForm({ store }: Pick<Services, "store">, { name, stored }: StoredForm): Promise<Uint8Array> {
  const bytes = await loadBytes(store, stored);
  if (!bytes) throw new InputError(`The form ${name} is no longer stored.`);
  return bytes;
}
