type Row = Record<string, unknown>;

/** The fields in which some row differs from the first. */
export function differingFields(rows: object[]): Set<string> {
  const first = rows[0] as Row;
  const names = Object.keys(first);
  const values = Object.values(first);
  const differs = new Uint8Array(names.length);
  const found = new Set<string>();
  for (const row of rows as Row[]) {
    // V8 reads a field by its place within `for...in`, and by a search anywhere else.
    let at = 0;
    let isAlike = true;
    for (const name in row) {
      if (name !== names[at]) isAlike = false;
      else if (row[name] !== values[at]) differs[at] = 1;
      at++;
    }
    if (isAlike && at === names.length) continue;
    for (const name of [...names, ...Object.keys(row)]) if (row[name] !== first[name]) found.add(name);
  }
  for (const [at, name] of names.entries()) if (differs[at]) found.add(name);
  return found;
}
