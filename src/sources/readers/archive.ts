import { isUtf8 } from "node:buffer";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { type Entry, fromBuffer, getFileNameLowLevel, type Options, type ZipFile } from "yauzl";
import { InputError } from "../../errors.ts";
import { checkSize, MAX_UNPACKED_BYTES, MAX_ZIP_ENTRIES } from "./limits.ts";

/** Names match in any letter case. Every read counts towards the limit on unpacked size, a repeated one too. */
export interface Archive {
  names: string[];
  has(name: string): boolean;
  bytes(name: string): Promise<Buffer>;
  text(name: string): Promise<string>;
}

/** One file or folder in a zip. `size` is its size when unpacked. */
export interface ZipEntry {
  name: string;
  size: number;
  isLink: boolean;
  bytes(): Promise<Buffer>;
}

/** The kind of a file, in the upper half of the attributes that Unix gives it. */
const FILE_KIND = 0o170000;
const LINK = 0o120000;

/** The words for a refusal. `old` is the extension of the format that this one replaced. */
type Kind = { what: string; program: string; extension: string; old?: string };

/** Office wraps an encrypted file in the same container that its old formats use. */
const COMPOUND_FILE = Buffer.from("d0cf11e0a1b11ae1", "hex");

/** Whatever `read` throws, other than an InputError, is reported as damage to the file. */
export async function readArchive<T>(
  bytes: Uint8Array,
  kind: Kind,
  read: (archive: Archive) => Promise<T>,
): Promise<T> {
  const { what, program, extension, old } = kind;
  const packed = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (old && packed.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
    throw new InputError(
      packed.includes("EncryptedPackage", 0, "utf16le")
        ? "password-protected; save a copy without the password"
        : `an old ${old} file under a ${extension} name; open it in ${program} and save it as ${extension}`,
    );
  }
  try {
    return await read(await open(packed));
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`damaged, or not ${what}; open it in ${program} and save it again as ${extension}`, { cause });
  }
}

/** macOS writes names in UTF-8, and doesn't say so. */
function entryName({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  if (isUtf8(fileNameRaw)) return fileNameRaw.toString().replaceAll("\\", "/");
  return getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
}

/** Lists a zip without unpacking it. A name may hold "..", so it must never be used as a path. */
export async function zipEntries(bytes: Uint8Array): Promise<ZipEntry[]> {
  // An entry fails as soon as it outgrows its stated size, so the stated sizes can be trusted for the limit.
  const zip = await promisify<Buffer, Options, ZipFile>(fromBuffer)(
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    { validateEntrySizes: true, lazyEntries: true, decodeStrings: false },
  );
  if (zip.entryCount > MAX_ZIP_ENTRIES) {
    throw new InputError(
      `too large: it packs ${zip.entryCount} files, and the limit is ${MAX_ZIP_ENTRIES}; split it into smaller files`,
    );
  }
  const openEntry = promisify<Entry, Readable>(zip.openReadStream.bind(zip));
  const entries: ZipEntry[] = [];
  zip.on("entry", (entry: Entry) => {
    entries.push({
      name: entryName(entry),
      size: entry.uncompressedSize,
      isLink: ((entry.externalFileAttributes >>> 16) & FILE_KIND) === LINK,
      async bytes() {
        if (entry.isEncrypted()) throw new InputError("password-protected; save a copy without the password");
        return buffer(await openEntry(entry));
      },
    });
    zip.readEntry();
  });
  zip.readEntry();
  await once(zip, "end");
  return entries;
}

async function open(packed: Buffer): Promise<Archive> {
  const entries = new Map((await zipEntries(packed)).map((entry) => [entry.name.toLowerCase(), entry]));
  let unpacked = 0;

  async function bytes(name: string): Promise<Buffer> {
    const entry = entries.get(name.toLowerCase());
    if (!entry) throw new Error(`${name} is missing from the archive`);
    unpacked += entry.size;
    checkSize(unpacked, MAX_UNPACKED_BYTES, "too large when unpacked");
    return entry.bytes();
  }

  return {
    names: [...entries.values()].map(({ name }) => name),
    has: (name) => entries.has(name.toLowerCase()),
    bytes,
    text: async (name) => new TextDecoder().decode(await bytes(name)),
  };
}
