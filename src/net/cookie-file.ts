import { UsageError } from '../base/errors.ts';

export interface Cookie {
  /** `name=value` in latin1, as it is sent. */
  pair: string;
  name: string;
  domain: string;
  subdomains: boolean;
  path: string;
  secure: boolean;
  expires: number;
}

/** Domain, subdomains, path, secure, expiry, name and value. Editors turn the tabs into spaces, so those will do. */
const LINE = /^(?:#HttpOnly_)?([^\s#]+)\s+(TRUE|FALSE)\s+(\/.*?)\s+(TRUE|FALSE)\s+(?:(-?[\d.]+)\s+)?(\S+)(?:\s+(.*))?$/i;
/** Between tabs, a path and a name may hold spaces, and the name may be empty. */
const TABBED_LINE = /^(?:#HttpOnly_)?([^\s#]+)\t(TRUE|FALSE)\t(\/[^\t]*)\t(TRUE|FALSE)\t(-?[\d.]*)\t([^\t]*)(?:\t(.*))?$/i;

/** Reads the Netscape format that curl, wget and browser extensions write. Errors quote no line, since lines hold secrets. */
export function parseCookieFile(text: string): Cookie[] {
  const cookies: Cookie[] = [];
  for (const [index, untrimmed] of text.split(/\r\n|\r|\n/).entries()) {
    const line = untrimmed.trim();
    if (line === '' || (line.startsWith('#') && !/^#HttpOnly_/i.test(line))) continue;
    const [, domain, subdomains, path, secure, expiry, name, value = ''] = TABBED_LINE.exec(line) ?? LINE.exec(line) ?? [];
    if (domain === undefined) {
      throw new UsageError(
        `Line ${index + 1} of the --cookies file is not a cookie. Export the file in the Netscape format (cookies.txt): ` +
          'domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, separated by tabs.',
      );
    }
    cookies.push({
      pair: Buffer.from((name === '' ? value : `${name}=${value}`).replace(/[\0-\x1f\x7f]/g, '')).toString('latin1'),
      name,
      domain: domain.toLowerCase().replace(/^\.|(?<=^[^:]+):\d+$/g, ''),
      subdomains: subdomains.toUpperCase() === 'TRUE',
      // A request's path is escaped, so this one must be too.
      path: path.replace(/[^!-~]+/g, (run) => encodeURIComponent(run)),
      secure: secure.toUpperCase() === 'TRUE',
      expires: Number(expiry) > 0 ? Number(expiry) * 1000 : Number.POSITIVE_INFINITY,
    });
  }
  return cookies;
}
