import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { MASK, type Range } from "./mask.ts";

// The profiler keeps every mark and searches them all for each new one, which makes a large folder quadratic.
secretLintProfiler.mark = () => {};

/** No comment in a file may switch the scan off. The rule for Google's key files would mask all of one, and not its key. */
const SCANNERS = rules
  .filter(({ meta }) => meta.type === "scanner" && !meta.id.endsWith("-gcp"))
  .map((rule) => ({ id: rule.meta.id, rule }));

/** Formats in which a value needs no quotes. In a program, a bare word after `password =` is a variable. */
const CONFIGURATION =
  /(?:\.(?:ya?ml|toml|ini|cfg|conf|properties|xml|sh|bash|zsh|bat|log|mk|diff|patch)|(?:docker|container|make|just|proc)file)$/i;

/** Any value of a password is secret. A "token" or a "secret" may be an ordinary word, so only a value like a key counts. */
const PASSWORD = "pass(?:word|wd|phrase)|requirepass";
const KEY =
  "secret|token|credentials?|(?<![a-z])(?:pass|pwd)|(?:api|access|account|secret|private|client|auth|signing|encryption|license|master)[-_.]?key(?:_base)?";

/** Letters and digits together, or a long run of either case. */
const looksLikeKey = (value: string): boolean => /^(?:(?=.*\d)(?=.*[a-z])\S{6,}|[^\s.]{16,})$/i.test(value);

/** A label or a message, such as "Enter your password". */
const isAboutPasswords = (value: string): boolean => value.includes(" ") && /\bpassword/i.test(value);

const NAME = `(?:(?<password>${PASSWORD})|${KEY})`;
const QUOTED = String.raw`(?<quote>["'\`])(?<value>(?:\\.|(?!\k<quote>)[^\\\n])+)\k<quote>`;
/** As in `name: `, `"name" => `, `name: string = ` and `settings["name"] = `. */
const ASSIGNED = String.raw`${NAME}["']?\]?[ \t]*(?::[ \t]*\w+[ \t]*=|:=|=>|[:=])[ \t]*`;

const setting = (pattern: string): RegExp => new RegExp(pattern, "dgim");

/** The scanner knows keys by their shape. A password has none, and is known by the name of its setting. */
const IN_ANY_CODE = [
  setting(`${ASSIGNED}${QUOTED}`),
  // A name and a value as two fields, as in Kubernetes and .NET.
  setting(String.raw`${NAME}["']?,?\s+["']?value["']?[ \t]*[:=][ \t]*${QUOTED}`),
  // As two arguments: a default for a variable, a constant, or a login.
  setting(String.raw`${NAME}["'],[ \t]*${QUOTED}[ \t]*\)`),
  setting(String.raw`(?<password>auth)[ \t]*=[ \t]*\w*\([ \t]*["'][^"'\n]*["'],[ \t]*${QUOTED}`),
  // The first of a list, a variable's default in Terraform, and SQL's ways.
  setting(String.raw`${NAME}s?["']?[ \t]*[:=][ \t]*\[\s*${QUOTED}`),
  setting(String.raw`${NAME}"[ \t]*\{[^{}]{0,300}?\bdefault[ \t]*=[ \t]*${QUOTED}`),
  setting(String.raw`\b(?<password>password|identified (?:with \w+ )?by) +(?<quote>')(?<value>[^'\s]+)'`),
  // On a command line, and as a shell variable's default.
  setting(String.raw`--[\w-]{0,30}${NAME}(?:=| +|["'], *)["']?(?<value>[^\s"'<-][^\s"']*)`),
  setting(
    String.raw`\b(?<password>curl\b.{0,200}? (?:-u|--user) ["']?[^\s:]+:|mysql\w* (?:.{0,200}? )?-p["']?)(?<value>[^\s"']+)`,
  ),
  setting(String.raw`${NAME}:[-=](?<value>[^\s}]+)\}`),
  // In a connection string, or an address's query.
  setting(String.raw`[;?&]${NAME}=(?<value>[^\s;&"'<]+)`),
  setting(String.raw`://[^\s/:@]*(?<password>:)(?<value>[^\s/@]+)@`),
  setting(String.raw`\b(?:Bearer|Basic) (?<value>(?=[a-z]*[\d=])[\w.~+/=-]+)`),
];
const IN_CONFIGURATION = [
  setting(String.raw`${ASSIGNED}(?<value>(?![|>][-+]?$)[^\s"'\`](?:(?! #)[^\r\n])*)`),
  setting(String.raw`${NAME}\s+value:[ \t]*(?<value>[^\s"'].*)`),
  // A YAML block, on the lines that are indented under its name.
  setting(String.raw`^(?<indent>[ \t]*)[\w.-]*${NAME}:[ \t]*[|>][-+]?(?<value>(?:\r?\n\k<indent>[ \t]+.*)+)`),
  setting(String.raw`${NAME}>(?<value>[^<\s][^<\n]*)</`),
  setting(
    String.raw`^[ \t]*(?:ENV[ \t]+)?[\w.-]*(?:(?<password>${PASSWORD})|_(?:${KEY}))[ \t]+(?<value>[^\s:=]\S*)[ \t]*$`,
  ),
];

