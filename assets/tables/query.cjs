// Runs one query in a process of its own, since SQLite can't be interrupted from the thread that it runs on.
// Arguments: the SQL, the most rows, and any queries for the rows that it leaves out.
// The database comes on stdin, and the rows go to stdout as JSON.
const Database = require("better-sqlite3");
const { buffer } = require("node:stream/consumers");

const [sql, most, ...leftOutQueries] = process.argv.slice(2);

/** In a join, a condition may be about another table, and then leaves out no row of this one. */
function rowNumbers(database, query) {
  try {
    return database.prepare(query).pluck().all();
  } catch {
    return [];
  }
}

buffer(process.stdin).then((bytes) => {
  try {
    const database = new Database(bytes, { readonly: true });
    database.pragma("query_only = on");
    database.pragma("temp_store = memory");
    database.pragma("hard_heap_limit = 500000000");
    database.function("percent", (part, whole) => (whole && part !== null ? (100 * part) / whole : null));
    const statement = database.prepare(sql).raw();
    const rows = [];
    for (const row of statement.iterate()) if (rows.push(row) > Number(most)) break;
    const leftOut = leftOutQueries.map((query) => [query, rowNumbers(database, query)]);
    process.stdout.write(JSON.stringify({ columns: statement.columns().map(({ name }) => name), rows, leftOut }));
  } catch (error) {
    process.stdout.write(JSON.stringify({ error: error.message }));
  }
});
