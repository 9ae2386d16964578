import { type Clock, withDeadline } from '../../base/clock.ts';
import { DraglineError } from '../../base/errors.ts';
import { RecentMap } from '../../base/recent-map.ts';
import { hostnameOf } from '../../store/rows.ts';
import { registeredDomain } from '../../url/domain.ts';
import type { Fetcher } from '../fetch/fetcher.ts';
import type { Network } from '../fetch/network.ts';
import type { Frontier } from '../frontier/frontier.ts';
import type { Download, LoopHandle } from '../frontier/task.ts';
import type { Settings } from '../options/table.ts';
import type { ParseResult } from '../parse/parse.ts';
import type { ParserPool } from '../parse/parser-pool.ts';
import { Abandoned, failureOfResponse } from '../policy/failures.ts';
import { isSentOnce } from '../policy/requests.ts';
import type { Rules } from '../policy/rules.ts';
import { type Sign, Signs } from './signs.ts';

const TRIES_WHILE_UNAVAILABLE = 4;
const MOST_POSTPONED = 50_000;

/** Spaces out the logins that change nothing, so that pages which are closed to the account do not get it locked. */
class Restraint {
  until = 0;
  private futile = 0;

  constructor(private readonly limits: { free: number; first: number; longest: number }) {}

  noteFutile(now: number): void {
    const { free, first, longest } = this.limits;
    if (++this.futile > free) this.until = now + Math.min(longest, first * 2 ** (this.futile - free - 1));
  }

  reset(): void {
    [this.futile, this.until] = [0, 0];
  }
}

interface Needs {
  settings: Settings;
  clock: Clock;
  rules: Rules;
  network: Network;
  frontier: Pick<Frontier, 'sendUnarchived'>;
  fetcher: Pick<Fetcher, 'requestFor' | 'pending'>;
  parser: Pick<ParserPool, 'parse'>;
  loop: LoopHandle;
  notify(topic: string, message: string): void;
}

/**
 * Keeps a crawl logged in. A page that is turned away is asked for again as the first request of a new session, while all other
 * pages wait. If it is turned away then too, the session was not the cause.
 */
export class SessionKeeper {
  /** Pages that have been turned away, and wait for their verdict. */
  waiting = 0;
  private turn: Promise<unknown> = Promise.resolve();
  private openedAt = 0;
  /** The newest session has served a page, so it may since have ended. */
  private hasServed = false;
  /** Why there will be no further login. */
  private givenUp: string | null = null;
  private unavailable = 0;
  private readonly sureRestraint = new Restraint({ free: 2, first: 2000, longest: 120_000 });
  /** One for each kind of sign, so that a page which always has a password field does not hide the end of the session. */
  private readonly unsureRestraints = new Map<string, Restraint>();
  /** When each page was put back to wait for the next login. */
  private readonly postponed = new RecentMap<string, number>(MOST_POSTPONED);

  private readonly signs: Signs;

  constructor(private readonly needs: Needs) {
    this.signs = new Signs(needs.settings.login);
  }

  /** Null for a response that stands as it is. */
  signOf(download: Download, parsed: ParseResult): Sign | null {
    const { rules, settings, clock, notify } = this.needs;
    const { entry, exchange } = download;
    // A program that has sent a password has logged in by itself.
    if (entry.notes.request?.withheld?.body) rules.loggedIn = true;
    if (!rules.loggedIn || (entry.kind !== 'page' && entry.kind !== 'asset')) return null;
    const sign = this.signs.of(download, parsed);
    if (!sign) this.hasServed ||= exchange.startedAt >= this.openedAt;
    if (!sign || !this.isCovered(entry.origin)) return null;
    const mayTry = settings.login !== null && !isSentOnce(entry) && clock.now() >= this.restraintFor(sign).until;
    if (sign.isSure || mayTry) return sign;
    if (settings.login === null && sign.isChange) {
      notify(
        'logged out',
        `The session may have ended: at ${entry.url} ${sign.detail}, and has no link to log out. Such pages are stored as they are.`,
      );
    }
    return null;
  }

  /** Gives what to record, and leaves the response that goes with it in `download`. Throws `Abandoned` if the page is to stay due. */
  async recover(download: Download, parsed: ParseResult, sign: Sign): Promise<ParseResult> {
    const { login } = this.needs.settings;
    if (login === null) return parsed.blockPage ? parsed : refused(parsed, sign, 'there is no --login to log in with');
    this.waiting++;
    const verdict = this.turn.then(() => this.tryAgain(login, download, parsed, sign));
    this.turn = verdict.catch(() => {});
    return verdict.finally(() => this.waiting--);
  }