/** What stands for no value, for one that is kept elsewhere, or for the version of a package such as jsonwebtoken. */
const PLACEHOLDER =
  /^(?:true|false|yes|no|required|optional|string|null|none|nil|~|\$\{.*|[\^~]?\d+\.\d+\.\d+|\$\(.*\)|\$[A-Z_]+|\{\{.*\}\}|%\w+%|<.*>|\*+)$/i;

/** Shapes that the scanner lacks. No ordinary prose has them. */
const KEY_SHAPES = [
  /\b(?<value>(?:AKIA|ASIA(?=[A-Z]*\d))[A-Z\d]{16})\b/dg,
  // A private key that is encrypted, quoted or cut short.
  /PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?(?<value>[A-Za-z\d+/]{40,}(?:(?:\s|\\n)+[A-Za-z\d+/]{40,})*(?:=*\s+[A-Za-z\d+/]+=*(?=\s[\s\S]{0,40}?-----END))?)/dg,
  // A long run of letters and digits, under a name that only a key has.
  setting(
    String.raw`(?:(?:api|access|auth|secret|client|private)[-_ ]?(?:key|token|secret)|_(?:token|secret|password)|\bBearer(?= ))["']?(?: is |[ \t]*[:=][ \t]*| )["'\`]?(?<value>(?=[\w+/-]{0,60}?(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12})[\w+/-]{20,}(?:\.[\w-]{10,})*=*)`,
  ),
];

/** To the scanner, "xoxo-with-love" is a Slack token. */
const ONLY_WORDS = /^[a-z]+(?:-[a-z]+)+$/i;

async function findKeys(text: string, file: string): Promise<Range[]> {
  const { messages } = await lintSource({
    source: { content: text, filePath: file || "text", contentType: "text" },
    options: { config: { rules: SCANNERS }, noPhysicFilePath: true },
  });
  // The rule for AWS ends its range inside the key.
  const scanned = messages.map(({ range: [start, end] }): Range => [start, end + text.slice(end).search(/[^\w/+=]|$/)]);
  const shaped = KEY_SHAPES.flatMap((shape) =>
    Array.from(text.matchAll(shape), (match) => match.indices?.groups?.value),
  );
  return [...scanned, ...shaped.filter((range) => range !== undefined)];
}

/** Where the keys are in a text whose "password:" may be ordinary words. The ranges are in order, and don't overlap. */
export async function findKeysInProse(text: string): Promise<Range[]> {
  const ranges: [number, number][] = [];
  for (const [start, end] of (await findKeys(text, "")).sort(([a], [b]) => a - b)) {
    // The scanner takes the punctuation after an address for a part of it.
    const key = text.slice(start, end).replace(/[.,;)]+$/, "");
    if (ONLY_WORDS.test(key)) continue;
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], start + key.length);
    else ranges.push([start, start + key.length]);
  }
  return ranges;
}

function findSettings(text: string, file: string): Range[] {
  const patterns = CONFIGURATION.test(file) ? [...IN_ANY_CODE, ...IN_CONFIGURATION] : IN_ANY_CODE;
  const ranges: Range[] = [];
  for (const match of patterns.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const value = match.groups?.value?.trim() ?? "";
    const isSecret = match.groups?.password === undefined ? looksLikeKey(value) : !isAboutPasswords(value);
    const range = match.indices?.groups?.value;
    if (range && isSecret && !PLACEHOLDER.test(value)) ranges.push(range);
  }
  return ranges;
}

export interface Masked {
  text: string;
  /** The lines on which a secret stood. */
  lines: number[];
}

/** Hides the keys and passwords in code or configuration. Every line keeps its number. `file` gives the format. */
export async function maskSecrets(text: string, file: string): Promise<Masked> {
  const ranges = [...(await findKeys(text, file)), ...findSettings(text, file)].sort(([a], [b]) => a - b);
  const masked: Masked = { text: "", lines: [] };
  let done = 0;
  let line = 1;
  for (const [start, end] of ranges) {
    if (start >= done) {
      const kept = text.slice(done, start);
      line += lineBreaksIn(kept).length;
      masked.text += kept + MASK;
      masked.lines.push(line);
    }
    const breaks = lineBreaksIn(text.slice(Math.max(start, done), end));
    masked.text += breaks;
    line += breaks.length;
    done = Math.max(done, end);
  }
  masked.text += text.slice(done);
  return masked;
}

const lineBreaksIn = (text: string): string => text.replace(/[^\n]+/g, "");
