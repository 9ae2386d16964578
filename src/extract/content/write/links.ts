// Where Markdown's links and pictures may lead.
import { ADDRESS_MARK, destination } from '../draft.ts';

/** Around the fragment of a link within the page, until the page's headings are known. */
export const FRAGMENT_MARK = '\x01';

const SAFE_SCHEME = /^(?:https?|ftp|mailto|tel):/;
const PLAIN_FRAGMENT = /^[!#-&(-;=?-[\]-_a-{}~]*$/;
/** One long address around many paragraphs is written once for each. Past this total, a page's links are left as text. */
const MAX_ADDRESS_CHARACTERS = 50_000_000;

/** A path, or a URL with a host. Anything else may depend on the base's last part or its query. */
const NEEDS_ONLY_FOLDER = /^(?:[\w./][^:]{0,300}|https?:\/\/.{1,300})$/;
const LONGEST_REMEMBERED = 1000;
const MOST_REMEMBERED = 5000;

// Pages come folder by folder, and link to the same addresses.
let lastFolder = '';
let resolved = new Map<string, string | null>();

const withoutFragment = (url: string): string => url.split('#', 1)[0];

/** The addresses of one page. Each method gives null for an address that is not to be linked. */
export class Links {
  private spent = 0;
  private readonly resolved: Map<string, string | null>;
  private readonly address: string;

  /** `own` is the page's URL, and `base` what its links are resolved against. */
  constructor(
    readonly own: string,
    private readonly base: string,
  ) {
    this.address = withoutFragment(base);
    const folder = this.address.split('?', 1)[0].replace(/[^/]*$/, '');
    if (folder !== lastFolder || resolved.size > MOST_REMEMBERED) resolved = new Map();
    lastFolder = folder;
    this.resolved = resolved;
  }

  /** Between marks, as a draft has it. */
  toPage(href: string): string | null {
    const hash = href.indexOf('#');
    if (href === '#') return null;
    const url = this.resolve(hash < 0 ? href : href.slice(0, hash));
    if (url === null) return null;
    const written = hash < 0 ? '' : href.slice(hash);
    const fragment = PLAIN_FRAGMENT.test(written) ? written : (URL.parse(written, 'http://page.invalid/')?.hash ?? '');
    this.spent += fragment.length;
    if (url === this.own && fragment.length > 1) return FRAGMENT_MARK + fragment.slice(1) + FRAGMENT_MARK;
    return ADDRESS_MARK + url + fragment + ADDRESS_MARK;
  }

  toPicture(source: string): string | null {
    const url = this.resolve(source);
    return url && destination(url);
  }

  private resolve(href: string): string | null {
    const { base } = this;
    this.spent += base.length + href.length;
    if (this.spent > MAX_ADDRESS_CHARACTERS) return null;
    if (href === '') return this.ifSafe(this.address);
    let url = this.resolved.get(href);
    if (url === undefined) {
      url = this.ifSafe(URL.parse(href, base || undefined)?.href ?? '');
      if (NEEDS_ONLY_FOLDER.test(href) && base.length < LONGEST_REMEMBERED) this.resolved.set(href, url);
    }
    return url;
  }

  private ifSafe(url: string): string | null {
    return SAFE_SCHEME.test(url) || (url.startsWith('file:') && this.base.startsWith('file:')) ? url : null;
  }
}
