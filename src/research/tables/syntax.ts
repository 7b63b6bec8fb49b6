/** Why a query was refused or failed, in words for the model that wrote it. */
export class QueryError extends Error {}

export function refuse(reason: string): never {
  throw new QueryError(reason);
}

/** One field of a node of a parsed query. */
export const field = (node: unknown, key: string): unknown =>
  typeof node === "object" && node !== null ? Reflect.get(node, key) : undefined;

/** A node of a parsed query and all below it, in the order of its fields. */
export const nodesIn = (node: unknown): object[] =>
  typeof node === "object" && node !== null ? [node, ...Object.values(node).flatMap(nodesIn)] : [];

/** The name of the function that a node calls, or "" if it is no call. */
export const functionCalled = (node: unknown): string =>
  field(node, "type") === "call" ? String(field(field(node, "function"), "name")).toLowerCase() : "";

/** For each function, the place from which its arguments only say how to round, cut or read, and so may be literals. */
export const FUNCTIONS = new Map<string, number>([
  ...`sum total avg count min max median abs percent lower upper trim length coalesce ifnull nullif date julianday strftime rank dense_rank row_number lag lead`
    .split(" ")
    .map((name): [string, number] => [name, Infinity]),
  ...["round", "substr", "instr"].map((name): [string, number] => [name, 1]),
]);