  private restraintFor({ isSure, detail }: Sign): Restraint {
    if (isSure) return this.sureRestraint;
    const restraint = this.unsureRestraints.get(detail) ?? new Restraint({ free: 0, first: 30_000, longest: 3_600_000 });
    this.unsureRestraints.set(detail, restraint);
    return restraint;
  }

  private isCovered(origin: string): boolean {
    const { rules, settings } = this.needs;
    const hostname = hostnameOf(origin);
    if (settings.login === null) return rules.isNamed(hostname);
    return registeredDomain(hostname) === registeredDomain(new URL(settings.login).hostname);
  }

  private async tryAgain(login: string, download: Download, first: ParseResult, firstSign: Sign): Promise<ParseResult> {
    const { clock } = this.needs;
    let [parsed, sign] = [first, firstSign];
    await this.awaitResponses();
    // A session that was opened since the request left is tried first.
    for (let needsLogin = download.exchange.startedAt > this.openedAt; ; needsLogin = true) {
      const restraint = this.restraintFor(sign);
      if (needsLogin) {
        if (this.givenUp === null && clock.now() < restraint.until) return this.holdBack(download, parsed, sign);
        if (!(await this.logIn(login))) return refused(parsed, sign, `logging in again failed: ${this.givenUp}`);
      }
      const isFirstRequest = !this.hasServed;
      parsed = await this.fetchAgain(download);
      const again = this.signs.of(download, parsed);
      if (!again) {
        this.hasServed = true;
        restraint.reset();
        return parsed;
      }
      sign = again;
      if (isFirstRequest) {
        if (needsLogin) restraint.noteFutile(clock.now());
        return sign.isSure ? refused(parsed, sign, 'it does so after a new login too') : parsed;
      }
    }
  }

  /** No login is allowed yet. A page waits for one, once. */
  private holdBack({ entry }: Download, parsed: ParseResult, sign: Sign): ParseResult {
    if (!sign.isSure) return parsed;
    const id = entry.origin + entry.key;
    const since = this.postponed.get(id);
    if (since !== undefined && since < this.openedAt) return refused(parsed, sign, 'it does so after a new login too');
    this.postponed.set(id, this.needs.clock.now());
    throw new Abandoned(this.sureRestraint.until);
  }

  /** A late answer in the old session could set a cookie over that of the new one. */
  private async awaitResponses(): Promise<void> {
    const { clock, settings, fetcher } = this.needs;
    const covered = [...fetcher.pending].filter(([, origin]) => this.isCovered(origin)).map(([response]) => response);
    await withDeadline(
      clock,
      settings.timeout,
      () => Promise.allSettled(covered),
      () => new Error('late'),
    ).catch(() => {});
  }

  private async logIn(url: string): Promise<boolean> {
    const { clock, loop, notify } = this.needs;
    if (this.givenUp !== null) return false;
    const [{ openSession }, { LoginUnavailable }] = await Promise.all([import('./sender.ts'), import('./log-in.ts')]);
    try {
      await openSession(url, this.needs);
    } catch (error) {
      if (!(error instanceof DraglineError)) throw error;
      if (loop.isStopping() || error.cause instanceof Abandoned) throw new Abandoned();
      if (error instanceof LoginUnavailable && ++this.unavailable < TRIES_WHILE_UNAVAILABLE) {
        const until = clock.now() + 1000 * 4 ** (this.unavailable - 1);
        this.sureRestraint.until = until;
        throw new Abandoned(until);
      }
      this.givenUp = error.message;
      notify(
        'login',
        `The session has ended, and logging in again failed. ${error.message} Pages that need it fail as "login"; --retry-failed fetches them.`,
      );
      return false;
    }
    [this.openedAt, this.hasServed, this.unavailable] = [clock.now(), false, 0];
    return true;
  }

  private async fetchAgain(download: Download): Promise<ParseResult> {
    const { frontier, fetcher, parser } = this.needs;
    const { entry } = download;
    const exchange = await frontier.sendUnarchived(fetcher.requestFor(entry));
    // A passing failure is left to the frontier and its retries.
    if (!exchange || (failureOfResponse(exchange) && !isSentOnce(entry))) throw new Abandoned();
    download.exchange = exchange;
    return parser.parse(entry, exchange);
  }
}

function refused(parsed: ParseResult, { detail }: Sign, why: string): ParseResult {
  return { ...parsed, blockPage: { reason: 'login', detail: `${detail}, and ${why}` } };
}
