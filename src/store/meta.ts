// Single values, as JSON.
import type { Sql } from './database.ts';

export async function readMeta<Value>(sql: Sql, name: string): Promise<Value | null> {
  const [row] = await sql.all<{ value: string }>('SELECT value FROM meta WHERE name = $1', name);
  return row ? JSON.parse(row.value) : null;
}

export function writeMeta(sql: Sql, name: string, value: unknown): Promise<void> {
  return sql.run('INSERT INTO meta VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value', name, JSON.stringify(value));
}
