// The value of a response that is JSON.
import { DraglineError, messageOf } from '../../base/errors.ts';
import { isJsonType, mayBeJson } from '../../scan/json-types.ts';

/** What some APIs put in front, so that no other site can run the answer as a script. */
const GUARD = /^(?:\)\]\}',?|while ?\(1\);|for ?\(;;\);)/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A number would round an id of more than 15 digits to another id, so such a one becomes text. */
function parseExactly(text: string): unknown {
  const value = JSON.parse(text);
  if (!/[:,[]\s*-?\d{16}/.test(text)) return value;
  const isRounded = (token: string): boolean => /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isRounded(token) ? `"${token}"` : token)));
}

/** Null for any other response. Throws for one that says it is JSON, and is not. */
export function jsonBody(mediaType: string | null, readText: () => string): unknown {
  if (!mayBeJson(mediaType)) return null;
  const isDeclared = isJsonType(mediaType);
  const text = readText().trimStart().replace(GUARD, '').trimStart();
  if (isDeclared ? text === '' : !/^[{[]/.test(text)) return null;
  try {
    return parseExactly(text);
  } catch (error) {
    if (isDeclared) throw new DraglineError(`it is not valid JSON: ${messageOf(error)}`);
    return null;
  }
}
