import { DraglineError, messageOf } from '../base/errors.ts';
import { Chromium } from './chromium.ts';
import type { Fetch, FetchedPage } from './fetching.ts';
import { locateChromium } from './locate.ts';
import { SharedFiles } from './shared-files.ts';
import { type Rendered, Tab, type TabOptions } from './tab.ts';

export type { Fetch, FetchedPage, FetchRequest, FetchResponse } from './fetching.ts';

export interface RendererOptions extends TabOptions {
  userAgent: string;
  /** How many pages are open at once. The rest wait their turn. */
  tabs: number;
}

/** Runs pages in Chromium, which starts with the first page and is replaced if it dies or hangs. */
export class Renderer {
  private readonly shared = new SharedFiles();
  private readonly waiting: (() => void)[] = [];
  private openTabs = 0;
  private chromium: Promise<Chromium> | null = null;
  private closed = false;

  constructor(private readonly options: RendererOptions) {}

  /** The browser's path. Throws a UsageError that says how to get one. */
  static locate(): string {
    return locateChromium();
  }

  /** The page once its scripts have run. Every request that they make goes through `fetch`. */
  async render(page: FetchedPage, fetch: Fetch, options?: Partial<TabOptions>): Promise<Rendered> {
    if (this.openTabs < this.options.tabs) this.openTabs++;
    else await new Promise<void>((resume) => this.waiting.push(resume));
    try {
      return await this.renderOrRetry((tab) => tab.render(page, fetch, this.shared, { ...this.options, ...options }));
    } catch (error) {
      throw error instanceof DraglineError ? error : new DraglineError(`the browser failed: ${messageOf(error).split('\n')[0]}`);
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.openTabs--;
    }
  }

  /** Pages that are being rendered fail. */
  async close(): Promise<void> {
    this.closed = true;
    await (await this.chromium?.catch(() => null))?.close();
  }

  /** A browser that dies takes all its tabs with it, whichever page was to blame, so each gets one more try. */
  private async renderOrRetry(show: (tab: Tab) => Promise<Rendered>): Promise<Rendered> {
    const chromium = await this.running();
    try {
      return await this.renderIn(chromium, show);
    } catch (error) {
      if (chromium.alive) throw error;
      return this.renderIn(await this.running(), show);
    }
  }

  private async renderIn(chromium: Chromium, show: (tab: Tab) => Promise<Rendered>): Promise<Rendered> {
    const context = await chromium.newContext(this.options.userAgent);
    try {
      return await show(await chromium.promptly(Tab.open(context)));
    } finally {
      await chromium.promptly(context.close()).catch(() => {});
    }
  }

  private async running(): Promise<Chromium> {
    const known = this.chromium;
    const chromium = await known?.catch(() => null);
    if (this.closed) throw new DraglineError('the crawl was stopped');
    if (chromium?.alive) return chromium;
    // Another tab may have started the new browser while this one waited.
    if (this.chromium === null || this.chromium === known) this.chromium = Chromium.launch(locateChromium());
    return this.chromium;
  }
}
