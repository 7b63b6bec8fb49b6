import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { read } from "../app/index.ts";
import { InputError } from "../src/errors.ts";

const Row = z.object({
  file: z.string(),
  must_contain: z.array(z.string()).default([]),
  refuse: z.string().optional(),
});
type Row = z.infer<typeof Row>;

const comparable = (text: string): string => text.normalize("NFKC").replace(/\s+/g, " ").trim();

/** A refusal must give the expected cause: the words of `refuse` up to any colon. */
async function missesOf(folder: string, { file, must_contain, refuse }: Row): Promise<string[]> {
  const source = join(folder, file);
  try {
    const text = comparable((await read({ source })).text);
    if (refuse) return [`was read, but should be refused as ${refuse}`];
    return must_contain.filter((wanted) => !text.includes(comparable(wanted))).map((wanted) => `lacks "${wanted}"`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const cause = refuse?.split(":")[0];
    return cause && error.message.replaceAll(source, "").includes(cause) ? [] : [error.message];
  }
}

/** Whether each file of a folder gives the strings, or the refusal, that its expected.jsonl lists. */
export async function run([folder]: string[]): Promise<void> {
  if (!folder) throw new InputError("Give a folder that holds expected.jsonl.");
  const lines = readFileSync(join(folder, "expected.jsonl"), "utf8").trim().split("\n");
  const rows = lines.map((line) => Row.parse(JSON.parse(line)));
  let passed = 0;
  for (const row of rows) {
    const started = performance.now();
    const misses = await missesOf(folder, row);
    const time = `${Math.round(performance.now() - started)} ms`.padStart(8);
    const expected = row.refuse ? "refusal" : `${row.must_contain.length} strings`;
    console.log(`${misses.length > 0 ? "MISS" : "ok  "} ${row.file.padEnd(32)} ${expected.padEnd(10)} ${time}`);
    for (const miss of misses) console.log(`     ${miss}`);
    if (misses.length === 0) passed += 1;
  }
  console.log(`${passed} of ${rows.length} files as expected`);
  if (passed < rows.length) process.exitCode = 1;
}
