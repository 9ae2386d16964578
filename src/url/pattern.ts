import { domainToASCII } from 'node:url';
import { messageOf, UsageError } from '../base/errors.ts';
import { normalizeEscapes } from './escapes.ts';
import { pathStart } from './parse.ts';

type Matcher = (url: string) => boolean;

const pathGlob = (text: string): string => (text.endsWith('$') ? text.slice(0, -1) : `${text}*`);

/**
 * A test for resolved URLs. `re:` starts a regular expression; a leading `/` matches the start of the path and query,
 * as in robots.txt; anything else matches the whole URL. `*` stands for any run of characters.
 */
export function compilePattern(text: string): Matcher {
  if (text.startsWith('re:')) return compileExpression(text.slice('re:'.length));
  if (!text.startsWith('/')) return compileGlob(withResolvedOrigin(text));
  const matches = compileGlob(pathGlob(text));
  return (url) => matches(url.slice(pathStart(url)));
}

/** Lists show URLs without their scheme, so `example.org/docs/*` is given one. A host alone stands for all that is on it. */
export function withScheme(text: string): string {
  const [, host, rest] =
    /^((?:[^\s./?*:]+\.)+[^\s./?*:]+(?::\d+)?|localhost(?::\d+)?|[\w-]+:\d+|\[[\da-f:]+\](?::\d+)?)(\/.*|\*)?$/is.exec(text) ?? [];
  if (host === undefined || text.startsWith('re:')) return text;
  return `*://${host}${rest === undefined || rest === '*' ? '/*' : rest}`;
}

/** False only if the pattern surely matches no URL that starts with `folder`. */
export function mayMatchBelow(text: string, folder: string): boolean {
  if (text.startsWith('re:')) return true;
  const afterScheme = (url: string): string => url.slice(url.indexOf('://'));
  const [glob, start] = text.startsWith('/')
    ? [pathGlob(text), folder.slice(pathStart(folder))]
    : text.startsWith('*://')
      ? [afterScheme(withResolvedOrigin(text)), afterScheme(folder)]
      : [withResolvedOrigin(text), folder];
  const [fixed, afterStar] = normalizeEscapes(glob).split('*');
  const prefix = normalizeEscapes(start);
  return fixed.startsWith(prefix) || (afterStar !== undefined && prefix.startsWith(fixed));
}

function compileExpression(source: string): Matcher {
  try {
    const expression = new RegExp(source);
    return (url) => expression.test(url);
  } catch (error) {
    throw new UsageError(`The pattern "re:${source}" cannot be used. ${messageOf(error)}. Correct it, or use * with no "re:".`);
  }
}

/** People type `HTTPS://Bücher.de:443`, and URLs are compared as `https://xn--bcher-kva.de/`. */
function withResolvedOrigin(glob: string): string {
  const [, scheme, host, rest] = /^([a-z*]+:\/\/)([^/?]+)(.*)$/is.exec(glob) ?? [];
  if (host === undefined) return glob;
  if (!`${scheme}${host}`.includes('*')) return (URL.parse(scheme + host)?.origin ?? scheme + host) + (rest[0] === '/' ? rest : `/${rest}`);
  // Only a host that a slash ends is surely a host: a star may reach into the path.
  if (rest === '') return glob;
  return scheme.toLowerCase() + host.replace(/[^.*:]+/g, (label) => (/^\d+$/.test(label) ? label : domainToASCII(label) || label)) + rest;
}

/** Takes the first place where each piece fits. That is always right when `*` is the only wildcard, so nothing is tried twice. */
function compileGlob(glob: string): Matcher {
  const [first, ...middle] = normalizeEscapes(glob).split('*');
  const last = middle.pop();
  return (url) => {
    const text = normalizeEscapes(url);
    if (last === undefined) return text === first;
    if (!text.startsWith(first)) return false;
    let position = first.length;
    for (const piece of middle) {
      const found = text.indexOf(piece, position);
      if (found < 0) return false;
      position = found + piece.length;
    }
    return text.length - last.length >= position && text.endsWith(last);
  };
}
