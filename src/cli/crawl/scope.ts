import type { Session } from '../../api/session.ts';
import { formatCount, formatDuration, plural } from '../../base/units.ts';
import type { Status } from '../../store/reader.ts';
import type { Root } from '../../url/scope.ts';

const ROOTS_SHOWN = 3;

/** What a crawl says first: what it will fetch, and how fast. */
export async function describeScope({ crawl, run, seedFile }: Session, status: Status): Promise<string> {
  const { scope, include, exclude, maxPages, maxPagesPerSeed, maxDepth, delay, loopbackDelay, connections, continuous } = run.settings;
  const nameOf = ({ site, prefix }: Root): string => (scope === 'prefix' ? site + prefix : site);
  const roots = new Set<string>();
  for await (const { rules } of crawl.store.rulesAfter(0)) {
    for (const rule of rules) if ('root' in rule && roots.size <= ROOTS_SHOWN) roots.add(nameOf(rule.root));
    if (roots.size > ROOTS_SHOWN) break;
  }
  const places = [...roots].slice(0, ROOTS_SHOWN).join(', ') + (roots.size > ROOTS_SHOWN ? ' and more' : '');
  const reach = {
    prefix: `${places} and below`,
    host: `all of ${places}`,
    domain: `the whole domain of ${places}`,
    any: `any site, from ${places}`,
  };
  const limits = [
    include.length > 0 && `only ${include.join(' or ')}`,
    exclude.length > 0 && `not ${exclude.join(' or ')}`,
    maxDepth !== null && `to depth ${maxDepth}`,
    maxPages !== null && `up to ${plural(maxPages, 'page')}`,
    maxPagesPerSeed !== null && `up to ${plural(maxPagesPerSeed, 'page')} from each seed`,
    continuous && 'continuously',
  ];
  const pause = `${formatDuration(delay)} between requests${loopbackDelay ? '' : ' except to a seed on this machine'}`;
  const pace = `${delay > 0 ? pause : 'no delay'}, ${plural(connections, 'connection')} to each address`;
  const resumed =
    status.fetched > 0 ? `\nResuming with ${formatCount(status.fetched)} fetched and ${formatCount(status.queued)} queued.` : '';
  const column = seedFile?.urlColumn
    ? `Seeds: the column "${seedFile.urlColumn}" of ${seedFile.name} (--seed-column picks another).\n`
    : '';
  return `${column}Scope: ${[reach[scope], ...limits].filter(Boolean).join(', ')} (${pace}).${resumed}`;
}
