import { InputError } from "../../errors.ts";
import { oneLine } from "../../text/lines.ts";
import { type ZipEntry, zipEntries } from "../readers/archive.ts";
import { checkEnclosure, checkSize, type Enclosure, inside, MAX_FILE_BYTES, outermost } from "../readers/limits.ts";
import { isProse, isSecret } from "./secrets.ts";
import { describeSecrets, describeUnknown, isClutter } from "./skipped.ts";

/** `name` is its path in the zip. `bytes` unpacks it, and throws an InputError if it can't. */
export interface ZippedFile {
  name: string;
  bytes(): Promise<Uint8Array>;
}

export const isZip = (name: string): boolean => /\.zip$/i.test(name);

/**
 * The files that a folder with the zip's content would give, those of inner zips included. Nothing is written to disk.
 * A warning or a refusal leaves the zip's name to the caller.
 */
export async function filesInZip(
  bytes: Uint8Array,
  isKnown: (name: string) => boolean,
  enclosure: Enclosure = outermost(),
): Promise<{ files: ZippedFile[]; warnings: string[] }> {
  const files: ZippedFile[] = [];
  const secrets: string[] = [];
  const unknown: string[] = [];

  async function walk(entries: readonly ZipEntry[], folder: string, around: Enclosure): Promise<void> {
    for (const entry of entries) {
      const file = { name: folder + entry.name, bytes: () => unpack(entry) };
      if (isSecret(file.name)) {
        secrets.push(file.name);
        continue;
      }
      if (!isKnown(file.name)) {
        unknown.push(file.name);
        continue;
      }
      // One that is too large is never unpacked, and costs only itself.
      around.zipped.add(entry.size > MAX_FILE_BYTES ? 0 : entry.size);
      if (isZip(file.name)) await walkInner(file, around);
      else if (await holdsSecrets(file)) secrets.push(file.name);
      else files.push(file);
    }
  }

  async function walkInner({ name, bytes }: ZippedFile, around: Enclosure): Promise<void> {
    let entries: ZipEntry[] = [];
    try {
      checkEnclosure(inside(around));
      entries = await visibleEntries(await bytes());
    } catch (error) {
      files.push({ name, bytes: () => Promise.reject(error) });
    }
    await walk(entries, `${name}/`, inside(around));
  }

  await walk(await visibleEntries(bytes), "", inside(enclosure));
  const warnings: string[] = [];
  if (secrets.length > 0)
    warnings.push(`skipped ${describeSecrets(secrets)}; unpack a file and name it outright to have it read`);
  if (unknown.length > 0) warnings.push(`skipped ${describeUnknown(unknown)}`);
  if (files.length === 0) throw new InputError(["it holds no file that can be read", ...warnings].join("; "));
  return { files, warnings };
}

/** Without folders, links and hidden files, and in the order of their names. */
async function visibleEntries(bytes: Uint8Array): Promise<ZipEntry[]> {
  const entries = await zipEntries(bytes).catch(refuseAs("damaged, or not a zip; pack it again"));
  return entries
    .filter(({ name, isLink }) => !isLink && !name.endsWith("/"))
    .map((entry) => ({ ...entry, name: stepsIn(entry.name).join("/") }))
    .filter(({ name }) => !name.split("/").some((step) => step.startsWith(".") || isClutter(step)))
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

const stepsIn = (path: string): string[] =>
  oneLine(path.normalize())
    .split("/")
    .filter((step) => !/^\.{0,2}$/.test(step));

async function unpack(entry: ZipEntry): Promise<Uint8Array> {
  checkSize(entry.size, MAX_FILE_BYTES);
  return entry.bytes().catch(refuseAs("damaged, or packed by an unusual method; unpack it, and give the file itself"));
}

async function holdsSecrets({ name, bytes }: ZippedFile): Promise<boolean> {
  // A file that can't be unpacked gets its warning when it is read.
  return !isProse(name) && isSecret(name, await bytes().catch(() => undefined));
}

const refuseAs =
  (message: string) =>
  (cause: unknown): never => {
    throw cause instanceof InputError ? cause : new InputError(message, { cause });
  };
