// What a visitor does to a page so that it shows all that it has: wait, scroll and click.
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '../base/errors.ts';
import { PATIENCE } from './chromium.ts';
import { HAND } from './hand-script.ts';
import type { Traffic } from './traffic.ts';

/** Scrolls and clicks, for one page. The deadline usually comes first. */
const MOST_STEPS = 500;
const POLL = 100;
/** Status lines, such as "Page 2 of 9", come and go with each step. */
const LINES_LOST_PER_STEP = 2;

export interface Moves {
  scroll: boolean;
  click: string[];
  waitFor: string | null;
}

export interface Outcome {
  shortfall?: string;
  /** That the page had at some time, and has no more. */
  links: string[];
}

interface Needs {
  traffic: Pick<Traffic, 'handle' | 'touch' | 'reward' | 'movedTo'>;
  evaluate(expression: string, patience?: number): Promise<unknown>;
  /** Waits until the page is at rest, or its time is up. */
  settle(): Promise<void>;
  hasTime(): boolean;
}

interface News {
  isNew: boolean;
  /** How many lines of text are shown. */
  lines: number;
}

/** A selector of `--click`, and how many of its matches, from the first, have been found to bring nothing. */
interface Buttons {
  css: string;
  spent: number;
}

export class Hand {
  private steps = 0;
  private gains = 0;
  private lines = 0;

  constructor(private readonly needs: Needs) {}

  async work({ scroll, click, waitFor }: Moves): Promise<Outcome> {
    const { traffic } = this.needs;
    if (traffic.movedTo !== null || (!scroll && click.length === 0 && waitFor === null)) return { links: [] };
    await this.needs.evaluate(HAND);
    for (const css of click) await this.check('--click', css);
    if (waitFor !== null && !(await this.waitFor(waitFor))) {
      return { links: [], shortfall: traffic.movedTo === null ? `"${waitFor}" did not appear within --timeout` : undefined };
    }

    traffic.handle();
    this.lines = (await this.call<News>('begin')).lines;
    const buttons = click.map((css) => ({ css, spent: 0 }));
    let isAtEnd = false;
    // A button may start a list that then grows by scrolling, and scrolling may bring a button.
    while (!isAtEnd && this.mayGoOn()) {
      while (scroll && this.mayGoOn() && (await this.scroll()));
      const gainsBefore = this.gains;
      while (this.mayGoOn() && (await this.clickNext(buttons)));
      isAtEnd = this.mayGoOn() && this.gains === gainsBefore;
    }
    const { lostLines, lostLinks } = await this.call<{ lostLines: number; lostLinks: string[] }>('end');
    const wasCut = !isAtEnd && (this.gains > 0 || click.length > 0);
    return { links: lostLinks, shortfall: this.shortfall(wasCut, lostLines) };
  }

  private mayGoOn(): boolean {
    return this.steps < MOST_STEPS && this.needs.hasTime();
  }

  private shortfall(wasCut: boolean, lostLines: number): string | undefined {
    if (wasCut) return `it was still growing ${this.steps < MOST_STEPS ? 'at --timeout' : `after ${MOST_STEPS} scrolls and clicks`}`;
    if (this.gains === 0 || lostLines <= LINES_LOST_PER_STEP * this.steps) return undefined;
    return 'it wrote over some of its text as it was scrolled or clicked, and only the links of that are kept';
  }

  private async check(flag: string, css: string): Promise<void> {
    if (!(await this.call('isSelector', css))) throw new UsageError(`${flag}: "${css}" is not a CSS selector.`);
  }

  /** False if the page's time ran out first. */
  private async waitFor(css: string): Promise<boolean> {
    await this.check('--wait-for', css);
    if (await this.call('has', css)) return true;
    while (this.needs.hasTime()) {
      await sleep(POLL);
      if (!(await this.call('has', css))) continue;
      this.needs.traffic.touch();
      await this.needs.settle();
      return true;
    }
    return false;
  }

  /** True if that brought something. */
  private async scroll(): Promise<boolean> {
    const moved = await this.needs.evaluate('hand.scroll()', 2 * PATIENCE);
    // A page that fits its window was only told of a scroll. Unless that stirs it, it need not rest again.
    if (moved) this.needs.traffic.touch();
    return (await this.news()).isNew;
  }

  /** One click at a time, since two "next" buttons would skip a page. False when nothing is left to click. */
  private async clickNext(all: Buttons[]): Promise<boolean> {
    for (const buttons of all) {
      const [matches, linesBefore] = [await this.call<number>('buttons', buttons.css), this.lines];
      if (buttons.spent >= matches) continue;
      const { isNew, lines } = await this.press('click', buttons.css, buttons.spent);
      if (isNew) return true;
      // A button that has gone leaves its place to the next.
      if ((await this.call<number>('buttons', buttons.css)) < matches) return true;
      buttons.spent++;
      // "Show more" had become "Show less".
      if (lines < linesBefore) await this.press('clickAgain');
      return true;
    }
    return false;
  }

  private async press(method: string, ...values: unknown[]): Promise<News> {
    await this.call(method, ...values);
    this.needs.traffic.touch();
    return this.news();
  }

  private async news(): Promise<News> {
    this.steps++;
    await this.needs.settle();
    const news = await this.call<News>('look');
    this.lines = news.lines;
    if (news.isNew) {
      this.gains++;
      this.needs.traffic.reward();
    }
    return news;
  }

  private call<Result = boolean>(method: string, ...values: unknown[]): Promise<Result> {
    return this.needs.evaluate(`hand.${method}(...${JSON.stringify(values)})`) as Promise<Result>;
  }
}
