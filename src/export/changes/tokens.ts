// What differs from one response to the next, or from one build of a site to the next, and says nothing.

const SECRET_ENDING = 'token|nonce|csrf|xsrf|signature|sessid|sessionid|session_id|sesskey';
const SECRET_NAME = String.raw`[\w.-]{0,30}(?:${SECRET_ENDING})|sectok|form_key|sig|expires|x-amz-[\w-]{1,30}`;
const STAMP_NAME = '_|v|t|ts|cb|sid|ver|rev|dpl|hash|version|timestamp|build|buildid|build_id';
const STAMP_VALUE = String.raw`(?:\d{10,17}|(?=\d{0,63}[a-f])[\da-f]{7,64}|dpl_\w+)(?![\w.-])`;
const VALUE = String.raw`[^&#\s"\\)]*`;
const TOKEN_KEY = '_?(?:(?:csrf|xsrf|authenticity)[_-]?token|csrf|token|nonce|(?:build|request|trace)[_-]?id)';

const PARAMETER = new RegExp(`([?&;](?:${SECRET_NAME})=)${VALUE}|([?&](?:${STAMP_NAME})=)${STAMP_VALUE}`, 'gi');
const PROPERTY = new RegExp(String.raw`("${TOKEN_KEY}"\s{0,8}:\s{0,8})(?:"[^"]{0,4096}"|\d+)`, 'gi');
/** Eight or more letters and digits, with two of each at least, or a Git hash. */
const RANDOM_WORD = /\b(?=(?:[a-z]{0,64}\d){2})(?=(?:\d{0,64}[a-z]){2})[a-z\d]{8,64}\b|\b(?=\d{0,6}[a-f])(?=[a-f]{0,6}\d)[\da-f]{7}\b/gi;

/** Empties the query parameters and the JSON properties whose names say that they hold a token. */
export function withoutTokens(text: string): string {
  return text.replace(PARAMETER, '$1$2').replace(PROPERTY, '$1');
}

/** Where pages usually carry their tokens: a `nonce` attribute, a `meta` or `input` that is named for one, and a short comment. */
const TOKEN_MARKUP = new RegExp(
  String.raw` nonce="[^"<>]{0,200}"|<(?:meta|input)\s[^<>]{0,200}?name="(?:${SECRET_NAME})"[^<>]{0,1000}>|<!--[^<>\n]{0,200}-->`,
  'gi',
);

/** True spares parsing two pages. False says nothing. */
export function differsOnlyInTokens(html: string, other: string): boolean {
  return html.replace(TOKEN_MARKUP, '') === other.replace(TOKEN_MARKUP, '');
}

/** For the text around the main content alone: within it, such a word may be a checksum or a product's code. */
export function withoutRandomWords(text: string): string {
  return text.replace(RANDOM_WORD, '');
}

export function valuesDiffer(one: unknown, other: unknown): boolean {
  const [before, after] = [JSON.stringify(one ?? null), JSON.stringify(other ?? null)];
  return before !== after && withoutTokens(before) !== withoutTokens(after);
}
