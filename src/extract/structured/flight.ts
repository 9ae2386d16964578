// The state of Next.js's app router: one stream, sent in pieces. A row is an id and a line of JSON, or a text with its length in bytes.
import { literalsIn } from '../values/script-json.ts';

const PIECE = /^\s*self\.__next_f\.push\((\[1,.*\])\);?\s*$/s;
const ROW = /([\da-f]*):(?:T([\da-f]+),)?/y;

export const isFlight = (script: string): boolean => /^\s*self\.__next_f\.push/.test(script);

/** The rows that are objects or lists, from the texts of all a page's scripts. */
export function flightRows(scripts: string[]): string[] {
  const pieces = scripts.flatMap((script) => literalsIn(PIECE.exec(script)?.[1] ?? '').map(({ value }) => (value as unknown[])[1]));
  const bytes = Buffer.from(pieces.join(''));
  const stream = bytes.toString('latin1');
  const rows: string[] = [];
  for (let at = 0; at < stream.length; ) {
    ROW.lastIndex = at;
    const [head = '', , length] = ROW.exec(stream) ?? [];
    const start = at + head.length;
    at = length ? start + Number.parseInt(length, 16) : stream.indexOf('\n', start) + 1 || stream.length;
    if (!length && /[{[]/.test(stream[start])) rows.push(bytes.toString(undefined, start, at));
  }
  return rows;
}
