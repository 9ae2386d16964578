import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import { DraglineError } from '../base/errors.ts';
import { PATIENCE } from './chromium.ts';
import type { Fetch, FetchedPage } from './fetching.ts';
import { CALM, LINGER, snapshotScript, WATCH } from './page-scripts.ts';
import type { SharedFiles } from './shared-files.ts';
import { Traffic } from './traffic.ts';
import { LATE, within } from './within.ts';

/** A page is done when its DOM and its requests have rested this long. */
const QUIET = 300;
const POLL = 100;

export interface TabLimits {
  /** For one page, not counting polite waits. */
  timeout: number;
  maxSize: number;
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
  async render(page: FetchedPage, fetch: Fetch, shared: SharedFiles, { timeout, maxSize }: TabLimits): Promise<Buffer> {
    const traffic = new Traffic(this.session, page, fetch, shared);
    const { frameId, errorText } = await this.answerOf(traffic.start().then(() => this.session.send('Page.navigate', { url: page.url })));
    if (errorText) throw new DraglineError(`the browser would not show the page (${errorText})`);
    await this.settle(traffic, timeout);
    const script = snapshotScript({ url: page.url, movedTo: traffic.movedTo, maxSize });
    const html = await this.answerOf(this.evaluateApart(frameId, script), Math.min(timeout, PATIENCE));
    if (typeof html !== 'string') throw new DraglineError('the rendered page could not be read');
    return Buffer.from(html).subarray(0, maxSize);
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
      if (traffic.idleFor() >= (Number(calm) >= QUIET ? QUIET : LINGER + QUIET)) return;
    }
  }

  private async answerOf<Result>(call: Promise<Result>, patience = PATIENCE): Promise<Result> {
    const result = await within(patience, call);
    if (result === LATE) throw new DraglineError("the page's scripts did not finish within the timeout");
    return result;
  }

  /** In a world of its own, where the page's scripts have redefined nothing. */
  private async evaluateApart(frameId: string, expression: string): Promise<unknown> {
    const { executionContextId } = await this.session.send('Page.createIsolatedWorld', { frameId });
    return this.evaluate(expression, executionContextId);
  }

  private async evaluate(expression: string, contextId?: number): Promise<unknown> {
    return (await this.session.send('Runtime.evaluate', { expression, contextId })).result.value;
  }
}
