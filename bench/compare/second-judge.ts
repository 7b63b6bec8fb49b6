// A judge for scoring that had no say in what Copydesk published: another classifier, with none of the rules.

import { createHash } from "node:crypto";
import { copyFile, mkdir, open, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Statement } from "../../src/document/given/statements.ts";
import { findEvidence } from "../../src/keyless/check/evidence.ts";
import { isPublished, modelFolder, publish } from "../../src/models/embedded/cache.ts";
import { JUDGE } from "../../src/models/embedded/catalog.ts";
import { download } from "../../src/models/embedded/download.ts";
import { type Entailment, loadEntailment } from "../../src/models/embedded/entailment.ts";
import { toHalf } from "../../src/models/embedded/gguf/quantize.ts";
import { listTensors } from "../../src/models/embedded/gguf/safetensors.ts";
import { listFiles } from "../../src/models/embedded/hub.ts";
import { inSourceOrder } from "../../src/research/notes.ts";
import type { Sources } from "../../src/sources/sources.ts";

const REPO = "cross-encoder/nli-deberta-v3-base";
const WEIGHTS = "model.safetensors";
const ONLINE = { offline: false };

/** The two judges are one network. With the second's weights in the first's places, the shipped graph runs it. */
async function transplant(from: string, into: string): Promise<void> {
  const source = await open(from);
  const target = await open(into, "r+");
  const tensors = new Map((await listTensors(source)).map((tensor) => [tensor.name, tensor]));
  for (const { name, dtype, shape, bytes, position } of await listTensors(target)) {
    if (dtype !== "F16") continue;
    const tensor = tensors.get(name);
    if (String(tensor?.shape) !== String(shape) || !tensor)
      throw new Error(`${REPO} has no ${name} of shape ${shape}.`);
    const weights = await tensor.read(0, bytes / 2);
    const halves = new Uint16Array(weights.length);
    for (let at = 0; at < halves.length; at++) halves[at] = toHalf(weights[at] ?? 0);
    await target.write(halves, 0, bytes, position);
  }
  await Promise.all([source.close(), target.close()]);
}

async function load(): Promise<Entailment> {
  const model = { ...JUDGE, repo: REPO, revision: "f16", labels: { contradiction: 0, entailment: 1, neutral: 2 } };
  const folder = modelFolder(model);
  const weights = join(folder, WEIGHTS);
  if (!isPublished(weights)) {
    const files = (await listFiles(REPO, undefined)).filter(({ path }) => [WEIGHTS, "tokenizer.json"].includes(path));
    const original = await download({ repo: REPO, revision: "main", files }, ONLINE);
    await mkdir(folder, { recursive: true });
    await copyFile(join(original, "tokenizer.json"), join(folder, "tokenizer.json"));
    await copyFile(join(await download(JUDGE, ONLINE), WEIGHTS), `${weights}.part`);
    await transplant(join(original, WEIGHTS), `${weights}.part`);
    const checksum = createHash("sha256").update(await readFile(`${weights}.part`));
    await publish(`${weights}.part`, weights, checksum.digest("hex"));
  }
  return loadEntailment(ONLINE, { ...model, files: [] });
}

/** Whether the sentences of a source that are nearest to a statement entail it. */
export async function secondJudge(
  sources: Sources,
): Promise<(statement: Statement, snapshot: string) => Promise<boolean>> {
  const entailment = await load();
  return async (statement, snapshot) => {
    const { notes, needed } = await sources.withIndex(snapshot, (index) =>
      findEvidence(index, statement, { within: undefined, places: [] }),
    );
    const sentences = inSourceOrder(notes.slice(0, Math.max(needed, 1))).flatMap(({ lead, text }) => [...lead, text]);
    return (await entailment([...new Set(sentences)].join(" "), statement.text)).entailment > 0.5;
  };
}
