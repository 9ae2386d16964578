import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readRecords } from '../../src/archive/reader.ts';
import { detectEncoding } from '../../src/scan/charset.ts';
import { scanDocument } from '../../src/scan/document.ts';
import { parseRobots, Robots } from '../../src/scan/robots.ts';
import { Base } from '../../src/url/base.ts';
import { resolveUrl, toLink } from '../../src/url/parse.ts';
import { type Outcome, outcome, readCases } from './cases.ts';

const isWeb = (url: string | null): url is string => /^https?:\/\/[^/]/.test(url ?? '');

/** The expected URL loses its credentials and fragment, as ours do. */
export function urls(folder: string): Outcome[] {
  return readCases<{ input: string; base: string | null; href?: string }>(folder).map(({ input, base, href }) =>
    outcome(JSON.stringify(input), () => {
      const expected = href?.replace(/#.*/s, '').replace(/^(\w+:\/\/)[^/@]*@/, '$1') ?? null;
      const page = base === null ? null : resolveUrl(base);
      return (page === null ? resolveUrl(input, base ?? undefined) : new Base(page, 'utf-8').resolve(input)) === expected;
    }),
  );
}

/** We fetch a URL as it was written, so a case passes if both spellings count as one. Other schemes are left out. */
export function urlNormalizer(folder: string): Outcome[] {
  const identity = (text: string | null): string | null => {
    const url = text === null ? null : resolveUrl(text);
    return url === null ? null : toLink(url).origin + toLink(url).key;
  };
  return readCases<{ input: string; expected: string | null }>(folder)
    .filter(({ expected }) => expected === null || isWeb(expected))
    .map(({ input, expected }) => outcome(`${input} = ${expected}`, () => identity(input) === identity(expected)));
}

export function encodings(folder: string): Outcome[] {
  return readCases<{ id: string; html_base64: string; encoding: string }>(folder).map((row) =>
    outcome(row.id, () => detectEncoding(Buffer.from(row.html_base64, 'base64'), 'text/html') === row.encoding.toLowerCase()),
  );
}

export function robots(folder: string): Outcome[] {
  return readCases<{ id: string; robots_base64: string; agent: string; url: string; allowed: boolean; kind: string }>(folder).map((row) =>
    outcome(`${row.id} (${row.kind}) ${row.url}`, () => {
      const rules = parseRobots(Buffer.from(row.robots_base64, 'base64'), row.agent);
      return new Robots(rules).check(row.url).allowed === row.allowed;
    }),
  );
}

/** These have no expected answers. A file passes if it is read, its rules survive JSON, and each plain rule matches its own path. */
export function robotsReal(folder: string): Outcome[] {
  return readCases<{ host: string; robots_base64: string }>(folder).map(({ host, robots_base64 }) =>
    outcome(host, () => {
      const parsed = parseRobots(Buffer.from(robots_base64, 'base64'), 'dragline');
      const checker = new Robots(parsed);
      const plainRules = parsed.rules.filter((rule) => /^\/[\w/-]*$/.test(rule.path));
      const matched = plainRules.every((rule) => checker.check(`https://${host}${rule.path}`).rule !== null);
      return matched && isDeepStrictEqual(JSON.parse(JSON.stringify(parsed)), parsed);
    }),
  );
}

/** Each file is served with no type. Where the set states no count, the file must list something. */
export function sitemaps(folder: string): Outcome[] {
  return readCases<{ file: string; url: string | null; count: number | null }>(folder).map(({ file, url, count }) =>
    outcome(file, () => {
      const body = fs.readFileSync(path.join(folder, file));
      const { listed } = scanDocument({ url: url ?? 'http://example.com/', headers: {}, body, maxSize: 2e7, assets: false, agent: '' });
      return count === null ? Boolean(listed) : listed === count;
    }),
  );
}

export function warc(folder: string): Outcome[] {
  return readCases<{ file: string; records: { type: string; uri: string | null; length: number }[] }>(folder).map(({ file, records }) =>
    outcome(file, () => {
      const found = [...readRecords(fs.readFileSync(path.join(folder, file)))];
      return isDeepStrictEqual(
        found.map(({ type, headers, block }) => [type, headers['warc-target-uri'] ?? null, block.length]),
        records.map(({ type, uri, length }) => [type, uri, length]),
      );
    }),
  );
}
