// Puts the styles, fonts and pictures that the crawl holds into one page, as `data:` URLs, since its frame may ask for nothing.
import type { Content, Corpus } from '../../../corpus/corpus.ts';
import { isSuccess } from '../../../export/selection.ts';
import { decodeText } from '../../../scan/charset.ts';
import { findCssUrls } from '../../../scan/css.ts';
import { resolveUrl } from '../../../url/parse.ts';

/** Style sheets have room of their own, so that pictures never cost a page its layout. */
const ROOM = { styles: 8_000_000, others: 12_000_000 };
const MOST_FILES = 1000;
const MOST_REDIRECTS = 5;
const DEEPEST_IMPORT = 3;
const NOTHING = 'data:,';

interface StoredFile extends Content {
  url: string;
  type: string;
}

export class Embedder {
  private readonly room = { ...ROOM };
  private readonly files = new Map<string, StoredFile | null>();

  constructor(private readonly corpus: Corpus) {}

  /** Null if the crawl lacks it. */
  async styleSheet(written: string, base: string, depth = 0): Promise<string | null> {
    const file = depth <= DEEPEST_IMPORT && (await this.take(written, base));
    return file ? this.inCss(decodeText(file.body, file.headers['content-type']), file.url, depth + 1) : null;
  }

  async inCss(css: string, base: string, depth = 0): Promise<string> {
    let [embedded, at] = ['', 0];
    for (const { url, start, end } of findCssUrls(css)) {
      if (/^(data:|#)/i.test(url)) continue;
      embedded += css.slice(at, start) + ((await this.dataUrl(url, base, depth)) ?? NOTHING);
      at = end;
    }
    return embedded + css.slice(at);
  }

  async dataUrl(written: string | undefined, base: string, depth = 0): Promise<string | null> {
    if (!written || /^data:/i.test(written)) return written || null;
    const isStyleSheet = (await this.find(written, base))?.type === 'text/css';
    if (isStyleSheet) {
      const css = await this.styleSheet(written, base, depth);
      return css && `data:text/css;charset=utf-8;base64,${Buffer.from(css).toString('base64')}`;
    }
    const file = await this.take(written, base);
    return file && `data:${file.type};base64,${file.body.toString('base64')}`;
  }

  /** Each use of a file takes room again. */
  private async take(written: string, base: string): Promise<StoredFile | null> {
    const file = await this.find(written, base);
    const kind = file?.type === 'text/css' ? 'styles' : 'others';
    if (!file || file.body.length > this.room[kind]) return null;
    this.room[kind] -= file.body.length;
    return file;
  }

  private async find(written: string, base: string): Promise<StoredFile | null> {
    const url = resolveUrl(written, base);
    if (url === null) return null;
    // A picture whose record is damaged is one more that is missing.
    if (!this.files.has(url) && this.files.size < MOST_FILES) this.files.set(url, await this.read(url).catch(() => null));
    return this.files.get(url) ?? null;
  }

  private async read(url: string, hops = 0): Promise<StoredFile | null> {
    const page = (await this.corpus.store.lookup([url]))[0]?.page;
    if (page?.redirect) return hops < MOST_REDIRECTS ? this.read(page.redirect, hops + 1) : null;
    const type = /^[\w.+-]+\/[\w.+-]+$/.exec(page?.contentType ?? '')?.[0];
    const fits = (page?.bytes ?? 0) <= this.room[type === 'text/css' ? 'styles' : 'others'];
    const content = page && type && fits && isSuccess(page) && (await this.corpus.content(page));
    return content ? { ...content, url: page.url, type } : null;
  }
}
