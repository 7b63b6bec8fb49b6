import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../../errors.ts";
import { modelFolder } from "./cache.ts";
import { PINNED_WRITERS } from "./catalog.ts";
import type { Snapshot } from "./hub.ts";

/** `name` is the one spelling of the model, and `path` is where its GGUF file is or will be. */
export type WriterSource = { name: string; path: string } & (
  | { kind: "file" }
  | { kind: "gguf"; repo: string; quant: string }
  | { kind: "safetensors"; repo: string; pinned: Snapshot | undefined }
);

const HUB_NAME = /^(?:hf:)?(\w[\w.-]*\/\w[\w.-]*)(?::(\w[\w.-]*))?$/;

export function parseWriterName(name: string): WriterSource {
  if (/\.gguf$/i.test(name) && !/^(hf:|https?:)|\n/.test(name)) {
    const path = resolve(name.startsWith("~/") ? join(homedir(), name.slice(2)) : name);
    return { kind: "file", name: path, path };
  }
  const [, repo, quant] = HUB_NAME.exec(name) ?? [];
  if (!repo) {
    throw new InputError(
      `${JSON.stringify(name)} is not a model name. Give owner/repo, owner/repo-GGUF:QUANT or the path of a .gguf file.`,
    );
  }
  if (quant) {
    const upper = quant.toUpperCase();
    const path = join(modelFolder({ repo, revision: "main" }), `${upper}.gguf`);
    return { kind: "gguf", name: `hf:${repo}:${upper}`, path, repo, quant: upper };
  }
  const pinned = PINNED_WRITERS.find((known) => known.repo.toLowerCase() === repo.toLowerCase());
  const place = pinned ?? { repo, revision: "main" };
  return {
    kind: "safetensors",
    name: place.repo,
    path: join(modelFolder(place), "converted.gguf"),
    repo: place.repo,
    pinned,
  };
}
