// What a crawl says last: what it did, what it left out and why, and what to run next.
import { placeFlags } from '../../api/place-flags.ts';
import type { Session } from '../../api/session.ts';
import { formatCount, formatDuration, formatSize, plural } from '../../base/units.ts';
import type { Place } from '../../corpus/corpus.ts';
import { CutFiles, MOST_CUT_NAMED } from '../../corpus/cut-files.ts';
import type { Ending } from '../../crawl/loop.ts';
import { wordingOf } from '../../crawl/policy/reasons.ts';
import { readCut } from '../../store/cut.ts';
import type { Status } from '../../store/reader.ts';
import type { Store } from '../../store/store.ts';

const HOSTS_SHOWN = 5;
/** Finding an example means reading URLs until one turns up, which a large crawl should not wait for. */
const MOST_URLS_SEARCHED = 500_000;

interface Facts {
  ending: Ending;
  before: Status;
  elapsed: number;
  place: Place;
}

const largestFirst = (counts: Record<string, number>): [string, number][] => Object.entries(counts).sort(([, a], [, b]) => b - a);

async function leftOut(store: Store, status: Status, outOfScope: number): Promise<string[]> {
  const lines: string[] = [];
  const searchable = status.fetched + status.queued + status.skipped < MOST_URLS_SEARCHED;
  for (const [reason, count] of largestFirst(status.skippedBy)) {
    lines.push(`  Skipped ${plural(count, 'URL')} ${wordingOf(reason)?.skipped ?? reason}.`);
    const [example] =
      searchable && ['trap', 'robots', 'private', 'nofollow'].includes(reason) ? await store.skipped({ reason, limit: 1 }) : [];
    if (example) lines.push(`    For example ${example.url.slice(0, 200)}: ${example.detail}`);
  }
  if (outOfScope > 0) lines.push(`  Left alone ${plural(outOfScope, 'link')} outside the scope (--scope widens it).`);
  if (status.failed > 0) {
    const causes = largestFirst(status.failedBy).map(([reason, count]) => `${reason} ${formatCount(count)}`);
    lines.push(`  Failed on ${plural(status.failed, 'URL')}: ${causes.join(', ')} (--retry-failed tries them again).`);
    const recent = searchable ? await store.browse({ only: 'errors', limit: 50 }) : [];
    const example = recent.find(({ error }) => error !== null);
    if (example) lines.push(`    For example ${example.url.slice(0, 200)}: ${example.detail}`);
  }
  const cut = await readCut(store.database, MOST_CUT_NAMED);
  lines.push(...new CutFiles(cut.count, cut.first).lines().map((line) => `  ${line}`));
  const refused = largestFirst(status.statuses).filter(([code]) => /^4(?!29)/.test(code));
  if (refused.length > 0)
    lines.push(`  Answered with an error: ${refused.map(([code, count]) => `${formatCount(count)} × ${code}`).join(', ')}.`);
  return lines;
}

async function waitingHosts(store: Store, where: string): Promise<string[]> {
  const hosts = await store.hosts({ waiting: true, limit: HOSTS_SHOWN + 1 });
  const lines = hosts.slice(0, HOSTS_SHOWN).map(({ origin, due, paused, waitingFor, queued }) => {
    const wait = paused ? 'is paused' : `waits ${formatDuration(Math.max(0, Number(due) - Date.now()))} for ${waitingFor ?? 'a retry'}`;
    return `  ${origin} ${wait}, with ${plural(queued, 'URL')} queued.`;
  });
  if (hosts.length > HOSTS_SHOWN) lines.push('  More hosts wait too.');
  if (hosts.some(({ paused }) => paused)) lines.push(`  To lift the pause: dragline unpause${where}`);
  return lines;
}

function hints({ run, configuration }: Session, { before, ending }: Facts): string[] {
  const { activity, settings, rules } = run;
  const lines: string[] = [];
  const isPaced = (settings.ipDelay ?? settings.delay) > 0 && settings.loopbackDelay;
  if (isPaced && activity.waitsForSharedAddress > Math.max(3, activity.requests / 3)) {
    lines.push('  Many hosts share an address, as behind a CDN, and that set the pace. --ip-delay changes it.');
  }
  for (const { flag, pattern } of ending === 'stopped' || activity.responses === 0 ? [] : (rules?.unmatched() ?? [])) {
    if (before.fetched > 0 && !configuration.changed.has(flag)) continue;
    lines.push(`warning: --${flag} "${pattern}" matched no URL. A pattern covers the whole URL, or starts with / to match a path.`);
  }
  return lines;
}

export async function summarize(session: Session, facts: Facts): Promise<{ lines: string[]; code: number; status: Status }> {
  const { ending, before, elapsed } = facts;
  const { store } = session.crawl;
  const { activity, settings } = session.run;
  const status = await store.status();
  const where = placeFlags(facts.place);

  if (activity.responses === 0 && activity.lastFailure !== null && status.fetched === before.fetched && ending !== 'stopped') {
    const again = `dragline crawl${where}${status.failed > 0 ? ' --retry-failed' : ''}`;
    return {
      lines: [`dragline: no host answered. ${activity.lastFailure}`, `Check the URL and the network, then run: ${again}`],
      code: 1,
      status,
    };
  }
  const limited = ending === 'limit' && status.queued > 0;
  const idle = activity.responses === 0 && status.fetched === before.fetched && (ending === 'done' || ending === 'limit');
  const headline = {
    done: idle ? 'Nothing left to do' : 'Done',
    limit: limited ? `Reached --max-pages ${settings.maxPages}` : idle ? 'Nothing left to do' : 'Done',
    time: 'Reached --max-time',
    waiting: 'Ended with hosts left waiting',
    stopped: 'Stopped',
    outdated: 'Stopped',
  }[ending];
  const totals = [
    `${plural(status.fetched, 'page')} (${formatSize(status.bytes)})`,
    status.assets > 0 && plural(status.assets, 'asset'),
    status.duplicates > 0 && plural(status.duplicates, 'duplicate'),
    status.queued > 0 && `${formatCount(status.queued)} still queued`,
  ];
  const work = idle ? '' : `; ${plural(activity.requests, 'request')} in ${formatDuration(elapsed)}`;
  const next = limited
    ? `To go on: dragline crawl${where} --max-pages none`
    : ending !== 'done' && ending !== 'limit'
      ? `To go on: dragline crawl${where}`
      : idle
        ? `To look for changes: dragline crawl${where} --refresh`
        : `Next: dragline export pages${where}, or "report", "search", "why URL", "serve"`;
  const lines = [
    `${headline}: ${totals.filter(Boolean).join(', ')}${work}.`,
    ...(ending === 'waiting' ? await waitingHosts(store, where) : []),
    ...(await leftOut(store, status, settings.checkLinks ? 0 : activity.outOfScope)),
    ...hints(session, facts),
    next,
  ];
  return { lines, code: ending === 'waiting' ? 3 : 0, status };
}
