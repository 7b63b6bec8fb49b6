// Writes schemas/ from the zod schemas. With --check it only fails if they are stale.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { HAND_OFFS } from "../src/coding/hand-offs.ts";
import { Envelope } from "../src/queue/envelope.ts";

const FOLDER = "schemas";
const SCHEMAS = [
  ...Envelope.options.map((message): [string, z.ZodType] => [message.shape.message_type.value.toLowerCase(), message]),
  ...Object.entries<z.ZodType>(HAND_OFFS),
];

const wanted = new Map(
  SCHEMAS.map(([name, schema]) => [
    `${name}.schema.json`,
    `${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`,
  ]),
);

if (process.argv.includes("--check")) {
  const present = new Map(readdirSync(FOLDER).map((file) => [file, readFileSync(`${FOLDER}/${file}`, "utf8")]));
  const stale = [...new Set([...wanted.keys(), ...present.keys()])].filter(
    (file) => wanted.get(file) !== present.get(file),
  );
  if (stale.length > 0) {
    console.error(`Stale in ${FOLDER}/: ${stale.join(", ")}. Run \`npm run schemas\`.`);
    process.exitCode = 1;
  }
} else {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  for (const [file, json] of wanted) writeFileSync(`${FOLDER}/${file}`, json);
}
