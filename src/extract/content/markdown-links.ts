// Where Markdown's links and pictures may lead, and how an address is written there.
export interface LinkOptions {
  /** What relative links are resolved against. */
  base: string;
  /** Gets each link's absolute URL, fragment included, and returns what to link to. Pictures do not pass through it. */
  rewriteLink?(url: string): string;
}

const SAFE_SCHEME = /^(https?|ftp|mailto|tel):$/;
/** One long address around many paragraphs is written once for each. Past this total, a page's links are left as text. */
const MAX_ADDRESS_CHARACTERS = 50_000_000;

function destination(url: string): string {
  const encoded = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return url.replace(/[\x00-\x20()<>\\`|]/g, encoded).replace(/&(?=#?\w{1,32};)/g, '&amp;');
}

/** The addresses of one page. Each method gives null for an address that is not to be linked. */
export class Links {
  private spent = 0;

  constructor(private readonly options: LinkOptions) {}

  toPage(href: string): string | null {
    const url = this.resolve(href);
    return url && destination(this.options.rewriteLink?.(url) ?? url);
  }

  toPicture(source: string): string | null {
    const url = this.resolve(source);
    return url && destination(url);
  }

  private resolve(href: string): string | null {
    const { base } = this.options;
    this.spent += base.length + href.length;
    const url = this.spent > MAX_ADDRESS_CHARACTERS ? null : URL.parse(href, base || undefined);
    return url && (SAFE_SCHEME.test(url.protocol) || (url.protocol === 'file:' && base.startsWith('file:'))) ? url.href : null;
  }
}
