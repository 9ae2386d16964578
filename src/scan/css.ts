import { MAX_SPANS, type UrlSpan } from './span.ts';

const LANDMARK = /\/\*|["'();{}]|\\.|(?<![\w-])url\(\s*|@import(?![\w-])|@namespace(?![\w-])|image-set\(/gis;
const STRING_END: Record<string, RegExp> = { '"': /\\\r\n|\\.|["\n]/gs, "'": /\\\r\n|\\.|['\n]/gs };
const COMMENT_END = /\*(?=\/)/g;
const BARE_URL_END = /\\.|\)/gs;
const ESCAPE = /\\(?:([\da-f]{1,6})(?:\r\n|\s)?|\r\n|[\n\r\f]|(.))/gis;

/** The URLs that a style sheet loads: `url()`, `@import` and `image-set()`. Comments and other strings are passed over. */
export function findCssUrls(text: string): UrlSpan[] {
  const spans: UrlSpan[] = [];
  let rule = '';
  let depth = 0;
  let imageSetDepth: number | null = null;

  const add = (start: number, end: number): void => {
    const url = text.slice(start, end).replace(ESCAPE, unescapeOne);
    if (url !== '' && rule !== '@namespace') spans.push({ url, start, end });
    if (rule === '@import') rule = '';
  };
  const readString = (quoteAt: number, isUrl: boolean): number => {
    const end = findEnd(text, quoteAt + 1, STRING_END[text[quoteAt]]);
    if (isUrl && text[end] !== '\n') add(quoteAt + 1, end);
    return end + 1;
  };
  const readUrl = (start: number): number => {
    depth++;
    if (text[start] === '"' || text[start] === "'") return readString(start, true);
    const end = findEnd(text, start, BARE_URL_END);
    const written = text.slice(start, end).trimEnd();
    if (!/["'( \t\n]/.test(written.replace(ESCAPE, ''))) add(start, start + written.length);
    return end;
  };

  LANDMARK.lastIndex = 0;
  for (let found = LANDMARK.exec(text); found !== null && spans.length < MAX_SPANS; found = LANDMARK.exec(text)) {
    const token = found[0].toLowerCase();
    if (token === '/*') LANDMARK.lastIndex = findEnd(text, found.index + 2, COMMENT_END) + 2;
    else if (token in STRING_END) LANDMARK.lastIndex = readString(found.index, rule === '@import' || depth === imageSetDepth);
    else if (token.startsWith('url(')) LANDMARK.lastIndex = readUrl(LANDMARK.lastIndex);
    else if (token.startsWith('@')) rule = token;
    else if (token === 'image-set(') imageSetDepth = ++depth;
    else if (token === '(') depth++;
    else if (token === ')' && depth-- === imageSetDepth) imageSetDepth = null;
    else if (';{}'.includes(token)) [rule, depth, imageSetDepth] = ['', 0, null];
  }
  return spans;
}

/** The first match of `end` that is not an escape. */
function findEnd(text: string, from: number, end: RegExp): number {
  end.lastIndex = from;
  let found = end.exec(text);
  while (found !== null && found[0].length > 1) found = end.exec(text);
  return found?.index ?? text.length;
}

function unescapeOne(_escape: string, hex: string | undefined, character = ''): string {
  if (hex === undefined) return character;
  const code = Number.parseInt(hex, 16);
  return code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
}
