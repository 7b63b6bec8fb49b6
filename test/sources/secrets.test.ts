import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../app/jobs/check.ts";
import { write } from "../../app/jobs/write.ts";
import { shownFiles, shownPatch } from "../../src/coding/shown-files.ts";
import { outcomeOf } from "../../src/coding/workspace/edits.ts";
import { wholeText } from "../../src/sources/document.ts";
import { readAsJson } from "../../src/sources/pool/reading.ts";
import { readDocument } from "../../src/sources/readers/index.ts";
import { BRIDGE, TASK } from "../support/bridge.ts";
import { paragraph, wordForm } from "../support/forms.ts";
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

const AWS_SECRET = `${"wJalrXUt9F".repeat(3).slice(3)}${SECRET}`;
const TOKEN = `ghp_${SECRET.repeat(3).slice(0, 36)}`;
const pem = (kind) => [
  `-----BEGIN ${kind}PRIVATE KEY-----`,
  ...Array(3).fill(`MIIE${SECRET.repeat(5).slice(0, 60)}`),
  "Zq8hunter2==",
  `-----END ${kind}PRIVATE KEY-----`,
];
const asSource = async (name, content) =>
  JSON.parse((await readAsJson({ fileName: name, bytes: Buffer.from(content) })).json);

test.each([
  ["README.md", `# Set up\n\n\`\`\`sh\nexport AWS_SECRET_ACCESS_KEY=${AWS_SECRET}\n\`\`\``],
  ["README.md", `# Token ${TOKEN}\n\nIts id is AKIAZQ8HUNTER2ZQ8ABC.\n\n**Secret access key:** \`${AWS_SECRET}\``],
  ["README.md", `| Service | Key |\n|---|---|\n| db | postgres://app:${SECRET}@db.corp.test/app |\n| ci | ${TOKEN} |`],
  ["notes.md", `Here it is:\n\n${pem("RSA ").join("\n")}`],
  ["notes.txt", `Here it is:\n\n${pem("ENCRYPTED ").join("\n")}`],
  ["notes.txt", `MAIL_API_KEY=${SECRET}${SECRET}`],
  ["keys.csv", `service,key,note\nci,${TOKEN},new\ndb,postgres://app:${SECRET}@db.corp.test/app,old\n`],
  ["mail.eml", `From: ada@corp.test\nSubject: Access\n\nUse ${TOKEN} from today.\n\n> ${pem("").join("\n> ")}`],
  ["handover.docx", wordForm(["Here it is.", ...pem("RSA ")].map((line) => paragraph(line)))],
])("a key in the source %s is masked, with a note (%#)", async (name, content) => {
  const document = await asSource(name, content);
  expect(JSON.stringify(document)).not.toMatch(/hunter|Zq8/i);
  expect(document.warnings).toContainEqual(expect.stringMatching(/^keys or passwords were masked: \w/));
});

test.each([
  'The password: "chosen by each user". The trade secret: Project-Aurora-2024-formulation.',
  "Signed xoxo-with-love-from-your-sister, of ASIAPACIFICPARTNERSX.",
  "Token: 0x6B175474E89094C44Da98b954EedeAC495271d0F, at commit 3f3865be1a287580b0d6fab1966f38dd280aa11b.",
  "Set API_KEY=your-api-key-goes-here-123. A key opens with -----BEGIN PRIVATE KEY----- and goes on.",
])("prose is not taken for a key: %s", async (text) => {
  const document = await asSource("notes.txt", text);
  expect([wholeText(document), document.warnings]).toEqual([text, []]);
});

test("the words after a masked key keep their lines", async () => {
  const { parts } = await asSource("notes.md", `Use ${TOKEN} now.\nIt ends in May.`);
  expect(parts).toMatchObject([{ text: "Use [masked] now. It ends in May.", places: [[18, "line 2"]] }]);
});

test("a key in a README or in an example of style reaches no model", async () => {
  const { services, calls } = setUp(HONEST);
  const text = `The tolls are read with ${TOKEN} each night.`;
  const like = { name: "earlier.md", bytes: Buffer.from(`Earlier: ${text}`) };
  await write(services, { task: TASK, sources: [BRIDGE, { name: "README.md", text }], like, model: "compatible:m" });
  expect(JSON.stringify(calls)).toContain("each night");
  expect(JSON.stringify(calls)).not.toContain(TOKEN);
});

test("a fix never puts the mask in place of a key in the user's own text", async () => {
  const text = `The job runs at 5 with ${TOKEN} each night.`;
  const mended = "The job runs at 6 with [masked] each night.";
  const { services } = setUp({
    judge: ({ sentences, sources }) => ({
      verdicts: sentences.map(({ id, sentence }) => ({
        id,
        reason: "So it reads.",
        verdict: sentence === mended ? "supported" : "contradicted",
        rests_on: Object.keys(sources),
      })),
    }),
    fixer: () => ({ sentence: mended }),
  });
  const sources = [{ name: "jobs.md", text: text.replace("at 5", "at 6") }];
  const { fixes } = await check(services, { text, sources, fix: true, model: "compatible:m" });
  expect(JSON.stringify(fixes)).not.toContain("[masked]");
});
