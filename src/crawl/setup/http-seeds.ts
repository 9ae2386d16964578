import { parseSeed } from '../../corpus/seed-list.ts';
import type { Rule } from '../../store/batch.ts';
import { hostnameOf, notesOf } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { toLink } from '../../url/parse.ts';
import { rootOf } from '../../url/scope.ts';
import type { Settings } from '../options/table.ts';
import { hasSecrets } from '../policy/logout.ts';
import { Rules, trustedName } from '../policy/rules.ts';

/** Set in a store whose rules say which seeds were given with http. */
export const KNOWS_HTTP_SEEDS = 'httpSeeds';

/** The rules of a crawl from release 0.1 do not say so. They learn it from the seeds as they were typed, once it matters. */
export async function recallHttpSeeds(store: Store, settings: Settings): Promise<void> {
  if (!hasSecrets(settings) || (await store.recall(KNOWS_HTTP_SEEDS))) return;
  const known = await Rules.load(store, settings);
  const rows = await store.database.all<{ notes: string }>(
    `SELECT u.notes FROM hosts h CROSS JOIN urls u
     WHERE u.host = h.id AND h.origin LIKE 'http:%' AND u.kind = 'page' AND u.notes LIKE '%"seed":%'`,
  );
  const rules = rows.flatMap((row): Rule[] => {
    const { seed } = notesOf(row);
    const url = seed === undefined ? '' : parseSeed(seed).url;
    const hostname = url.startsWith('http:') ? hostnameOf(toLink(url).origin) : null;
    return hostname && known.isNamed(hostname) ? [{ root: rootOf(url), named: trustedName(hostname), http: true }] : [];
  });
  await store.apply({ rules }, Date.now());
  await store.remember(KNOWS_HTTP_SEEDS, true);
}
