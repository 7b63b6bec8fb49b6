import { open, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../../errors.ts";
import { discard, isIntact, isPublished, publish, withLock } from "./cache.ts";
import { DEFAULT_WRITER, FALLBACK_WRITER } from "./catalog.ts";
import { downloadFile, downloadLocked, type LoadOptions, requireOnline } from "./download.ts";
import { convertToGguf } from "./gguf/convert.ts";
import { DESCRIPTION_FILES, describeModel, unsupported } from "./gguf/description.ts";
import { type HubFile, isRefusal, listFiles, type Snapshot } from "./hub.ts";
import { failure } from "./loading.ts";
import { throttled } from "./progress.ts";
import { parseWriterName, type WriterSource } from "./writer-name.ts";

/** Finds, downloads or converts the named writer ("" for the default), and says where its verified file is. */
export async function fetchWriter(name: string, options: LoadOptions): Promise<WriterSource> {
  if (name === "") return fetchDefault(options);
  const source = parseWriterName(name);
  try {
    return await obtain(source, options);
  } catch (error) {
    options.signal?.throwIfAborted();
    if (isRefusal(error)) throw new InputError(`The hub has no ${source.name} to give: ${error.message}.`);
    throw failure(`Can't load ${source.name}`, error);
  }
}

async function fetchDefault(options: LoadOptions): Promise<WriterSource> {
  const first = parseWriterName(DEFAULT_WRITER);
  const second = parseWriterName(FALLBACK_WRITER);
  let source = !isPublished(first.path) && isPublished(second.path) ? second : first;
  for (;;) {
    try {
      return await obtain(source, options);
    } catch (error) {
      options.signal?.throwIfAborted();
      if (source === second || !isRefusal(error)) throw failure(`Can't load ${source.name}`, error);
      source = second;
    }
  }
}

async function obtain(source: WriterSource, options: LoadOptions): Promise<WriterSource> {
  if (source.kind === "file") await requireGguf(source.path);
  else if (!(await isIntact(source.path))) {
    requireOnline(options);
    const pinned = source.kind === "safetensors" ? source.pinned : undefined;
    const snapshot = pinned ?? {
      repo: source.repo,
      revision: "main",
      files: await listFiles(source.repo, options.signal),
    };
    await withLock(dirname(source.path), options.signal, async (signal) => {
      // Another process may have done the work while this one waited.
      if (await isIntact(source.path)) return;
      if (source.kind === "safetensors") return convert(snapshot, source.path, signal, options);
      const file = pickQuant(snapshot, source.quant);
      const report = throttled(options.onProgress, source.name, "download");
      await downloadFile(snapshot, file, signal, (done) => report(done, file.size), source.path);
    });
  }
  return source;
}

async function requireGguf(path: string): Promise<void> {
  const file = await open(path).catch(() => {
    throw new InputError(`Can't open the model file ${path}. Check the path.`);
  });
  const start = Buffer.alloc(8);
  await file.read(start, 0, 8, 0).catch(() => {});
  await file.close();
  if (start.toString("latin1", 0, 4) !== "GGUF" || ![2, 3].includes(start.readUInt32LE(4))) {
    throw new InputError(`${path} is not a GGUF model file of version 2 or 3.`);
  }
}

function pickQuant({ repo, files }: Snapshot, quant: string): HubFile {
  const builds = files.filter(({ path }) => /\.gguf$/i.test(path) && !/mmproj|-\d{5}-of-\d{5}/i.test(path));
  const [match] = builds
    .filter(({ path }) => ["-", ".", "_"].some((mark) => `-${path.toUpperCase()}`.endsWith(`${mark}${quant}.GGUF`)))
    // Q4_K_M is also the end of UD-Q4_K_M.
    .toSorted((a, b) => a.path.length - b.path.length);
  if (match) return match;
  const choice = builds.length > 0 ? `It has ${builds.map(({ path }) => path).join(", ")}.` : "Name a GGUF repository.";
  throw new InputError(`${repo} has no single GGUF file for ${quant}. ${choice}`);
}

async function convert(
  snapshot: Snapshot,
  path: string,
  signal: AbortSignal,
  { onProgress }: LoadOptions,
): Promise<void> {
  const { repo: model, files } = snapshot;
  const folder = dirname(path);
  const weights = files.filter((file) => /^model(-\d+-of-\d+)?\.safetensors$/.test(file.path));
  if (weights.length === 0) throw unsupported(model, "it has no safetensors weights");

  // Refuse a model that can't be converted before its gigabytes are fetched.
  const description = files.filter((file) => DESCRIPTION_FILES.includes(file.path));
  const needed = [...description, ...weights];
  onProgress?.({ model, stage: "download", done: 0, total: needed.reduce((sum, file) => sum + file.size, 0) });
  await downloadLocked({ ...snapshot, files: description }, signal);
  await describeModel(folder, model);
  await downloadLocked({ ...snapshot, files: needed }, signal, onProgress);

  const out = `${path}.part`;
  const report = throttled(onProgress, model, "convert");
  try {
    const checksum = await convertToGguf({
      model,
      folder,
      weights: weights.map((file) => file.path),
      out,
      signal,
      report,
    });
    await publish(out, path, checksum);
  } finally {
    await rm(out, { force: true });
  }
  for (const file of needed) await discard(join(folder, file.path));
}
