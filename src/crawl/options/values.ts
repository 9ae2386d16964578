// Reading the value of one option. Each reader throws a UsageError that names the flag.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { formatDuration, parseCount, parseDuration, parseSize } from '../../base/units.ts';
import { resolveUrl } from '../../url/parse.ts';
import { compilePattern } from '../../url/pattern.ts';

export type Reader<Value> = (value: unknown, flag: string) => Value;

const LARGEST_SIZE = 1e12;

function scalar(value: unknown, flag: string): string | number {
  if (typeof value === 'string' || typeof value === 'number') return value;
  throw new UsageError(`${flag} takes one value, as text or as a number.`);
}

export const text: Reader<string> = (value, flag) => {
  const given = String(scalar(value, flag));
  if (given === '' || /[\x00-\x1f\x7f]/.test(given)) throw new UsageError(`${flag} must not be empty or hold control characters.`);
  return given;
};

export const toggle: Reader<boolean> = (value, flag) => {
  if (typeof value !== 'boolean') throw new UsageError(`${flag} is either true or false.`);
  return value;
};

export function duration(least = 0): Reader<number> {
  return (value, flag) => {
    const milliseconds = parseDuration(scalar(value, flag), flag);
    if (milliseconds < least) throw new UsageError(`${flag} must be at least ${formatDuration(least)}.`);
    return milliseconds;
  };
}

export function count(least: number, most?: number): Reader<number> {
  return (value, flag) => parseCount(scalar(value, flag), flag, least, most);
}

export const size: Reader<number> = (value, flag) => {
  const bytes = parseSize(scalar(value, flag), flag);
  if (bytes < 1 || bytes > LARGEST_SIZE) throw new UsageError(`${flag} must be from 1 byte to 1TB.`);
  return bytes;
};

export function oneOf<const Choice extends string>(...choices: Choice[]): Reader<Choice> {
  return (value, flag) => {
    if (!choices.includes(value as Choice)) throw new UsageError(`${flag} takes one of ${choices.join(', ')}, not "${value}".`);
    return value as Choice;
  };
}

export function many<Value>(read: Reader<Value>): Reader<Value[]> {
  return (value, flag) => [value].flat().flatMap((one) => (one === 'none' ? [] : [read(one, flag)]));
}

export const pattern: Reader<string> = (value, flag) => {
  compilePattern(text(value, flag));
  return String(value);
};

export const words: Reader<string> = (value, flag) => {
  if (!/[\p{L}\p{N}]/u.test(text(value, flag))) throw new UsageError(`${flag} takes words, such as "contact,about", not "${value}".`);
  return String(value);
};

export const priority: Reader<[string, number]> = (value, flag) => {
  const [, matching, level] = /^(.+)=([1-9])$/.exec(text(value, flag)) ?? [];
  if (!matching) throw new UsageError(`${flag} takes PATTERN=N, with N from 1 (last) to 9 (first), not "${value}".`);
  return [pattern(matching, flag), Number(level)];
};

// The value of a secret is never repeated in a message.

export const header: Reader<[string, string]> = (value, flag) => {
  const [, name, content] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:\s*(.*?)\s*$/.exec(text(value, flag)) ?? [];
  if (!name) throw new UsageError(`${flag} takes "Name: value".`);
  return [name, content];
};

export const formField: Reader<[string, string]> = (value, flag) => {
  const [, name, content] = /^([^=]+)=(.*)$/s.exec(String(scalar(value, flag))) ?? [];
  if (!name) throw new UsageError(`${flag} takes NAME=VALUE.`);
  return [name, content];
};

export const url: Reader<string> = (value, flag) => {
  const href = resolveUrl(text(value, flag));
  if (!href) throw new UsageError(`${flag} takes a URL that starts with http:// or https://.`);
  return href;
};

/** Saved whole, so that the crawl can be resumed from another folder. */
export const file: Reader<string> = (value, flag) => {
  const name = text(value, flag);
  if (!fs.existsSync(name)) throw new UsageError(`${flag}: there is no file ${name}.`);
  return path.resolve(name);
};

export const nameServer: Reader<string> = (value, flag) => {
  const server = text(value, flag);
  const [, bracketed, plain, port = '53'] = /^(?:\[(.+)\]|([\d.]+))(?::(\d+))?$/.exec(server) ?? [];
  if (net.isIP(server) || (net.isIP(bracketed ?? plain ?? '') && Number(port) > 0 && Number(port) < 65_536)) return server;
  throw new UsageError(`${flag} takes an IP address with an optional port, such as 127.0.0.1:5353, not "${server}".`);
};
