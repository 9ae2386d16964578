import { LONGEST_HOST, pathStart, resolveUrl } from './parse.ts';

// A path and query that the URL parser would leave as they are: no dot segments, and nothing to escape, trim or cut off.
const SAFE = '\\w.~!$&()*+,;=@%-';
const PLAIN = `(?:[\\w~-][${SAFE}]*(?:/|$|(?=\\?)))*(?:\\?[:/?${SAFE}]*)?$`;
const PLAIN_PATH = new RegExp(`^(?=[^?])(?:/|(?:\\.\\./)*)${PLAIN}`);
const PLAIN_URL = new RegExp(`^https?://(?=[^/]{1,${LONGEST_HOST}}/)(?:(?!xn--)[a-z\\d-]+\\.)+[a-z]+/${PLAIN}`);
const NO_PAGE = /^(?:javascript|mailto|tel):/;

/** Resolving drops the fragment anyway, and without it most hrefs are plain. Blanks before it are part of the URL. */
export function withoutFragment(href: string): string {
  const hash = href.indexOf('#');
  return hash > 0 && href[hash - 1] > ' ' ? href.slice(0, hash) : href;
}

/** What a document's links are resolved against. Most hrefs are plain, and joining them is several times faster than parsing. */
export class Base {
  readonly origin: string;
  /** The URL up to the last slash of its path. */
  readonly folder: string;

  /** `url` comes from `resolveUrl`. */
  constructor(
    readonly url: string,
    readonly encoding: string,
  ) {
    const query = url.indexOf('?');
    this.origin = url.slice(0, pathStart(url));
    this.folder = url.slice(0, url.lastIndexOf('/', query < 0 ? url.length : query) + 1);
  }

  /** Gives what `resolveUrl` gives. */
  resolve(href: string): string | null {
    if (PLAIN_PATH.test(href)) return href[0] === '/' ? this.origin + href : this.join(href);
    if (PLAIN_URL.test(href)) return href;
    return NO_PAGE.test(href) ? null : resolveUrl(href, this.url, this.encoding);
  }

  private join(path: string): string {
    const { folder } = this;
    let folderEnd = folder.length;
    let start = 0;
    for (; path.startsWith('../', start); start += 3) {
      if (folderEnd > this.origin.length + 1) folderEnd = folder.lastIndexOf('/', folderEnd - 2) + 1;
    }
    return folder.slice(0, folderEnd) + path.slice(start);
  }
}
