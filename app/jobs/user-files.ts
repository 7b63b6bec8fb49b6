import { readFile, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { InputError, messageOf } from "../../src/errors.ts";
import { hashOf } from "../../src/hash.ts";
import type { RunStore } from "../../src/runs/store.ts";
import { isOwnOutput } from "../../src/sources/own-outputs.ts";

// A file that Copydesk has read or written is the user's work, unless it still holds just what Copydesk saved.

/** The same for every way to spell a path, even before the file exists. */
async function realPlace(file: string): Promise<string> {
  const folder = await realpath(dirname(resolve(file))).catch(() => dirname(resolve(file)));
  return realpath(file).catch(() => join(folder, basename(file)));
}

const placeKey = (place: string): string => `output.place.${hashOf(place)}`;
const contentKey = (place: string, content: Uint8Array): string => `output.saved.${hashOf(place, content)}`;
const keptKey = (place: string, content: Uint8Array): string => `output.kept.${hashOf(place, content)}`;

/** Remembers files that a run was given beside its sources, such as an outline, so that no later command replaces them. */
export async function protectFiles(store: RunStore, files: readonly unknown[]): Promise<void> {
  for (const file of files)
    if (typeof file === "string" && file) await store.saveText(placeKey(await realPlace(file)), "1");
}

/** As `protectFiles`, but even where Copydesk wrote the file: last month's text may be this month's example. */
export async function keepFiles(store: RunStore, files: readonly string[]): Promise<void> {
  await protectFiles(store, files);
  for (const file of files) {
    const content = await readFile(file).catch(() => undefined);
    if (content) await store.saveText(keptKey(await realPlace(file), content), "1");
  }
}

export async function refuseUsersWork(store: RunStore, file: string): Promise<void> {
  const content = await readFile(file).catch(() => Buffer.of());
  if (content.length === 0) return;
  const place = await realPlace(file);
  if (await store.text(keptKey(place, content)))
    throw new InputError(`Can't write ${file}: it was given as a template or an example. Choose another --out.`);
  if ((await store.text(contentKey(place, content))) || (await isOwnOutput(store, content))) return;
  if ((await store.text(placeKey(place))) || (await store.wasDeliveredTo(resolve(file))))
    throw new InputError(
      `Can't write ${file}: it holds your own work, such as an outline or a text that you have edited. Move it away, or choose another --out.`,
    );
}

/** Writes a file atomically, whatever it holds now. */
export async function replaceFile(file: string, content: string | Uint8Array): Promise<void> {
  await writeFileAtomic(file, Buffer.from(content)).catch((error: unknown) => {
    throw new Error(`Can't write ${file}: ${systemCause(error)}.`, { cause: error });
  });
}

/** Writes an output and remembers it, unless the user has edited the file, as they may have while the run worked. */
export async function saveFile(store: RunStore, file: string, content: string | Uint8Array): Promise<void> {
  await refuseUsersWork(store, file);
  const place = await realPlace(file);
  await store.saveText(contentKey(place, Buffer.from(content)), "1");
  await store.saveText(placeKey(place), "1");
  await replaceFile(file, content);
}

/** A file system's error, without its code and the name of a temporary file. */
export const systemCause = (error: unknown): string => messageOf(error).replace(/^E[A-Z]+: ([^,]+),.*/s, "$1");
