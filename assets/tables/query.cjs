// Runs one query in a process of its own, since SQLite can't be interrupted from the thread that it runs on.
// Arguments: the SQL and the most rows. The database comes on stdin, and the rows go to stdout as JSON.
const Database = require("better-sqlite3");
const { buffer } = require("node:stream/consumers");

const [sql, most] = process.argv.slice(2);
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
    process.stdout.write(JSON.stringify({ columns: statement.columns().map(({ name }) => name), rows }));
  } catch (error) {
    process.stdout.write(JSON.stringify({ error: error.message }));
  }
});
