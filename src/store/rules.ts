// Rules form a log. Its revision is taken under a row lock, so revisions are in commit order and a reader misses none.
import type { Rule } from './batch.ts';
import type { Sql } from './database.ts';

const RULES_PER_ROW = 1000;

/** Gives the revision that they get. */
export async function appendRules(sql: Sql, rules: Rule[]): Promise<number> {
  const [{ value }] = await sql.all<{ value: string }>(
    "UPDATE meta SET value = CAST(CAST(value AS bigint) + 1 AS text) WHERE name = 'revision' RETURNING value",
  );
  for (let at = 0; at < rules.length; at += RULES_PER_ROW) {
    await sql.run('INSERT INTO rules VALUES ($1, $2, $3)', Number(value), at, JSON.stringify(rules.slice(at, at + RULES_PER_ROW)));
  }
  return Number(value);
}

export async function* rulesAfter(sql: Sql, revision: number): AsyncGenerator<{ revision: number; rules: Rule[] }> {
  const limit = 100;
  for (let after = { revision, number: 2 ** 31 - 1 }; ; ) {
    const rows = await sql.all<{ revision: number; number: number; rule: string }>(
      `SELECT revision, number, rule FROM rules WHERE (revision, number) > ($1, $2) ORDER BY revision, number LIMIT ${limit}`,
      after.revision,
      after.number,
    );
    for (const row of rows) yield { revision: row.revision, rules: JSON.parse(row.rule) };
    if (rows.length < limit) return;
    after = rows[limit - 1];
  }
}
