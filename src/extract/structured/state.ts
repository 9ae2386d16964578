// The data that a page hands to its own scripts: `__NEXT_DATA__`, `window.__INITIAL_STATE__` and the like.
import type { FlatDocument, Node } from '../flat/document.ts';
import { Tag } from '../flat/names.ts';
import { isObject } from '../values/json.ts';
import { type Literal, literalsIn } from '../values/script-json.ts';
import { flightRows, isFlight } from './flight.ts';

/** State is written by a program, as JSON. A long literal in another form is a widget's settings. */
const IN_SCRIPTS = { names: /state|data|store|context|props|product|^meta$|^__/i, longestLoose: 10_000 };
const NUXT_WRAPPER = /^(?:Shallow)?(?:Reactive|Ref)$/;

/** Nuxt writes one flat list, in which every value inside an object or a list is the index of another. The result may have cycles. */
function nuxtState(flat: unknown[]): unknown {
  const made = flat.map((value) => (Array.isArray(value) ? [] : isObject(value) ? Object.create(null) : value));
  function at(index: unknown): unknown {
    let place = Number(index);
    for (let depth = 0, value = flat[place]; depth < 4 && Array.isArray(value) && NUXT_WRAPPER.test(value[0]); depth++) {
      place = Number(value[1]);
      value = flat[place];
    }
    return made[place];
  }
  for (const [index, value] of flat.entries()) {
    const isTagged = Array.isArray(value) && typeof value[0] === 'string';
    if (typeof value !== 'object' || value === null || isTagged) continue;
    for (const [key, inner] of Object.entries(value)) made[index][key] = at(inner);
  }
  return at(0);
}

function literalsOf(document: FlatDocument, script: Node, text: string): Literal[] {
  const type = document.attribute(script, 'type') ?? '';
  if (!/json|magento/i.test(type)) return /^$|script|module/i.test(type) ? literalsIn(text, IN_SCRIPTS) : [];
  const name = document.attribute(script, 'id') ?? (document.attributes(script).has('data-product-json') ? 'product' : '');
  const isNuxt = name === '__NUXT_DATA__' || document.attribute(script, 'data-nuxt-data') !== undefined;
  return literalsIn(text).map(({ value }) => ({ name, value: isNuxt && Array.isArray(value) ? Object(nuxtState(value)) : value }));
}

/** The parts of the state whose text has `word` in it and matches `mention`. Others are never decoded or parsed. */
export function applicationState(document: FlatDocument, word: string, mention: RegExp): Literal[] {
  const bytesOf = (script: Node): Buffer => document.source.subarray(document.contentStart[script], document.contentEnd[script]);
  const scripts = document.all(Tag.script).filter((script) => document.contentEnd[script] > document.contentStart[script]);
  const found: Literal[][] = [];
  let hasFlight = false;
  for (const script of scripts) {
    if (!bytesOf(script).includes(word) || /ld\+json/i.test(document.attribute(script, 'type') ?? '')) continue;
    const text = document.sourceOf(script);
    if (!mention.test(text)) continue;
    if (isFlight(text)) hasFlight = true;
    else found.push(literalsOf(document, script, text));
  }
  const rows = hasFlight ? flightRows(scripts.map((script) => document.sourceOf(script))) : [];
  return [...found.flat(), ...rows.filter((row) => mention.test(row)).flatMap((row) => literalsIn(row))];
}
