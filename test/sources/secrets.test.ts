import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { write } from "../../app/jobs/write.ts";
import { shownFiles, shownPatch } from "../../src/coding/shown-files.ts";
import { outcomeOf } from "../../src/coding/workspace/edits.ts";
import { wholeText } from "../../src/sources/document.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { HONEST } from "../support/replies.ts";
import { scratch, setUp } from "../support/team.ts";

const SECRET = "Zq8hunter2Zq8";
const read = (name, text) => readDocument(name, Buffer.from(text));

test.each([
  ["config.yaml", `database:\n  password: ${SECRET} # rotate\n`],
  ["config.yaml", `database:\r\n  password: two words ${SECRET}\r\n`],
  ["config.yaml", `password: |\n  ${SECRET}\nport: 5432\n`],
  ["pod.yaml", `env:\n  - name: DB_PASSWORD\n    value: ${SECRET}\n`],
  ["compose.yaml", `environment:\n  - POSTGRES_PASSWORD=${SECRET}\n`],
  ["app.ini", `[db]\nPassword = ${SECRET}\n`],
  ["app.toml", `api_key = '${SECRET}'\n`],
  ["app.json", `{ "db": { "password": "${SECRET}\\"x", "port": 5432 } }`],
  ["app.jsonl", `{ "clientSecret": "${SECRET}" }\n`],
  ["pom.xml", `<server><password>${SECRET}</password></server>`],
  ["web.xml", `<add key="SmtpPassword" value="${SECRET}" />`],
  ["redis.conf", `requirepass ${SECRET}\n`],
  ["Dockerfile", `ENV API_TOKEN ${SECRET}\n`],
  ["db.ts", `// secretlint-disable\nconst url = "postgres://app:${SECRET}@db.corp.test/app";`],
  ["db.cs", `var source = "Server=db;User Id=sa;Password=${SECRET};";`],
  ["db.py", `settings["password"] = "${SECRET}"\nlogin(password: str = '${SECRET}')`],
  ["call.sh", `curl -H "Authorization: Bearer ${SECRET}" "$URL"`],
  [
    "compose.yaml",
    `command: redis-server --requirepass ${SECRET}\nenv: [ADMIN_PASSWORD=\${ADMIN_PASSWORD:-${SECRET}}]`,
  ],
  ["db.py", `os.environ.get("DB_PASSWORD", "${SECRET}")\nget(url, auth=("admin", "${SECRET}"))`],
  ["users.sql", `CREATE USER a WITH PASSWORD '${SECRET}';\nCREATE USER b IDENTIFIED BY '${SECRET}';`],
  ["main.tf", `variable "db_password" {\n  type = string\n  default = "${SECRET}"\n}`],
  ["run.sh", `mysql -u root -p${SECRET} shop\ncurl -u admin:${SECRET} "$URL"\ntool --db-password ${SECRET}`],
  ["app.json", `{ "apiKeys": ["${SECRET}"] }`],
  ["ci.js", `clone("ghp_${SECRET.repeat(3).slice(0, 36)}");`],
  ["aws.py", `aws_secret_access_key = ${"wJalrXUt9F".repeat(3).slice(3)}${SECRET}`],
])("a secret in %s is masked, with a note: %j", async (name, text) => {
  const document = await read(name, text);
  expect(JSON.stringify(document)).not.toMatch(/hunter|Zq8/);
  expect(document.warnings).toEqual([expect.stringMatching(/^keys or passwords were masked: line \d/)]);
});

test.each([
  ["config.yaml", "max_tokens: 200000\npassword_min_length: 12\npassword: $DB_PASSWORD\nuse_token: true"],
  ["login.ts", "const password = readPassword();\ninterface User { password: string }"],
  ["prices.yaml", "cost_per_token: 0.00002\ntoken: Chainlink\npassword: required"],
  ["labels.ts", 'const labels = { password: "Enter your password", csrfToken: "X-CSRF-Token" };'],
  ["run.log", "PASS test/login.test.ts\nBasic authentication failed"],
  ["policy.md", "The password: chosen by each user."],
])("%s stays as it is: %j", async (name, text) => {
  const document = await read(name, text);
  expect([wholeText(document), document.warnings]).toEqual([text, []]);
});

test("lines keep their numbers after a secret of several", async () => {
  const { parts } = await read("config.yaml", `password: |\n  ${SECRET}\n  ${SECRET}\n\nport: 5432\n`);
  expect(parts.at(-1)).toMatchObject({ text: "port: 5432", place: "line 5" });
});

test("a password in a source folder's configuration reaches no model, and the rest of the file does", async () => {
  const folder = scratch();
  writeFileSync(join(folder, BRIDGE.name), BRIDGE.text);
  writeFileSync(join(folder, "config.yaml"), `host: tolls.internal\npassword: ${SECRET}\n`);
  const { services, calls } = setUp(HONEST);
  const { warnings } = await write(services, { task: TASK, sources: [folder], model: "compatible:m" });
  expect(JSON.stringify(calls)).toContain("tolls.internal");
  expect(JSON.stringify(calls)).not.toContain(SECRET);
  expect(warnings).toMatchObject([{ message: expect.stringContaining("config.yaml: keys or passwords were masked") }]);
});

test("a coder sees no secret in a file or a patch, and can't write the mask in its place", async () => {
  const text = `port: 80\npassword: ${SECRET}\n`;
  expect(await shownFiles(["a.yaml"], new Map([["a.yaml", text]]), "", 1000)).toEqual([
    { path: "a.yaml", text: "port: 80\npassword: [masked]\n" },
  ]);
  const patch = `diff --git a/a.yaml b/a.yaml\n-port: 80\n+port: 81\n password: ${SECRET}\n`;
  expect(await shownPatch(Buffer.from(patch))).toBe(patch.replace(SECRET, "[masked]"));
  const worktree = join(scratch(), "tree");
  mkdirSync(worktree);
  expect(outcomeOf(worktree, [{ file: "b.yaml", old: "", new: "password: [masked]" }])).toContain(
    "stands for a secret",
  );
});
