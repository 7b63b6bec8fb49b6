import { z } from "zod";

const Manifest = z.object({ scripts: z.record(z.string(), z.unknown()) });

/** The scripts of a package.json, by name. One that npm could not read has none. */
function scriptsOf(manifest: string): Map<string, string> {
  try {
    const { scripts } = Manifest.parse(JSON.parse(manifest.trim()));
    return new Map(
      Object.entries(scripts).flatMap(([name, script]) => (typeof script === "string" ? [[name, script]] : [])),
    );
  } catch {
    return new Map();
  }
}

/** The commands of `test`, of its variants such as `test:unit`, and of what runs before and after them. */
export const testScriptsOf = (manifest: string): string[] =>
  [...scriptsOf(manifest)].flatMap(([name, script]) => (/^(?:pre|post)?test/.test(name) ? script : []));

/** `npm init` writes a `test` script that only fails. */
export function hasTestScript(manifest: string): boolean {
  const script = scriptsOf(manifest).get("test");
  return script !== undefined && !script.startsWith('echo "Error');
}
