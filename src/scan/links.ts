import type { Base } from '../url/base.ts';
import { type Link, toLink } from '../url/parse.ts';
import type { Settings } from './scanner.ts';

/** Servers refuse longer URLs. */
export const MAX_URL_LENGTH = 8192;
/** For one document. Without it, a small page with a long base URL could ask for gigabytes. */
export const MAX_URL_TEXT = 16_000_000;

const MAX_KEPT_LINKS = 40_000;
const MAX_KEPT_TEXT = 4_000_000;

/** Resolves the hrefs of one document, within the limits. */
export class HrefResolver {
  private spent = 0;

  constructor(readonly base: Base) {}

  get exhausted(): boolean {
    return this.spent > MAX_URL_TEXT;
  }

  resolve(href: string): string | null {
    if (href.length > MAX_URL_LENGTH || this.exhausted) return null;
    this.spent += this.base.url.length + href.length;
    const url = this.base.resolve(href);
    return url !== null && url.length <= MAX_URL_LENGTH ? url : null;
  }
}

/** Numbers the links of recent pages, so that each is made once, and a repeat within a page is told without hashing. */
export class LinkTable {
  private readonly numbers = new Map<string, number>();
  private readonly settings = new Map<string, number>();
  private links: Link[] = [];
  /** For each link, the last list that took it. */
  private takenBy: number[] = [];
  private list = 0;
  private textLength = 0;
  private lastSetting = 0;
  private last: { base: Base; anywhere: number; origin: number; folder: number } | undefined;

  get full(): boolean {
    return this.links.length + this.settings.size > MAX_KEPT_LINKS || this.textLength > MAX_KEPT_TEXT || this.lastSetting > 2 ** 24;
  }

  clear(): void {
    this.numbers.clear();
    this.settings.clear();
    this.links = [];
    this.takenBy = [];
    this.list = this.textLength = this.lastSetting = 0;
    this.last = undefined;
  }

  /** -1 for no URL. */
  numberOf(url: string | null): number {
    if (url === null) return -1;
    const known = this.numbers.get(url);
    if (known !== undefined) return known;
    this.numbers.set(url, this.links.length);
    this.textLength += url.length;
    this.takenBy.push(0);
    return this.links.push(toLink(url)) - 1;
  }

  startList(): Link[] {
    this.list++;
    return [];
  }

  /** Adds a link to the list that was started last, unless it is there. */
  addTo(list: Link[], number: number): void {
    if (number < 0 || this.takenBy[number] === this.list) return;
    this.takenBy[number] = this.list;
    list.push(this.links[number]);
  }

  settingsOf(base: Base): Settings {
    if (this.last?.base.folder !== base.folder || this.last.base.encoding !== base.encoding) {
      const within = (part: string): number => this.settingOf(`${base.encoding} ${part}`);
      this.last = { base, anywhere: within(''), origin: within(base.origin), folder: within(base.folder) };
    }
    return [this.last.anywhere, this.last.origin, this.last.folder, ++this.lastSetting];
  }

  private settingOf(name: string): number {
    const known = this.settings.get(name);
    if (known !== undefined) return known;
    this.settings.set(name, ++this.lastSetting);
    this.textLength += name.length;
    return this.lastSetting;
  }
}
