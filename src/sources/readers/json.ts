import { printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "../../errors.ts";
import type { Document, Part } from "../document.ts";
import { assemble } from "./assemble.ts";
import { CellCount, checkNesting } from "./limits.ts";

/** A number is kept as the text that was written. A list's entries have their index for a key. */
type Value = string | Container;
type Container = { isList: boolean; entries: [key: string, value: Value][] };
type Walk = { count: CellCount; parts: Part[]; placeOf: (path: string) => string };

/** A longer string is prose, and is split into sentences. */
const MAX_FIELD_LENGTH = 200;
/** An object with more entries is not folded into the row of the record that holds it. */
const MAX_FOLDED_ENTRIES = 12;

export function readJson(text: string): Document {
  const walk: Walk = { count: new CellCount(), parts: [], placeOf: (path) => path };
  addRecord(parse(text, 1, walk.count), "$", "", walk);
  return assemble(walk.parts);
}

export function readJsonLines(text: string): Document {
  const count = new CellCount();
  const parts: Part[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "") continue;
    const placeOf = (path: string): string => `line ${index + 1}${path === "$" ? "" : `, ${path}`}`;
    addRecord(parse(line, index + 1, count), "$", "", { count, parts, placeOf });
  }
  return assemble(parts);
}

function parse(text: string, firstLine: number, count: CellCount): Value {
  const root: Container = { isList: true, entries: [] };
  const open = [root];
  let key = "";
  const add = (value: Value): void => {
    const { isList, entries } = open.at(-1) ?? root;
    count.add(1);
    entries.push([isList ? String(entries.length) : key, value]);
  };
  const begin = (isList: boolean): void => {
    checkNesting(open.length);
    const container: Container = { isList, entries: [] };
    add(container);
    open.push(container);
  };
  visit(
    text,
    {
      onObjectBegin: () => begin(false),
      onArrayBegin: () => begin(true),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onObjectProperty(name) {
        key = name;
      },
      onLiteralValue: (value: unknown, offset, length) =>
        add(typeof value === "string" ? value : text.slice(offset, offset + length)),
      onError(code, _offset, _length, line, column) {
        const cause = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase();
        const remedy =
          cause === "end of file expected" ? "if each line is a record, name the file .jsonl" : "correct it";
        throw new InputError(`invalid JSON at line ${firstLine + line}, column ${column + 1} (${cause}); ${remedy}`);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return root.entries[0]?.[1] ?? "";
}

/** `name` is the keys that lead to the value from the nearest list, which say what a nested figure is of. */
function addRecord(value: Value, path: string, name: string, walk: Walk): void {
  const place = walk.placeOf(path);
  walk.count.addText([place, name]);
  if (typeof value === "string") {
    for (const text of value.split(/\n\s*\n/)) walk.parts.push({ kind: "paragraph", text, place });
    return;
  }
  const fields: string[] = [];
  const nested: [Value, string, string][] = [];
  const gather = (each: Value, eachPath: string, eachName: string, isFolded: boolean): void => {
    const text = fieldText(each);
    if (text) {
      walk.count.addText([eachName, text]);
      fields.push(eachName ? `${eachName}: ${text}` : text);
    } else if (text === undefined && typeof each !== "string" && isFolded) {
      const hasFields = !each.isList && each.entries.some(([, inner]) => typeof inner === "string");
      for (const [key, inner] of each.entries) {
        const folds = (hasFields || each !== value) && isSmallObject(inner);
        if (each.isList) nested.push([inner, `${eachPath}[${key}]`, ""]);
        else gather(inner, eachPath + stepTo(key), eachName ? `${eachName}.${key}` : key, folds);
      }
    } else if (text === undefined) {
      nested.push([each, eachPath, eachName]);
    }
  };
  gather(value, path, name, true);
  if (fields.length > 0) walk.parts.push({ kind: "row", text: fields.join("; "), place });
  for (const record of nested) addRecord(...record, walk);
}

/** The text of a short value, or of a list of them. */
function fieldText(value: Value): string | undefined {
  if (typeof value === "string") return isShort(value) ? value : undefined;
  if (!value.isList) return undefined;
  const items = value.entries.map(([, item]) => item);
  return items.every(isShort) ? items.join(", ") : undefined;
}

const isShort = (value: Value): boolean => typeof value === "string" && value.length <= MAX_FIELD_LENGTH;
const isSmallObject = (value: Value): boolean =>
  typeof value !== "string" && !value.isList && value.entries.length <= MAX_FOLDED_ENTRIES;
const stepTo = (key: string): string => (/^[\p{L}_][\p{L}\d_]*$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);
