import { requireLazily } from '../base/built.ts';
import { ENTITY_LEFT_OVER, ENTITY_LENGTH } from './assembly/protocol.ts';

type Place = 'attribute' | 'text';

// Nearly all pages get by with these, and the full table takes several milliseconds to load.
const COMMON: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  nbsp: '\xa0',
  copy: '©',
  mdash: '—',
  ndash: '–',
};
const REFERENCE = /&(?:#(\d+|[xX][\da-fA-F]+);?|([a-zA-Z][a-zA-Z\d]*)([;=]?))/g;

/** `replace` holds all its matches at once, which a long text could make costly. */
const SHORT = 4096;

let library: typeof import('entities/decode') | undefined;

/** Decodes character references. In an attribute, `&copy=1` is a parameter and stays as it is. */
export function decodeEntities(text: string, place: Place): string {
  if (!text.includes('&')) return text;
  if (text.length > SHORT) return decodeAny(text, place);
  return text.replace(REFERENCE, (reference, digits: string | undefined, name: string, ending: string) => {
    const code = digits === undefined ? 0 : Number(`0${digits}`);
    if ((code > 0 && code < 0x80) || (code >= 0xa0 && code < 0xd800)) return String.fromCharCode(code);
    if (ending === ';' && Object.hasOwn(COMMON, name)) return COMMON[name];
    return ending === '=' && place === 'attribute' ? reference : decodeAny(reference, place);
  });
}

function decodeAny(text: string, place: Place): string {
  library ??= requireLazily('entities/decode') as typeof import('entities/decode');
  return place === 'attribute' ? library.decodeHTMLAttribute(text) : library.decodeHTML(text);
}

/** Answers WebAssembly, which asks what the reference between `start` and `end` of its memory stands for. */
export function writeEntity(memory: Buffer, start: number, end: number, into: number): void {
  const decoded = decodeEntities(memory.toString(undefined, start, end), 'text');
  // Where only the start of a name is an entity, or none of it, the rest comes back unchanged. `&fjlig;` alone gives two letters.
  const leftOver = decoded === 'fj' ? 0 : (/^.([#\da-z]*;?)$/is.exec(decoded)?.[1].length ?? 0);
  memory[into + ENTITY_LENGTH] = memory.write(decoded.slice(0, decoded.length - leftOver), into, ENTITY_LENGTH);
  memory[into + ENTITY_LEFT_OVER] = leftOver;
}
