import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../errors.ts";
import type { Source } from "../options.ts";
import type { Warning } from "../result.ts";
import type { Settings } from "../settings.ts";
import { findFiles, readBytes } from "./files.ts";
import { filesInZip, isZip } from "./folders/zip.ts";
import { isKnown, isText } from "./readers/index.ts";
import type { Snapshot, SourceInput } from "./snapshot.ts";
import type { Page } from "./web/page.ts";

export const isUrl = (source: string): boolean => /^[a-z][a-z\d+.-]+:\/\//i.test(source);

/** A text that is given in place of a file is Markdown, unless its name ends like another kind of text. "Node.js" is a subject. */
const fileNameOf = (name: string): string => (isText(name) && !/^\p{Lu}[^/]*\.js$/u.test(name) ? name : `${name}.md`);

/** What LangChain's loaders say of a document's origin. */
const Origin = z.object({
  source: z.string().trim().optional().catch(undefined),
  title: z.string().trim().optional().catch(undefined),
  loc: z.object({ pageNumber: z.number() }).optional().catch(undefined),
});

function inputOf(source: Exclude<Source, string>, at: number): SourceInput[] {
  if ("snapshot" in source) return [];
  if ("bytes" in source) return [{ source: source.name, fileName: source.name, bytes: async () => source.bytes }];
  if ("text" in source)
    return [{ source: source.name, fileName: fileNameOf(source.name), bytes: async () => Buffer.from(source.text) }];
  const { source: path, title, loc } = Origin.parse(source.metadata ?? {});
  const name = path || title || `document ${at + 1}`;
  // A loader has taken the text out of its format, unless that is Markdown.
  const fileName = /\.(?:md|markdown)$/i.test(name) ? name : "loaded.txt";
  return [
    {
      source: loc ? `${name} (page ${loc.pageNumber})` : name,
      fileName,
      bytes: async () => Buffer.from(source.pageContent),
    },
  ];
}

export const inputOfPage = ({ url, extension, bytes }: Page): SourceInput => ({
  source: url,
  fileName: `page${extension}`,
  bytes: async () => bytes,
  fetched: `${new Date().toISOString().slice(0, 16)}Z`,
});

async function fetchAll(
  urls: readonly string[],
  { web, roots }: Settings,
  signal: AbortSignal | undefined,
): Promise<SourceInput[]> {
  if (urls.length === 0) return [];
  const [{ createFetcher }, { fetchPage, readPages }] = await Promise.all([
    import("./web/fetch.ts"),
    import("./web/page.ts"),
  ]);
  const fetcher = createFetcher({ ...web, signal });
  const failed = (url: string, error: unknown): SourceInput => {
    signal?.throwIfAborted();
    return {
      source: url.replace(/\/\/[^/]*@/, "//"),
      fileName: "",
      bytes: () => Promise.reject(new InputError(messageOf(error))),
    };
  };
  // Whoever can reach a served graph is not the user, so there an address is never trusted.
  const outcomes = await readPages(urls.map((url) => () => fetchPage(fetcher, url, { trusted: roots === undefined })));
  return outcomes.map((each, at) =>
    each.status === "fulfilled" ? inputOfPage(each.value) : failed(urls[at] ?? "", each.reason),
  );
}

type Inputs = { material: SourceInput[]; warnings: string[] };

/** A zip stands for its files, as a folder does. Each is named by its path in the zip, after the zip's own name. */
export async function unzipped(input: SourceInput): Promise<Inputs> {
  if (!isZip(input.fileName)) return { material: [input], warnings: [] };
  try {
    const { files, warnings } = await filesInZip(await input.bytes(), isKnown);
    return {
      material: files.map(({ name, bytes }) => ({
        source: `${input.source}/${name}`,
        fileName: name,
        bytes,
        unnamed: true,
        ...(input.fetched && { fetched: input.fetched }),
      })),
      warnings: warnings.map((warning) => `${input.source}: ${warning}`),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { material: [{ ...input, bytes: () => Promise.reject(error) }], warnings: [] };
  }
}

/** What the user's paths, addresses and texts stand for. */
export async function findInputs(
  sources: readonly Source[],
  settings: Settings,
  signal: AbortSignal | undefined,
): Promise<{ material: SourceInput[]; warnings: Warning[] }> {
  const named = sources.filter((source) => typeof source === "string");
  const found = await findFiles(
    named.filter((source) => !isUrl(source)),
    { roots: settings.roots },
  );
  const paths = await Promise.all(found.files.map((file) => realpath(file).catch(() => resolve(file))));
  const given = [
    ...found.files.map((file, at) => ({
      source: file,
      fileName: file,
      path: paths[at],
      unnamed: !found.named.includes(file),
      bytes: () => readBytes(file),
    })),
    ...(await fetchAll(named.filter(isUrl), settings, signal)),
    ...sources.flatMap((source, at) => (typeof source === "string" ? [] : inputOf(source, at))),
  ];
  const inputs: Inputs[] = [];
  for (const input of given) inputs.push(await unzipped(input));
  const skipped = [...found.warnings, ...inputs.flatMap(({ warnings }) => warnings)];
  return {
    material: inputs.flatMap(({ material }) => material),
    warnings: skipped.map((message) => ({ code: "source_skipped", message })),
  };
}

/** Where some sources can be read again from any folder, after those of `earlier` snapshots. Undefined if none is a file or an address. */
export async function originsOf(
  sources: readonly Source[],
  except: readonly unknown[],
  earlier: readonly Snapshot[],
): Promise<Snapshot["origins"]> {
  const isAnchored = (pattern: string): boolean => isUrl(pattern) || pattern.startsWith("~");
  const named = sources.filter((source) => typeof source === "string");
  // A password in an address is never stored.
  const own = named
    .map((pattern) => (isAnchored(pattern) ? pattern : resolve(pattern)))
    .filter((each) => !(isUrl(each) && each.includes("@")));
  const patterns = [...earlier.flatMap(({ origins }) => origins?.patterns ?? []), ...own];
  if (patterns.length === 0) return undefined;
  const files = except.filter((file) => typeof file === "string").filter(Boolean);
  const paths = await Promise.all(files.map((file) => realpath(file).catch(() => file)));
  return {
    patterns: [...new Set(patterns)],
    except: [...earlier.flatMap(({ origins }) => origins?.except ?? []), ...paths],
  };
}
