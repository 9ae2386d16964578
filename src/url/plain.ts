// Most URLs in a list are spelt just as the URL parser would leave them, and telling so costs a fraction of parsing them.

/** Punycode must be checked, and a last label that begins with a digit may make the name an address. */
const HOST = String.raw`(?:(?!xn--)[a-z\d-]{1,63}\.){1,3}(?!xn--)[a-z][a-z\d-]{0,59}`;
/** The parser drops a scheme's own port and leading zeros, and refuses a port above 65535. */
const PORT = String.raw`:(?!80\b|443\b)(?:[1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3})`;
/** No segment begins with a dot. */
const PATH = String.raw`(?:/(?!\.)[\w.~-]{0,200}){0,20}`;
const PLAIN = new RegExp(`^(?:https?://${HOST}(?:${PORT})?|${HOST})${PATH}$`);

/** What `resolveUrl` gives for a plain URL, or for a plain host and path after `https://`. Null for any other text. */
export function plainUrl(text: string): string | null {
  if (!PLAIN.test(text)) return null;
  const hasScheme = text.includes(':');
  const host = hasScheme ? text.indexOf('//') + 2 : 0;
  // Joining makes a string of its own. A slice of the list's text takes several times as long to compare.
  return [hasScheme ? text.slice(0, host) : 'https://', text.slice(host), text.includes('/', host) ? '' : '/'].join('');
}
