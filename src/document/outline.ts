import { readdir, readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { RootContent } from "mdast";
import { toMarkdown } from "mdast-util-to-markdown";
import { assetFolder } from "../assets.ts";
import { InputError, messageOf } from "../errors.ts";
import type { OutlineSource } from "../options.ts";
import type { Settings } from "../settings.ts";
import type { Part } from "../sources/document.ts";
import { findFiles, readBytes } from "../sources/files.ts";
import { readDocument } from "../sources/readers/index.ts";
import { oneLine } from "../text/lines.ts";

const MOST = { sections: 40, characters: 20_000, heading: 200 };
const DEPTHS = [1, 2, 3, 4, 5, 6] as const;

export interface OutlineSection {
  heading: string;
  /** 2 is a section under the title. */
  level: number;
  guidance: string;
}

/** The sections that a user asks for. */
export interface Outline {
  title: string;
  /** What stands before the first section, and so is about the whole text. */
  guidance: string;
  sections: OutlineSection[];
}

function outlineIn(all: readonly Part[], name: string): Outline {
  const parts = all.filter(({ aside, text }) => !aside && text.trim());
  const headings = parts.filter(({ kind }) => kind === "heading");
  const [first, ...others] = headings;
  if (!first)
    throw new InputError(
      `${name} has no headings. Start each section's line with "## ", or in Word give it a Heading style.`,
    );
  if (parts.reduce((sum, { text }) => sum + text.length, 0) > MOST.characters)
    throw new InputError(`${name} has over ${MOST.characters.toLocaleString("en")} characters. Give it as a source.`);
  const long = headings.find(({ text }) => text.length > MOST.heading);
  if (long) throw new InputError(`${name} has a heading of over ${MOST.heading} characters, at ${long.place}.`);

  const hasTitle = others.length > 0 && others.every(({ level = 1 }) => level > (first.level ?? 1));
  const outline: Outline = { title: hasTitle ? oneLine(first.text) : "", guidance: "", sections: [] };
  let above: number[] = [];
  for (const part of parts) {
    if (part === first && hasTitle) continue;
    const { kind, text, level = 1 } = part;
    const open = outline.sections.at(-1) ?? outline;
    if (kind !== "heading") open.guidance = `${open.guidance}\n${text}`.trim();
    else {
      above = [...above.filter((each) => each < level), level];
      outline.sections.push({ heading: oneLine(text), level: Math.min(above.length + 1, 6), guidance: "" });
    }
  }
  if (outline.sections.length > MOST.sections)
    throw new InputError(`${name} has ${outline.sections.length} sections, and the most is ${MOST.sections}.`);
  return outline;
}

/** An outline as Markdown, which reads back as the same. */
export function outlineText({ title, guidance, sections }: Outline): string {
  const children = [{ heading: title, level: 1, guidance }, ...sections].flatMap(
    ({ heading, level, guidance }): RootContent[] => [
      ...(heading
        ? [
            {
              type: "heading" as const,
              depth: DEPTHS[level - 1] ?? 6,
              children: [{ type: "text" as const, value: heading }],
            },
          ]
        : []),
      ...guidance
        .split("\n")
        .filter(Boolean)
        .map((value): RootContent => ({ type: "paragraph", children: [{ type: "text", value }] })),
    ],
  );
  return toMarkdown({ type: "root", children });
}

export const shippedNames = async (): Promise<string[]> =>
  (await readdir(assetFolder("outlines"))).map((file) => file.replace(/\.md$/, "")).sort();

async function read(fileName: string, bytes: Promise<Uint8Array> | Uint8Array, name: string): Promise<Outline> {
  // An outline in a .txt file has Markdown's headings too.
  const parts = await Promise.resolve(bytes)
    .then((all) => readDocument(["", ".txt"].includes(extname(fileName).toLowerCase()) ? "outline.md" : fileName, all))
    .then((document) => document.parts)
    .catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(`${name}: ${messageOf(error)}`) : error;
    });
  return outlineIn(parts, name);
}

/** Reads an outline that `storedOutline` gave. */
export const outlineOf = (stored: OutlineSource): Promise<Outline> =>
  read(
    "",
    typeof stored === "string" ? readFile(new URL(`${stored}.md`, assetFolder("outlines"))) : Buffer.from(stored.text),
    "The outline",
  );

/** An outline as a run holds it, so that it needs no file later: nothing, the name of a shipped one, or its text. */
export async function storedOutline(given: OutlineSource, { roots }: Pick<Settings, "roots">): Promise<OutlineSource> {
  if (given === "") return given;
  if (typeof given !== "string") return { ...given, text: outlineText(await outlineOf(given)) };
  if (/^#+ |\n/.test(given)) return storedOutline({ text: given }, { roots });
  const names = await shippedNames();
  if (names.includes(given.toLowerCase())) return given.toLowerCase();
  const { files } = await findFiles([given], { roots }).catch((error: unknown) => {
    if (!(error instanceof InputError) || /[./\\]/.test(given)) throw error;
    throw new InputError(
      `There is no outline named ${JSON.stringify(given)}. Give a file, or one of ${names.join(", ")}.`,
    );
  });
  const [file] = files;
  if (!file || files.length > 1) throw new InputError(`The outline ${given} must be one file.`);
  return { text: outlineText(await read(file, readBytes(file), `The outline ${given}`)) };
}

/** The sections that a person took out of the plan, each as its heading and question. */
export const struckOutOf = (outline: OutlineSource | undefined): string[] =>
  (typeof outline === "object" && outline.struckOut) || [];
