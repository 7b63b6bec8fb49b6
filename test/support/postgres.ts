import pg from "pg";
import { onTestFinished } from "vitest";

/** A server on which tests may create databases. `scripts/postgres start FOLDER` starts one. */
export const SERVER = process.env.TEST_DATABASE_URL;

export async function sql(url, statement, values) {
  const client = new pg.Client(url);
  await client.connect();
  return client
    .query(statement, values)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

/** An empty database that lives as long as the test. */
export async function newDatabase() {
  const name = `test_${crypto.randomUUID().replaceAll("-", "")}`;
  await sql(SERVER, `CREATE DATABASE ${name}`);
  onTestFinished(() => sql(SERVER, `DROP DATABASE ${name} WITH (FORCE)`));
  return Object.assign(new URL(SERVER), { pathname: name }).href;
}
