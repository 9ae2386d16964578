import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import { DraglineError, messageOf } from '../base/errors.ts';
import { PATIENCE } from './chromium.ts';
import type { Fetch, FetchedPage } from './fetching.ts';
import { Hand, type Moves } from './hand.ts';
import { CALM, LINGER, snapshotScript, WATCH } from './page-scripts.ts';
import type { SharedFiles } from './shared-files.ts';
import { Traffic } from './traffic.ts';
import { LATE, within } from './within.ts';

/** A page is done when its DOM and its requests have rested this long. */
const QUIET = 300;
const POLL = 100;

export interface TabOptions extends Partial<Moves> {
  /** For one page, not counting polite waits. The hooks get as long again. */
  timeout: number;
  maxSize: number;
  /** The plugins' `render`. */
  hooks?: ((tab: Page) => unknown)[];
}

export interface Rendered {
  /** The DOM, in UTF-8. */
  html: Buffer;
  /** Why it may lack something. */
  shortfall?: string;
}

/** Shows one page, in a browser context that it shares with no other. */
export class Tab {
  private crashed = false;

  private constructor(
    private readonly view: Page,
    private readonly session: CDPSession,
  ) {
    view.on('crash', () => {
      this.crashed = true;
    });
    view.on('popup', (popup) => popup.close().catch(() => {}));
  }

  static async open(context: BrowserContext): Promise<Tab> {
    await context.addInitScript(WATCH);
    const view = await context.newPage();
    return new Tab(view, await context.newCDPSession(view));
  }

  /** A page that is still busy at its deadline is taken as it stands. One that cannot even be read fails. */
  async render(page: FetchedPage, fetch: Fetch, shared: SharedFiles, options: TabOptions): Promise<Rendered> {
    const { timeout, maxSize, hooks = [], scroll = true, click = [], waitFor = null } = options;
    const traffic = new Traffic(this.session, page, fetch, shared);
    const { frameId, errorText } = await this.answerOf(traffic.start().then(() => this.session.send('Page.navigate', { url: page.url })));
    if (errorText) throw new DraglineError(`the browser would not show the page (${errorText})`);
    await this.settle(traffic, timeout);

    const evaluate = await this.answerOf(this.worldApart(frameId), Math.min(timeout, PATIENCE));
    const hand = new Hand({
      traffic,
      evaluate: (expression, patience = Math.min(timeout, PATIENCE)) => this.answerOf(evaluate(expression), patience),
      settle: () => this.settle(traffic, timeout),
      hasTime: () => traffic.clock.used() < timeout && traffic.movedTo === null,
    });
    const { shortfall, links } = await hand.work({ scroll, click, waitFor });
    if (hooks.length > 0 && traffic.movedTo === null) await this.runHooks(hooks, traffic, timeout);

    const script = snapshotScript({ url: page.url, movedTo: traffic.movedTo, links: [...links, ...traffic.ledTo], maxSize });
    const html = await this.answerOf(evaluate(script), Math.min(timeout, PATIENCE));
    if (typeof html !== 'string') throw new DraglineError('the rendered page could not be read');
    const bytes = Buffer.from(html);
    const tooLarge = bytes.length >= maxSize ? 'it grew beyond --max-size' : undefined;
    const tooGreedy = traffic.isSpent ? 'it made more requests than a page may' : undefined;
    return { html: bytes.subarray(0, maxSize), shortfall: tooLarge ?? tooGreedy ?? shortfall ?? traffic.shortfall };
  }

  private async runHooks(hooks: Required<TabOptions>['hooks'], traffic: Traffic, timeout: number): Promise<void> {
    const deadline = traffic.clock.used() + timeout;
    // Playwright's own deadlines would count the polite waits.
    this.view.setDefaultTimeout(0);
    traffic.yieldToPlugins();
    for (const hook of hooks) {
      const work = (async () => hook(this.view))().catch((error) => {
        throw new DraglineError(`a plugin's render() failed: ${messageOf(error).split('\n')[0]}`);
      });
      while ((await within(POLL, work)) === LATE) {
        if (traffic.clock.used() >= deadline) throw new DraglineError("a plugin's render() did not finish within --timeout");
      }
    }
    traffic.resume();
    await this.settle(traffic, deadline);
  }

  private async settle(traffic: Traffic, timeout: number): Promise<void> {
    // One question at a time, and never waited for: a script that does not yield must not stop this clock.
    let question: Promise<unknown> | null = null;
    while (traffic.clock.used() < timeout && traffic.movedTo === null) {
      await sleep(POLL);
      if (this.crashed || this.view.isClosed()) throw new DraglineError('the page crashed in the browser');
      if (traffic.idleFor() < QUIET) continue;
      question ??= this.evaluate(CALM).catch(() => 0);
      const calm = await within(POLL, question);
      if (calm === LATE) continue;
      question = null;
      const isAtRest = Number(calm) >= QUIET && !traffic.isAwaited;
      if (traffic.idleFor() >= (isAtRest ? QUIET : LINGER + QUIET)) return;
    }
  }

  private async answerOf<Result>(call: Promise<Result>, patience = PATIENCE): Promise<Result> {
    const result = await within(patience, call);
    if (result === LATE) throw new DraglineError("the page's scripts did not finish within the timeout");
    return result;
  }

  /** Evaluates in a world of its own, where the page's scripts have redefined nothing. */
  private async worldApart(frameId: string): Promise<(expression: string) => Promise<unknown>> {
    const { executionContextId } = await this.session.send('Page.createIsolatedWorld', { frameId });
    return (expression) => this.evaluate(expression, executionContextId);
  }

  private async evaluate(expression: string, contextId?: number): Promise<unknown> {
    const call = { expression, contextId, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await this.session.send('Runtime.evaluate', call);
    if (exceptionDetails) throw new DraglineError(`the rendered page could not be read (${result.description?.split('\n')[0]})`);
    return result.value;
  }
}
