const UNRESERVED = /[\w.~-]/;
const ESCAPE_OR_UNSAFE = /%[\dA-Fa-f]{2}|[^\w.~!$&()*+,;=:@/?\x80-\uffff-]|[\x80-\uffff]+/g;
/** Most escapes are spelt right already. These are not: unsafe characters, lower-case digits, and escapes of what is unreserved. */
const MISSPELT = /[^\w.~!$&()*+,;=:@/?%-]|%(?:(?![\dA-F]{2})|2[DE]|3\d|[46][^0]|[57][\dA]|5F|7E)/;

const escaped = (text: string): string => Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');

/** There are some 500 ASCII matches, so all can be kept. */
const spellings = new Map<string, string>();

/** One spelling for each character of a path or query: unreserved ones bare, unsafe ones escaped, hex digits in upper case. */
export function normalizeEscapes(text: string): string {
  return MISSPELT.test(text) ? text.replace(ESCAPE_OR_UNSAFE, spell) : text;
}

function spell(match: string): string {
  if (match.charCodeAt(0) >= 0x80) return escaped(match);
  let spelling = spellings.get(match);
  if (spelling === undefined) {
    const character = match.length === 1 ? match : String.fromCharCode(Number.parseInt(match.slice(1), 16));
    spelling = UNRESERVED.test(character) ? character : match.length === 1 ? escaped(match) : match.toUpperCase();
    spellings.set(match, spelling);
  }
  return spelling;
}
