// A crawl that is logged in must not follow the links that delete, approve or install things.
// A site that acts on a GET guards it with a token against forged requests, and a link that only reads needs none.

const TOKEN_NAMES =
  '(?:_wp|[\\w.-]*[_.-])?nonce|[\\w.-]{0,40}[cx]srf[\\w.-]{0,40}|sectok|sesskey|_token|(?:authenticity|form|atl)_token|form_?(?:key|hash)';
const TOKEN = new RegExp(`[?&;](?:${TOKEN_NAMES})=[^&;]`, 'i');
/** This name alone also signs downloads and marks a place in a list. */
const PLAIN_TOKEN = /[?&;]token=[^&;]/i;
const ACTION = /[?&;](?:action|do|op)=[^&;]/i;
const READING_ACTION = /[?&;](?:action|do|op)=(?:download|export|view|show|list)(?:[&;]|$)/i;

export function isActionLink(url: string): boolean {
  const hasToken = TOKEN.test(url) || (PLAIN_TOKEN.test(url) && ACTION.test(url));
  return hasToken && !READING_ACTION.test(url);
}
