import type { Clock } from '../../base/clock.ts';
import type { Entry } from '../../store/batch.ts';
import { type Link, resolveUrl, toLink } from '../../url/parse.ts';
import type { Settings } from '../options/table.ts';
import { Priority } from '../policy/priority.ts';
import type { Refusal } from '../policy/reasons.ts';
import type { Rules } from '../policy/rules.ts';
import type { TrapDetector } from '../policy/traps/trap-detector.ts';
import type { Host, Verdict } from './host.ts';
import type { Journal } from './journal.ts';
import type { SeedBudgets } from './seed-budgets.ts';

interface Needs {
  settings: Settings;
  clock: Clock;
  rules: Rules;
  traps: TrapDetector;
  journal: Journal;
  notify(topic: string, message: string): void;
  seedBudgets: SeedBudgets;
}

const mayBeTrap = ({ kind, asked }: Entry): boolean => kind === 'page' && !asked;

/** Keeps back the URLs that may not be sent. The rules, robots.txt and what is known of traps can all change while a URL waits. */
export class UrlFilter {
  constructor(private readonly needs: Needs) {}

  /** Takes them off a host's head. It runs whenever the head, the rules, the host's robots.txt or its verdict has changed. */
  screen(host: Host): void {
    const now = this.needs.clock.now();
    const verdict = host.verdictAt(now);
    host.queue.takeWhere((entry) => {
      const refusal = this.refusalOf(host, entry, now);
      const failure = host.health.pages?.refusalOf(entry.key, now);
      if (refusal) this.skip(entry, refusal);
      else if (verdict) this.applyVerdict(host, entry, verdict);
      else if (failure) this.needs.journal.fail(entry, failure, { asked: false });
      else return false;
      return true;
    });
  }

  /**
   * What is known of traps changes with every page, so it is asked once more just before the request. True if the URL is not to go now.
   * The pages of a long list may all be queued at once, and must then make way for their entries, which show that the list is real.
   */
  holdsBack(entry: Entry): boolean {
    const { traps, journal } = this.needs;
    const trap = mayBeTrap(entry) ? traps.judgeAgain(entry, entry.notes) : null;
    if (trap === null) return false;
    const ranksAsUsual = entry.lane > Priority.aside && entry.lane <= Priority.high && entry.notes.paidBy === undefined;
    if (trap !== 'demote') journal.skip(entry, trap);
    else if (ranksAsUsual) journal.demote(entry);
    return trap !== 'demote' || ranksAsUsual;
  }

  /** A program that has queued a URL waits for its page, and sees no summary. */
  private skip(entry: Entry, refusal: Refusal): void {
    const { journal, notify } = this.needs;
    const { kind, state, notes, url } = entry;
    journal.skip(entry, refusal);
    const wasFollowed = kind === 'page' && state === 'queued' && notes.chosen && notes.seed === undefined;
    if (!wasFollowed) return;
    const hint = refusal.reason === 'depth' ? ' To fetch only what you queue, use --no-follow-links (followLinks: false).' : '';
    notify(
      `follow ${refusal.reason}`,
      `${url} was given to follow(), and is left out like any other such URL (${refusal.reason}: ${refusal.detail}).${hint}`,
    );
  }

  private refusalOf(host: Host, entry: Entry, now: number): Refusal | null {
    const { rules, settings, traps, seedBudgets } = this.needs;
    const refusal = rules.refusal(entry, entry.kind, entry.depth, entry.notes) ?? seedBudgets.refusalOf(entry);
    if (refusal) return refusal;
    const robots = settings.ignoreRobots ? undefined : host.robotsAt(now)?.check(entry.url);
    if (robots?.allowed === false) return { reason: 'robots', detail: robots.rule ?? 'robots.txt' };
    const trap = mayBeTrap(entry) ? traps.judge(entry, entry.notes) : null;
    return trap === 'demote' ? null : trap;
  }

  private applyVerdict(host: Host, entry: Entry, { state, reason, detail, until, badCertificate }: Verdict): void {
    const { journal, settings } = this.needs;
    const refusal = { reason, detail };
    if (state === 'failed') {
      const fallsBack = entry.notes.httpFallback && !host.health.hasAnswered && reason !== 'dns' && !badCertificate;
      // A name that one release of Node has stored may be refused by the URL parser of another.
      const httpUrl = fallsBack ? resolveUrl(entry.url.replace(/^https:/, 'http:')) : null;
      if (httpUrl) this.fallBackToHttp(entry, toLink(httpUrl), detail);
      else journal.fail(entry, refusal, { asked: false });
    } else if (reason === 'robots' && settings.continuous) {
      journal.postpone(entry, until, { refusal, asked: false });
    } else {
      this.skip(entry, refusal);
    }
  }

  /** For a seed that was typed with no scheme. */
  private fallBackToHttp(entry: Entry, link: Link, cause: string): void {
    const { journal } = this.needs;
    const notes = { seed: entry.notes.seed, chosen: true };
    journal.skip(entry, { reason: 'https', detail: `${cause}; http is tried instead` });
    journal.discover({ link, kind: 'page', depth: 0, lane: entry.lane, via: null, root: null, notes });
  }
}
