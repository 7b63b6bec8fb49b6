import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { assetFolder } from "../../assets.ts";
import type { Html } from "./html.ts";

/** Files of assets/page/ to put inline, with the hash by which the page's policy allows them and nothing else. */
export async function inlined(...names: string[]): Promise<Html & { hash: string }> {
  const folder = assetFolder("page");
  const texts = await Promise.all(names.map((name) => readFile(new URL(name, folder), "utf8")));
  // A browser hashes the text after it has turned each line ending into a line feed.
  const markup = texts.join("\n").replace(/\r\n?/g, "\n");
  return { markup, hash: `'sha256-${createHash("sha256").update(markup).digest("base64")}'` };
}
