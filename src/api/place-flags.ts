import { shellWord } from '../base/shell.ts';
import type { Place } from '../corpus/corpus.ts';

/** The flags that lead a command to this crawl, each after a space. The database's URL is left out, since it may hold a password. */
export function placeFlags({ dir, db, name }: Place): string {
  if (db) return `${db === process.env.DRAGLINE_DB ? '' : ' --db …'}${name ? ` --name ${name}` : ''}`;
  return dir === './crawl' ? '' : ` --dir ${shellWord(dir)}`;
}
