// Seeds as people type them, and lists of them as people save them: one a line, a table with a URL column, or JSON Lines.
import { unescape as percentDecode } from 'node:querystring';
import { messageOf, UsageError } from '../base/errors.ts';
import { resolveUrl } from '../url/parse.ts';
import { peek } from './peek.ts';
import { findTable, isComment, type Line, tableLines, URL_HEADING, unwrapped, withoutRemark } from './seed-table.ts';
import { inputName, streamText } from './text-file.ts';

export interface Seed {
  /** As it was typed, but without credentials. */
  typed: string;
  url: string;
  /** True when `https` is only a guess. */
  httpFallback: boolean;
  credentials?: { user: string; password: string };
}

export type BadLineHandler = (line: number, text: string, why: string) => void;

const LONGEST_SEED = 8192;
const SAMPLE_SIZE = 64 * 1024;
const CREDENTIALS = /^([a-z]+:\/\/)?([^/?#:]*)(?::([^/?#]*))?@/i;
/** `localhost:8080` and `user:password@host` also begin with a word and a colon. */
const SCHEME = /^(?:[a-z][a-z\d+.-]*:\/|(?:https?|mailto|javascript|data|tel|about|urn):)/i;

const withoutCredentials = (text: string): string => (text.includes('@') ? text.replace(CREDENTIALS, '$1') : text);

export function parseSeed(input: string): Seed {
  const text = input.replace(/[\u200b\u200e\u200f\u2060\ufeff]/g, '').trim();
  const refuse = (why: string): never => {
    throw new UsageError(`"${withoutCredentials(text).slice(0, 200)}" ${why}`);
  };
  if (text.length > LONGEST_SEED) refuse(`is longer than ${LONGEST_SEED} characters.`);
  const hasScheme = SCHEME.test(text);
  if (hasScheme && !/^https?:/i.test(text)) refuse('cannot be crawled: only http and https URLs can.');
  const [, , user, password] = (text.includes('@') && CREDENTIALS.exec(text)) || [];
  if (!hasScheme && user !== undefined && password === undefined) throw new UsageError(`"${text}" is an e-mail address, not a URL.`);

  const typed = withoutCredentials(text);
  const bare = typed.replace(/^\/\//, '');
  const port = /^[^/?#]*:(\d+)(?:[/?#]|$)/.exec(bare)?.[1];
  const isPath = /^([./\\~]|https?\/\/|[a-z]:\\)/i.test(bare);
  const url = hasScheme ? resolveUrl(typed) : !isPath && resolveUrl(`${port && Number(port) !== 443 ? 'http' : 'https'}://${bare}`);
  if (!url || /^[^/]*\/\/[^/]*[,;"'*()!&=]/.test(url)) return refuse('is not a URL. Write it as https://example.org/path.');
  const seed: Seed = { typed, url, httpFallback: !hasScheme && !port };
  if (user || password) seed.credentials = { user: percentDecode(user), password: percentDecode(password ?? '') };
  return seed;
}

/** In a list, a bare word or number is far more often a label than the name of a host. */
function listedSeed(text: string): Seed {
  if (text.startsWith('{')) {
    const { url } = JSON.parse(text.replace(/,$/, ''));
    if (typeof url !== 'string') throw new UsageError('It has no "url".');
    return parseSeed(url);
  }
  if (/\shttps?:\/\//i.test(text)) throw new UsageError('It holds more than a URL. Put each on a line of its own.');
  const isLabel = /^([^./:]+|\d+\.\d+(\.\d+)?)$/.test(text) && text !== 'localhost';
  if (isLabel) throw new UsageError(`"${text.slice(0, 200)}" is not a URL. If it names a host, put http:// before it.`);
  return parseSeed(text);
}

async function* plainLines(pieces: AsyncIterable<string>): AsyncGenerator<Line[]> {
  let number = 0;
  for await (const piece of pieces) {
    const lines = piece.replace(/\n$/, '').split('\n');
    yield lines
      .map((line) => ({ number: ++number, text: line.trim() }))
      .filter(({ text }) => text && !isComment(text))
      .map((line) => (line.text.startsWith('{') ? line : { ...line, text: unwrapped(withoutRemark(line.text)) }));
  }
}

/** Yields the list in batches, in flat memory. A line that holds no seed is reported and passed over. */
export async function* readSeeds(path: string, onBadLine: BadLineHandler): AsyncGenerator<Seed[]> {
  const { start, all } = await peek(streamText(path), SAMPLE_SIZE);
  const sample = start.join('').slice(0, SAMPLE_SIZE);
  if (/^(PK\x03\x04|%PDF|\{\\rtf)|\0.*\0/.test(sample)) {
    throw new UsageError(`${inputName(path)} is not plain text. Save it as CSV, or as one URL a line.`);
  }
  const table = await findTable(sample);
  for await (const lines of table ? tableLines(all, table, inputName(path)) : plainLines(all)) {
    const seeds: Seed[] = [];
    for (const { number, text } of lines) {
      try {
        seeds.push(listedSeed(text));
      } catch (error) {
        if (!URL_HEADING.test(text)) onBadLine(number, withoutCredentials(text).slice(0, 200), text ? messageOf(error) : 'It has no URL.');
      }
    }
    if (seeds.length > 0) yield seeds;
  }
}
