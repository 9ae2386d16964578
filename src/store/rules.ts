// Rules form a log. Its revision is taken under a row lock, so revisions are in commit order and a reader misses none.
import type { Rule } from './batch.ts';
import type { Sql } from './database.ts';

const RULES_PER_ROW = 1000;

/** Each seed may add a root, so roots are stored without the names of their fields, at half the size. Format 1 has them as objects. */
type StoredRule = Rule | [site: string, prefix: string, named: string | null, http: 0 | 1];

function pack(rule: Rule): StoredRule {
  return 'root' in rule ? [rule.root.site, rule.root.prefix, rule.named ?? null, rule.http ? 1 : 0] : rule;
}

function unpack(stored: StoredRule): Rule {
  if (!Array.isArray(stored)) return stored;
  const [site, prefix, named, http] = stored;
  return { root: { site, prefix }, named: named ?? undefined, http: http ? true : undefined };
}

/** Gives the revision that they get. */
export async function appendRules(sql: Sql, rules: Rule[]): Promise<number> {
  const [{ value }] = await sql.all<{ value: string }>(
    "UPDATE meta SET value = CAST(CAST(value AS bigint) + 1 AS text) WHERE name = 'revision' RETURNING value",
  );
  for (let at = 0; at < rules.length; at += RULES_PER_ROW) {
    const row = JSON.stringify(rules.slice(at, at + RULES_PER_ROW).map(pack));
    await sql.run('INSERT INTO rules VALUES ($1, $2, $3)', Number(value), at, row);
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
    for (const row of rows) yield { revision: row.revision, rules: JSON.parse(row.rule).map(unpack) };
    if (rows.length < limit) return;
    after = rows[limit - 1];
  }
}
