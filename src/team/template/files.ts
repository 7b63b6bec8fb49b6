import { resolve } from "node:path";
import type { TeamState } from "../../../graphs/state.ts";
import { outlineText } from "../../document/outline.ts";
import { outlineOfTemplate } from "../../document/template/outline.ts";
import { InputError } from "../../errors.ts";
import { type Runtime, warn } from "../../events.ts";
import { hashOf } from "../../hash.ts";
import type { GivenFile, StoredFile, TeamInput } from "../../options.ts";
import type { Services } from "../../services.ts";
import { findFiles, readBytes } from "../../sources/files.ts";
import { readMasked } from "../../sources/readers/index.ts";
import { loadBytes, saveBytes } from "../../sources/snapshot.ts";

type Needs = Pick<Services, "settings" | "store">;
type Files = Pick<TeamInput, "template" | "like">;

/** In characters. The opening of an example shows its manner well enough. */
const LONGEST_EXAMPLE = 12_000;

async function readTemplate(bytes: Uint8Array) {
  return (await import("../../office/template/read.ts")).readTemplate(bytes);
}

async function readExample(bytes: Uint8Array, name: string): Promise<string> {
  const { parts } = await readMasked(name.replace(/\.dotx$/i, ".docx"), bytes);
  const lines = parts
    .filter(({ aside }) => !aside)
    .map(({ kind, level = 1, text }) => (kind === "heading" ? `${"#".repeat(level)} ${text}` : text));
  const text = lines.join("\n\n").trim();
  if (!text) throw new InputError("it has no text");
  return text.slice(0, LONGEST_EXAMPLE);
}

async function onlyFile({ settings }: Needs, path: string): Promise<string> {
  const { named } = await findFiles([path], { roots: settings().roots });
  if (named[0] === undefined) throw new InputError("it must be one file");
  return named[0];
}

const USES = {
  template: { what: "The template", read: readTemplate },
  like: { what: "The example", read: readExample },
};

/** Loads a template or an example, and throws if it can't serve as one. */
export async function usableBytes(
  use: keyof Files,
  name: string,
  load: () => Promise<Uint8Array>,
): Promise<Uint8Array> {
  const { what, read } = USES[use];
  try {
    const bytes = await load();
    await read(bytes, name);
    return bytes;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${what} ${name}: ${error.message.replace(`${name}: `, "")}`);
  }
}

/** Keeps a file as it is now. */
async function storeFile(services: Needs, use: keyof Files, given: GivenFile): Promise<StoredFile | ""> {
  if (given === "" || (typeof given === "object" && "stored" in given)) return given;
  const name = typeof given === "string" ? given : given.name;
  const bytes = await usableBytes(use, name, async () =>
    typeof given === "string" ? readBytes(await onlyFile(services, given)) : given.bytes,
  );
  const stored = hashOf("given file", bytes);
  await saveBytes(services.store, stored, bytes);
  return { name: typeof given === "string" ? resolve(given) : name, stored };
}

/** The template and the example as a run holds them, so that it needs neither file later. */
export async function storeTemplateAndExample(
  services: Needs,
  { template, like }: Files,
): Promise<Record<keyof Files, StoredFile | "">> {
  return {
    template: await storeFile(services, "template", template),
    like: await storeFile(services, "like", like),
  };
}

export async function loadStoredFile(
  { store }: Pick<Needs, "store">,
  { name, stored }: StoredFile,
): Promise<Uint8Array> {
  const bytes = await loadBytes(store, stored);
  if (!bytes) throw new InputError(`${name} is no longer stored.`);
  return bytes;
}

/** Where the template and the example lie, so that they can be left out of the sources. */
export const templateAndExamplePaths = ({ template, like }: Partial<Files>): string[] =>
  [template, like].flatMap((file) => (typeof file === "object" ? file.name : file || []));

type Opened = Pick<TeamState, "template" | "like" | "pattern" | "outline" | "warnings">;

/** Stores and reads both files. Beside an outline of the user's, a template gives only its look. */
export async function openTemplateAndExample(
  services: Needs,
  input: Files & Pick<TeamInput, "outline"> & Partial<Pick<TeamState, "pattern">>,
  runtime: Runtime,
): Promise<Opened> {
  const { template, like } = await storeTemplateAndExample(services, input);
  const example = like && (await readExample(await loadStoredFile(services, like), like.name));
  const opened = { template, like, outline: input.outline, warnings: [] };
  if (!template || input.outline) return { ...opened, pattern: { parts: input.pattern?.parts ?? [], example } };

  const { parts, isTooLong } = await readTemplate(await loadStoredFile(services, template));
  const outline = outlineOfTemplate(parts);
  const message =
    "The template is too long to be an outline, so it gives only its look. To answer a long form in place, use `copydesk fill`.";
  return {
    ...opened,
    pattern: { parts, example },
    outline: outline.sections.length > 0 ? { text: outlineText(outline) } : "",
    warnings: isTooLong ? [warn(runtime, "template_too_long", message)] : [],
  };
}
