import { type CrawlOptions, withConfig } from '../../api/options.ts';
import { Session } from '../../api/session.ts';
import type { Report } from '../../audit/findings.ts';
import { ERRORS, withoutBrokenCanonicals } from '../../audit/verdict.ts';
import { UsageError } from '../../base/errors.ts';
import { plural } from '../../base/units.ts';
import type { Ending } from '../../crawl/loop.ts';
import { hostnameOf } from '../../store/rows.ts';
import { Progress } from '../crawl/progress.ts';
import { crawlToEnd, INTERRUPTED } from '../crawl/run.ts';
import { describeScope } from '../crawl/scope.ts';
import { summarize } from '../crawl/summary.ts';
import { tuneEngine } from '../engine.ts';
import { tell, warn } from '../output.ts';
import { progressDisplay } from '../work-progress.ts';
import type { ReportFlags } from './flags.ts';
import { Reporter } from './reporter.ts';

const MOST_HOSTS_ASKED = 10_000;
/** The user's own options win over these. */
const AUDITING: CrawlOptions = { assets: true, checkLinks: true, ignoreNofollow: true, refresh: true, retryFailed: true };

/** An audit that saw nothing, or only a part, must not pass. An outside site that keeps it waiting is not the owner's fault. */
async function shortfallOf({ pages, queued, broken }: Report, { crawl, run }: Session, ending: Ending): Promise<string | null> {
  if (queued > 0) return `The audit is unfinished, with ${plural(queued, 'page')} queued.`;
  if (ending === 'time') return 'The audit is unfinished: it reached --max-time.';
  const waiting = ending === 'waiting' ? await crawl.store.hosts({ waiting: true, limit: MOST_HOSTS_ASKED }) : [];
  const own = waiting.find(({ origin }) => run.rules?.isNamed(hostnameOf(origin)));
  if (own) return `The audit is unfinished: ${own.origin} kept it waiting.`;
  if (pages > 0 || broken.length > 0) return null;
  return 'No page could be read. If robots.txt forbids them and the site is yours, add --ignore-robots.';
}

export async function runAudit(urls: string[], crawlFlags: CrawlOptions, reportFlags: ReportFlags): Promise<void> {
  const began = Date.now();
  const reporter = new Reporter(reportFlags, ERRORS);
  tuneEngine();
  const { dir = './crawl', ...given } = await withConfig(crawlFlags);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const options = { ...AUDITING, loopbackDelay: given.delay !== undefined, ...stated, dir };
  const progress = new Progress(options);
  const session = await Session.open(urls, options, { consumes: false, restartsRefresh: true, warn: (message) => progress.warn(message) });
  try {
    if (session.run.settings.continuous) throw new UsageError('This crawl is continuous, and would never end. Use "dragline report".');
    const before = await session.crawl.store.status();
    tell(await describeScope(session, before));
    const ending = await crawlToEnd(session, progress);
    const { lines, code } = await summarize(session, { ending, before, elapsed: Date.now() - began, place: options });
    // The last line says how a crawl goes on, and an audit is simply run again.
    tell(lines.slice(0, -1).join('\n'));
    if (ending === 'stopped') {
      process.exitCode = INTERRUPTED;
      return;
    }
    Object.assign(session.crawl, { warn, progress: progressDisplay() });
    const report = withoutBrokenCanonicals(await (await import('../../audit/report.ts')).buildReport(session.crawl));
    await reporter.print(report, code === 1 ? 'No host answered.' : await shortfallOf(report, session, ending));
  } finally {
    await session.close();
  }
}
