import { posix } from "node:path";

// These read code by pattern, not by parsing it. They guide a search; what a change does is for the tests to say.

const DEFINITION =
  /^[ \t]*(?:(?:export|default|async|pub(?:\(\w+\))?|public|private|static|abstract)\s+){0,4}(?:(?:function\*?|def|fn|func(?: \([^)\n]*\))?|class|interface|struct|trait)\s+([\w$]+)|(?:const |let |var |(?:module\.)?exports\.)([\w$]+)[^=\n]{0,80}=\s*(?:async\s*)?(?:function|\(|[\w$]+\s*=>))/gm;
const QUOTED_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;
const PYTHON_IMPORT =
  /^[ \t]*(?:from\s+([\w.]+)\s+import\b|import\s+([\w., ]+))|\b(?:import_module|__import__)\(\s*["']([\w.]+)/gm;
const OTHER_IMPORT = /^[ \t]*(?:use|extern crate|import(?: static)?)\s+([\w.]+)|^\t(?:[\w.]+ )?"([\w./-]+)"$/gm;

export const isTestFile = (path: string): boolean =>
  /(?:^|\/)(?:tests?|specs?|__tests__)\/|(?:^|\/)tests?[_.-][^/]*$|[_.-](?:test|spec)s?\.\w+$|Tests?\.\w+$/.test(path);

export const definitionsIn = (text: string): string[] => [
  ...new Set(Array.from(text.matchAll(DEFINITION), ([, name, assigned]) => name ?? assigned ?? "")),
];

/** What a source file imports, as it spells it. */
export function importsIn(path: string, text: string): string[] {
  if (/\.(?:md|txt|rst|json|ya?ml|toml)$/.test(path)) return [];
  const patterns = /\.pyi?$/.test(path)
    ? [PYTHON_IMPORT]
    : /\.(?:rs|go|java|kt|scala)$/.test(path)
      ? [OTHER_IMPORT, QUOTED_IMPORT]
      : [QUOTED_IMPORT];
  const lists = patterns.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, ...groups]) => groups.join("")));
  return [...new Set(lists.flatMap((list) => list.split(",")).map((name) => name.trim().split(" ")[0] ?? ""))].filter(
    Boolean,
  );
}

/** A file's imports, each as the repository's own file where it is one. */
export function dependenciesOf(path: string, files: ReadonlyMap<string, string>): string[] {
  const folder = posix.dirname(path);
  return importsIn(path, files.get(path) ?? "").map((name) => {
    const asPath = name.replace(/^\.+/, (dots) => "../".repeat(dots.length - 1)).replace(/\b\.\b/g, "/");
    const stems = path.endsWith(".py")
      ? [folder, posix.dirname(folder), ".", "src"].map((start) => posix.join(start, asPath))
      : name.startsWith(".")
        ? [name, name.replace(/\.[cm]?jsx?$/, "")].map((each) => posix.join(folder, each))
        : [];
    const endings = [
      "",
      ".ts",
      ".tsx",
      ".js",
      ".jsx",
      ".mjs",
      ".cjs",
      "/index.ts",
      "/index.js",
      ".py",
      "/__init__.py",
      ".rb",
    ];
    return stems.flatMap((stem) => endings.map((ending) => stem + ending)).find((each) => files.has(each)) ?? name;
  });
}

/** "parseHttpDate" and "parse_http_date" as words, which is how an objective names them. */
export const asWords = (code: string): string =>
  code.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").replace(/[^\p{L}\p{N}\n]+/gu, " ");
