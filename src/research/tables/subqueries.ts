/** A text or a name in quotes, a word, or one other character. */
const TOKEN = /'[^']*'|"[^"]*"|[\p{L}\p{N}_]+|\S/gu;
const CLAUSE = /^(?:select|from|where|group|having|order|limit|union)$/;
/** What may follow a table that has no alias. */
const AFTER_A_TABLE =
  /^(?:[,);]|where|group|having|order|limit|union|join|inner|left|right|full|cross|natural|on|using|)$/;

/** SQLite lets a subquery in FROM go without an alias, and the parser that vets a query doesn't. This gives each one. */
export function withSubqueriesNamed(sql: string): string {
  const tokens = [...sql.matchAll(TOKEN)];
  const words = tokens.map(([token]) => token.toLowerCase());
  const brackets = [{ clause: "", isTable: false }];
  let named = "";
  let done = 0;
  for (const [at, { index }] of tokens.entries()) {
    const [before = "", word = "", after = ""] = [words[at - 1], words[at], words[at + 1]];
    const inner = brackets.at(-1);
    if (!inner) return sql;
    if (CLAUSE.test(word)) inner.clause = word;
    if (word === "(") {
      const isInFrom = inner.clause === "from" && ["from", "join", ","].includes(before);
      brackets.push({ clause: "", isTable: isInFrom && ["select", "with"].includes(after) });
    }
    if (word !== ")") continue;
    brackets.pop();
    if (!inner.isTable || !AFTER_A_TABLE.test(after)) continue;
    named += `${sql.slice(done, index + 1)} AS subquery_${at}`;
    done = index + 1;
  }
  return named + sql.slice(done);
}
