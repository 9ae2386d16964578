// The JSON in a text: all of it, or the literals that a script assigns or passes on. Nothing is ever run.
import { requireLazily } from '../../base/built.ts';

export interface Literal {
  /** What it is assigned to, as in `window.NAME = …`. Empty where there is no such name. */
  name: string;
  value: object;
}

/** One that never closes runs to the end. Searching on from each quote in it would take quadratic time. */
const STRING = String.raw`"[^"\\]*(?:\\[\s\S]?[^"\\]*)*"?|'[^'\\\n]*(?:\\[\s\S]?[^'\\\n]*)*'?`;
const BRACKET_OR_STRING = new RegExp(String.raw`([{[])|([}\]])|${STRING}`, 'g');
const ONE_STRING = new RegExp(STRING, 'y');
/** A number of 16 digits or more is an id, and would lose its last ones. Minifiers write `!0` for true. */
const NOT_AS_JSON = new RegExp(String.raw`${STRING}|(?<![\w.+-])-?\d{16,}(?![\w.])|\bundefined\b|\bvoid 0\b|![01]\b`, 'g');
const IN_JSON: Record<string, string> = { undefined: 'null', 'void 0': 'null', '!0': 'true', '!1': 'false' };
const START = /(?:^|[=(,\n])[ \t\r]*(?=[{[])|JSON\.parse\(\s{0,20}(?=["'])/g;
const NAME_BEFORE = /([\w$]+)["'\]\s]*=?\s*$/;
/** Each literal that is no JSON costs an exception, and a script of code has thousands. */
const MOST_FAILURES = 50;

function asJson(token: string): string {
  if (/^["']/.test(token) || Number.isSafeInteger(Number(token))) return token;
  return IN_JSON[token] ?? `"${token}"`;
}

function parsed(parse: (text: string) => unknown, text: string): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** JSON, or up to `longestLoose` characters, JavaScript's looser way to write it. Undefined for anything else. */
function parseLiteral(text: string, longestLoose: number): unknown {
  const mayLoseDigits = /[:,[]\s*-?\d{16}/.test(text);
  const asWritten = mayLoseDigits ? undefined : parsed(JSON.parse, text);
  if (asWritten !== undefined) return asWritten;
  const mended = text.replace(NOT_AS_JSON, asJson);
  const strict = parsed(JSON.parse, mended);
  if (strict !== undefined || text.length > longestLoose) return strict;
  const json5: typeof import('json5') = requireLazily('json5');
  // It writes a warning to the console for a line separator in a string.
  return parsed(json5.parse, mended.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029'));
}

/** Just after the bracket that closes the one at `start`, or -1. */
function endOfBrackets(text: string, start: number): number {
  let depth = 0;
  BRACKET_OR_STRING.lastIndex = start;
  for (let token = BRACKET_OR_STRING.exec(text); token; token = BRACKET_OR_STRING.exec(text)) {
    if (token[1]) depth++;
    else if (token[2] && --depth === 0) return BRACKET_OR_STRING.lastIndex;
  }
  return -1;
}

function endOfString(text: string, start: number): number {
  ONE_STRING.lastIndex = start;
  return ONE_STRING.test(text) ? ONE_STRING.lastIndex : -1;
}

const isContainer = (value: unknown): value is object => typeof value === 'object' && value !== null;

interface Limits {
  /** Of the literals in a script, only those with such a name are parsed. */
  names?: RegExp;
  /** What is not strict JSON is read some twenty times as slowly. */
  longestLoose?: number;
}

/** The objects and lists in a text, in order. */
export function literalsIn(text: string, { names, longestLoose = 5_000_000 }: Limits = {}): Literal[] {
  const whole = /^\s*[{[]/.test(text) && /[}\]]\s*$/.test(text.slice(-1000)) ? parseLiteral(text, longestLoose) : undefined;
  if (isContainer(whole)) return [{ name: '', value: whole }];
  const literals: Literal[] = [];
  let [at, failures] = [0, 0];
  while (failures < MOST_FAILURES) {
    START.lastIndex = at;
    const match = START.exec(text);
    if (!match) break;
    const start = match.index + match[0].length;
    const isQuoted = match[0].startsWith('JSON');
    const before = text.slice(Math.max(0, match.index - 80), start - (isQuoted ? match[0].length : 0));
    const name = /=\s*$/.test(before) ? (NAME_BEFORE.exec(before)?.[1] ?? '') : '';
    at = start + 1;
    if (names && !names.test(name)) continue;
    const end = isQuoted ? endOfString(text, start) : endOfBrackets(text, start);
    // What follows a bracket that never closes is a part of something that was cut short.
    if (end < 0) break;
    const literal = parseLiteral(text.slice(start, end), isQuoted ? text.length : longestLoose);
    const value = isQuoted && typeof literal === 'string' ? parseLiteral(literal, longestLoose) : literal;
    if (!isContainer(value)) failures++;
    else if (Object.keys(value).length > 0) literals.push({ name, value });
    at = end;
  }
  return literals;
}
